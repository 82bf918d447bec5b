#include "server/relay/streams/poses/receiver.h"

#include "base/prefetch.h"

#include <float.h>
#include <math.h>

// How often a receiver ranks its senders. That costs more in a crowd, so each adds to the wait.
#define RANK_WAIT_US (100 * US_PER_MS)
#define RANK_WAIT_PER_PLAYER_US 1000

// Meanwhile, those that it ranked change places this often.
#define REORDER_WAIT_US (140 * US_PER_MS)

// A coarse entry serves for this long, or a third of a receiver's lap, though newer poses have
// come.
#define COARSE_AGE_MAX_MS 150

// How many of the ranked get the full rate, budget allowing.
#define NEAR_MIN 12
#define NEAR_MAX 24
#define NEAR_HZ 30.3f
#define NEAR_SHARE_MAX 0.8f // of a budget, so that nobody starves

// The far get at least this rate before the near grow past NEAR_MIN, and between these shares of
// what the near leave.
#define FAR_HZ 2.4f
#define FAR_SHARE_MIN 0.6f
#define FAR_SHARE_MAX 0.92f

#define LAP_STEPS_PER_DOUBLING 4
#define LAP_MIN_S 0.04f

// About what one burst takes of each, in a crowd.
#define SWEEP_PREFETCH_SLOTS 96
#define MIDDLE_PREFETCH_COUNT 6

// Senders who take turns.
typedef struct {
    Ranked *senders;
    uint32_t count;
    uint32_t *cursor;
} Ring;

// A burst while it is filled.
typedef struct {
    PoseSenders *senders;
    PoseReceiver *receiver;
    Burst burst;
    uint16_t now_ms;
    uint16_t coarse_age_max_ms;
    uint32_t poses; // in it, that the receiver had not been sent before
} Selection;

// --- Ranking the senders ---

typedef struct {
    float distance_squared;
    Ranked sender;
} Candidate;

// The nearest so far, in order.
typedef struct {
    size_t count;
    Candidate items[RANKED_MAX];
} Ranking;

// The bytes of one entry from each of a receiver's senders that streams.
typedef struct {
    float fine;
    float coarse;
} Demand;

void receiver_unrank(PoseReceiver *receiver) {
    for (uint32_t i = 0; i < receiver->near_count + receiver->middle_count; i++) {
        receiver->sent[receiver->ranked[i].slot] = receiver->ranked[i].sent;
        slot_set_remove(&receiver->is_ranked, receiver->ranked[i].slot);
    }
    receiver->followed_count = receiver->near_count = receiver->middle_count = 0;
    receiver->expires_us = 0;
}

void receiver_rank_soon(PoseReceiver *receiver, const PoseSenders *senders) {
    receiver->expires_us = MIN_OF(receiver->expires_us, senders->context->now_us + RANK_WAIT_US);
}

void receiver_notice(PoseReceiver *receiver, const PoseSenders *senders, uint16_t slot) {
    const Place *places = senders->interest->grid.places;
    float within = receiver->ranked_within;
    if (within == 0 || grid_distance_squared_mm(&places[receiver->slot], &places[slot]) <= within) {
        receiver_rank_soon(receiver, senders);
    }
}

static float streaming_size(const PoseSenders *senders, uint16_t slot, PoseDetail detail) {
    return slot_set_has(&senders->streaming, slot) ? senders->planned_sizes[slot][detail] : 0;
}

static Demand demand_of(const PoseSenders *senders, const PoseReceiver *receiver) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list_common(&receiver->sets->sees, &senders->streaming, slots);
    uint32_t fine = 0;
    uint32_t coarse = 0;
    for (size_t i = 0; i < count; i++) {
        fine += senders->planned_sizes[slots[i]][POSE_DETAIL_FINE];
        coarse += senders->planned_sizes[slots[i]][POSE_DETAIL_COARSE];
    }
    return (Demand){(float)fine, (float)coarse};
}

static void insert(Ranking *ranking, Candidate candidate) {
    size_t at = ranking->count;
    for (; at > 0 && ranking->items[at - 1].distance_squared > candidate.distance_squared; at--) {
        if (at < RANKED_MAX) {
            ranking->items[at] = ranking->items[at - 1];
        }
    }
    if (at < RANKED_MAX) {
        ranking->items[at] = candidate;
    }
    ranking->count += ranking->count < RANKED_MAX;
}

static void rank_within(const Grid *grid, const PoseReceiver *receiver, float bound,
                        Ranking *ranking) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list_except(&receiver->sets->sees, &receiver->is_ranked, slots);
    const Place here = grid->places[receiver->slot];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        slots[kept] = slots[i];
        kept += grid_distance_squared_mm(&here, &grid->places[slots[i]]) <= bound;
    }
    ranking->count = 0;
    for (size_t i = 0; i < kept; i++) {
        insert(ranking, (Candidate){grid_distance_squared_mm(&here, &grid->places[slots[i]]),
                                    {slots[i], receiver->sent[slots[i]]}});
    }
}

// Most of a crowd is ruled out at once by how far the ranking reached last time.
static void rank(const Grid *grid, PoseReceiver *receiver, Ranking *ranking) {
    rank_within(grid, receiver, receiver->ranked_within, ranking);
    if (ranking->count < RANKED_MAX) {
        rank_within(grid, receiver, FLT_MAX, ranking);
    }
    receiver->ranked_within =
        ranking->count < RANKED_MAX ? 0 : ranking->items[RANKED_MAX - 1].distance_squared * 1.3f;
}

static void add(PoseReceiver *receiver, uint32_t *ring_count, Ranked sender) {
    receiver->ranked[receiver->near_count + receiver->middle_count] = sender;
    slot_set_add(&receiver->is_ranked, sender.slot);
    ++*ring_count;
}

// Returns the bytes a second that they take.
static float add_followed(const PoseSenders *senders, PoseReceiver *receiver) {
    float spent = 0;
    for (uint32_t i = 0; i < receiver->follow.count; i++) {
        uint16_t slot = interest_slot_of(senders->interest, receiver->follow.player_ids[i]);
        if (slot_set_has(&receiver->sets->sees, slot) &&
            !slot_set_has(&receiver->is_ranked, slot)) {
            add(receiver, &receiver->near_count, (Ranked){slot, receiver->sent[slot]});
            spent += streaming_size(senders, slot, POSE_DETAIL_FINE) * NEAR_HZ;
        }
    }
    receiver->followed_count = receiver->near_count;
    return spent;
}

// Returns what they leave of the budget. A sender who is still costs nothing, and so takes nobody's
// place.
static float add_near(const PoseSenders *senders, PoseReceiver *receiver, float bytes_per_s,
                      float far_bytes, Ranking *ranking) {
    float spent = add_followed(senders, receiver);
    rank(&senders->interest->grid, receiver, ranking);
    float most = bytes_per_s * NEAR_SHARE_MAX;
    float spare = fminf(bytes_per_s - far_bytes * FAR_HZ / FAR_SHARE_MAX, bytes_per_s / 2);
    for (uint32_t i = 0, streams = 0; i < ranking->count && streams < NEAR_MAX; i++) {
        Ranked sender = ranking->items[i].sender;
        float cost = streaming_size(senders, sender.slot, POSE_DETAIL_FINE) * NEAR_HZ;
        if (streams > 0 && spent + cost > (streams < NEAR_MIN ? most : spare)) {
            break;
        }
        add(receiver, &receiver->near_count, sender);
        spent += cost;
        streams += cost > 0;
    }
    return bytes_per_s - fminf(spent, most);
}

// Laps come in steps, so that the receivers in one crowd have the same, and sweep together.
static float lap_for(float far_bytes, float bytes_per_s) {
    float wanted = fmaxf(far_bytes * FAR_HZ, bytes_per_s * FAR_SHARE_MIN);
    float lap_s = fmaxf(far_bytes / fminf(wanted, bytes_per_s * FAR_SHARE_MAX), LAP_MIN_S);
    float steps = ceilf(log2f(lap_s * FAR_HZ) * LAP_STEPS_PER_DOUBLING - 0.01f);
    return exp2f(steps / LAP_STEPS_PER_DOUBLING) / FAR_HZ;
}

// The middle are as many of the ranked as can have fine detail at the rate of the far, or better.
static void share_out(const PoseSenders *senders, PoseReceiver *receiver, float bytes_per_s,
                      float far_bytes) {
    Ranking ranking;
    float spare = add_near(senders, receiver, bytes_per_s, far_bytes, &ranking);
    size_t next = receiver->near_count - receiver->followed_count;
    for (size_t i = 0; i < next; i++) {
        far_bytes -= streaming_size(senders, ranking.items[i].sender.slot, POSE_DETAIL_COARSE);
    }
    float lap_s = lap_for(far_bytes, spare);
    receiver->lap_us = (uint32_t)(lap_s * US_PER_S);
    for (float lap_bytes = far_bytes; next < ranking.count; next++) {
        Ranked sender = ranking.items[next].sender;
        lap_bytes += streaming_size(senders, sender.slot, POSE_DETAIL_FINE) -
                     streaming_size(senders, sender.slot, POSE_DETAIL_COARSE);
        if (lap_bytes / lap_s > spare) {
            break;
        }
        add(receiver, &receiver->middle_count, sender);
    }
}

static void rank_anew(const PoseSenders *senders, PoseReceiver *receiver, float bytes_per_s) {
    receiver_unrank(receiver);
    receiver->expires_us = senders->context->now_us + RANK_WAIT_US;
    receiver->lap_us = 0;
    Demand demand = demand_of(senders, receiver);
    if (demand.fine * NEAR_HZ > bytes_per_s) {
        share_out(senders, receiver, bytes_per_s, demand.coarse);
        receiver->expires_us += receiver->sets->sees_count * RANK_WAIT_PER_PLAYER_US;
    }
}

static void reorder(const Grid *grid, PoseReceiver *receiver) {
    Ranked *senders = receiver->ranked + receiver->followed_count;
    Ranking ranking;
    ranking.count = 0;
    for (uint32_t i = 0;
         i < receiver->near_count + receiver->middle_count - receiver->followed_count; i++) {
        insert(&ranking, (Candidate){grid_distance_squared_mm(&grid->places[receiver->slot],
                                                              &grid->places[senders[i].slot]),
                                     senders[i]});
    }
    for (size_t i = 0; i < ranking.count; i++) {
        senders[i] = ranking.items[i].sender;
    }
}

static void update_ranking(const PoseSenders *senders, PoseReceiver *receiver, float bytes_per_s) {
    if (senders->context->now_us >= receiver->expires_us) {
        rank_anew(senders, receiver, bytes_per_s);
    } else if (senders->context->now_us >= receiver->reorder_us) {
        reorder(&senders->interest->grid, receiver);
    } else {
        return;
    }
    receiver->reorder_us = senders->context->now_us + REORDER_WAIT_US;
}

bool receiver_owe_all(PoseReceiver *receiver, const PoseSenders *senders) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list_except(&receiver->sets->sees, &senders->streaming, slots);
    if (count == 0) {
        return false;
    }
    receiver_unrank(receiver);
    for (size_t i = 0; i < count; i++) {
        EntryVersion *sent = &receiver->sent[slots[i]];
        *sent = (EntryVersion)((*sent & ~UINT8_MAX) | (uint8_t)(senders->versions[slots[i]] - 1));
    }
    return true;
}

// --- Filling a burst ---

static void prefetch_entries(const PoseSenders *senders, const Ranked *ranked, uint32_t first,
                             uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        prefetch_bytes(&senders->entries[POSE_DETAIL_FINE][ranked[i].slot], 2 * CACHE_LINE_SIZE);
    }
}

// One that is a little behind will do for a receiver who has not had it yet.
static inline bool coarse_will_do(const Selection *selection, uint16_t slot, EntryVersion sent) {
    CoarseOrigin origin = selection->senders->coarse_origins[slot];
    return origin.version == selection->senders->versions[slot] ||
           (origin.version != sent &&
            (uint16_t)(selection->now_ms - origin.made_ms) <= selection->coarse_age_max_ms);
}

// Adds the sender's entry, if it is owed. Returns false if there was no room for it.
static inline bool offer(Selection *selection, uint16_t slot, EntryVersion *sent,
                         PoseDetail detail) {
    PoseSenders *senders = selection->senders;
    if (*sent == senders->versions[slot]) {
        return true;
    }
    bool is_coarse = detail == POSE_DETAIL_COARSE;
    size_t size = senders->entry_sizes[detail][slot];
    if (size == 0 || (is_coarse && !coarse_will_do(selection, slot, *sent))) {
        size = sender_encode(senders, slot, detail);
    }
    uint8_t *place = burst_reserve(&selection->burst, size);
    if (!place) {
        return false;
    }
    for (size_t done = 0; done < size; done += BURST_SLACK) {
        memcpy(place + done, senders->entries[detail][slot].bytes + done, BURST_SLACK);
    }
    EntryVersion version =
        is_coarse ? senders->coarse_origins[slot].version : senders->versions[slot];
    selection->poses += (*sent ^ version) > UINT8_MAX;
    *sent = version;
    return true;
}

// Offers up to `turns` of a ring, while the burst has more room than `kept`, and returns the turns
// left. It works on a copy, which stays in registers while bytes are stored; so does sweep_to.
static uint32_t offer_ring(Selection *shared, Ring ring, uint32_t turns, size_t kept) {
    Selection selection = *shared;
    uint32_t at = *ring.cursor;
    for (; turns > 0 && burst_room(&selection.burst) > kept; turns--, at++) {
        at = at < ring.count ? at : 0;
        if (!offer(&selection, ring.senders[at].slot, &ring.senders[at].sent, POSE_DETAIL_FINE)) {
            break;
        }
    }
    *ring.cursor = at;
    *shared = selection;
    return turns;
}

// Offers the unranked from the cursor up to slot `end`. Returns false if the burst filled up first.
static bool sweep_to(Selection *shared, uint16_t end, PoseDetail detail) {
    Selection selection = *shared;
    PoseReceiver *receiver = selection.receiver;
    const SlotSet *sees = &receiver->sets->sees;
    uint16_t slot = receiver->sweep_cursor;
    uint64_t bits = 0;
    while (bits == 0 && slot_set_next(sees, &slot) && slot < end) {
        unsigned word = slot / 64;
        bits = sees->words[word] & ~receiver->is_ranked.words[word] & UINT64_MAX << slot % 64;
        bits &= end / 64 == word ? ~(UINT64_MAX << end % 64) : UINT64_MAX;
        for (; bits; bits &= bits - 1) {
            slot = (uint16_t)(word * 64 + (unsigned)__builtin_ctzll(bits));
            if (!offer(&selection, slot, &receiver->sent[slot], detail)) {
                break;
            }
        }
        slot = bits ? slot : (uint16_t)MIN_OF((word + 1) * 64, end);
    }
    receiver->sweep_cursor = bits ? slot : end;
    *shared = selection;
    return bits == 0;
}

// The same, round the end of the slots if need be. From `end` to `end` is a whole lap.
static bool sweep(Selection *selection, uint16_t end, PoseDetail detail) {
    uint16_t *cursor = &selection->receiver->sweep_cursor;
    if (end <= *cursor) {
        if (!sweep_to(selection, PEERS_MAX, detail)) {
            return false;
        }
        *cursor = 0;
    }
    return sweep_to(selection, end, detail);
}

// The sweep follows the clock, so a crowd's receivers want the same few coarse entries at the same
// time. These are then in the cache, and most poses never need to be made coarse at all.
static void sweep_far(Selection *selection, uint64_t elapsed_us) {
    const PoseSenders *senders = selection->senders;
    uint32_t lap_us = selection->receiver->lap_us;
    uint16_t cursor = selection->receiver->sweep_cursor;
    uint16_t end =
        (uint16_t)(senders->context->now_us % lap_us * senders->interest->slot_span / lap_us);
    selection->now_ms = (uint16_t)context_now_ms(senders->context);
    selection->coarse_age_max_ms = (uint16_t)MIN_OF(lap_us / US_PER_MS / 3, COARSE_AGE_MAX_MS);
    if (elapsed_us >= lap_us) {
        sweep(selection, cursor, POSE_DETAIL_COARSE);
    } else if (end != cursor) {
        sweep(selection, end, POSE_DETAIL_COARSE);
    }
}

// The middle are sure of a turn in each lap of the sweep.
static uint32_t middle_turns_due(PoseReceiver *receiver, uint64_t elapsed_us) {
    float count = (float)receiver->middle_count;
    float laps = (float)elapsed_us / (float)receiver->lap_us;
    float owed = MIN_OF(receiver->middle_turns + count * laps, count);
    receiver->middle_turns = owed - floorf(owed);
    return (uint32_t)owed;
}

static void fill_by_rank(Selection *selection, uint64_t elapsed_us) {
    PoseReceiver *receiver = selection->receiver;
    Ring near = {receiver->ranked, receiver->near_count, &receiver->near_cursor};
    Ring middle = {receiver->ranked + receiver->near_count, receiver->middle_count,
                   &receiver->middle_cursor};

    // Each part leaves the next room for an entry, or someone could starve.
    size_t reserve = MIN_OF(burst_room(&selection->burst) / 5, POSE_FINGERS_SIZE_MAX);
    uint32_t near_left = offer_ring(selection, near, near.count, 2 * reserve);
    uint32_t turns = middle_turns_due(selection->receiver, elapsed_us);
    offer_ring(selection, middle, turns, reserve);
    sweep_far(selection, elapsed_us);

    // What is left goes to the nearest who can use it.
    offer_ring(selection, near, near_left, 0);
    offer_ring(selection, middle, middle.count - turns, 0);
}

bool receiver_fill(PoseReceiver *receiver, PoseSenders *senders, const StreamTurn *turn,
                   Burst *burst) {
    update_ranking(senders, receiver, turn->bytes_per_s);
    Selection selection = {.senders = senders, .receiver = receiver, .burst = *burst};
    bool is_done = false;
    if (receiver->lap_us == 0) {
        is_done = sweep(&selection, receiver->sweep_cursor, POSE_DETAIL_FINE);
    } else {
        fill_by_rank(&selection, turn->elapsed_us);
    }
    *burst = selection.burst;
    receiver->poses_delivered += selection.poses;
    senders->totals.poses_delivered += selection.poses;
    return is_done;
}

void receiver_prefetch(const PoseReceiver *receiver, const PoseSenders *senders, int turns_ahead) {
    if (turns_ahead > 1) {
        prefetch_bytes(receiver, offsetof(PoseReceiver, is_ranked.words));
        return;
    }
    uint16_t cursor = MIN_OF(receiver->sweep_cursor, SLOT_SET_SIZE - SWEEP_PREFETCH_SLOTS);
    __builtin_prefetch(&receiver->sets->sees);
    prefetch_bytes(&receiver->sets->sees.words[cursor / 64], 2 * sizeof(uint64_t));
    prefetch_bytes(&receiver->is_ranked.words[cursor / 64], 2 * sizeof(uint64_t));
    prefetch_bytes(&receiver->sent[cursor], SWEEP_PREFETCH_SLOTS * sizeof(EntryVersion));
    prefetch_entries(senders, receiver->ranked, 0, receiver->near_count);
    uint32_t next = receiver->middle_cursor;
    prefetch_entries(senders, receiver->ranked + receiver->near_count, next,
                     MIN_OF(next + MIDDLE_PREFETCH_COUNT, receiver->middle_count));
}
