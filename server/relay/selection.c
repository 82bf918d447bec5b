#include "server/relay/selection.h"

#include "base/prefetch.h"
#include "server/relay/feed.h"

#include <math.h>

// About what one batch takes of each, in a crowd.
#define SWEEP_PREFETCH_SLOTS 96
#define MIDDLE_PREFETCH_COUNT 6

// Senders who take turns.
typedef struct {
    Ranked *senders;
    uint32_t count;
    uint32_t *cursor;
} Ring;

static void prefetch_entries(const Relay *relay, const Ranked *senders, uint32_t first,
                             uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        prefetch_bytes(feed_entry(relay, senders[i].slot, POSE_DETAIL_FINE), 2 * CACHE_LINE_SIZE);
    }
}

void selection_prefetch(const Relay *relay, const Player *receiver) {
    const Plan *plan = &receiver->plan;
    uint16_t cursor = MIN_OF(receiver->delivery.sweep_cursor, SLOT_SET_SIZE - SWEEP_PREFETCH_SLOTS);
    prefetch_bytes(&receiver->sight.sees.words[cursor / 64], 2 * sizeof(uint64_t));
    prefetch_bytes(&plan->is_ranked.words[cursor / 64], 2 * sizeof(uint64_t));
    prefetch_bytes(&receiver->sent[cursor], SWEEP_PREFETCH_SLOTS * sizeof(Version));
    prefetch_entries(relay, plan->ranked, 0, plan->near_count);
    uint32_t next = receiver->delivery.middle_cursor;
    prefetch_entries(relay, plan->ranked + plan->near_count, next,
                     MIN_OF(next + MIDDLE_PREFETCH_COUNT, plan->middle_count));
}

// One that is a little behind will do for a receiver who has not had it yet.
static inline bool coarse_will_do(const Selection *selection, uint16_t slot, Version sent) {
    CoarseOrigin origin = selection->relay->coarse_origins[slot];
    return origin.version == selection->relay->versions[slot] ||
           (origin.version != sent &&
            (uint16_t)(selection->now_ms - origin.made_ms) <= selection->coarse_age_max_ms);
}

// Adds the sender's entry, if it is owed. Returns false if there was no room for it.
static inline bool offer(Selection *selection, uint16_t slot, Version *sent, PoseDetail detail) {
    Relay *relay = selection->relay;
    if (*sent == relay->versions[slot]) {
        return true;
    }
    bool is_coarse = detail == POSE_DETAIL_COARSE;
    size_t size = relay->entry_sizes[detail][slot];
    if (size == 0 || (is_coarse && !coarse_will_do(selection, slot, *sent))) {
        size = feed_encode(relay, slot, detail);
    }
    if (!batch_add(&selection->batch, feed_entry(relay, slot, detail), size)) {
        return false;
    }
    Version version = is_coarse ? relay->coarse_origins[slot].version : relay->versions[slot];
    selection->poses += (*sent ^ version) > UINT8_MAX;
    *sent = version;
    return true;
}

// Offers up to `turns` of a ring, until the batch is `size_max` long, and returns the turns left.
// It works on a copy, which stays in registers while bytes are stored; so does sweep_to.
static uint32_t offer_ring(Selection *shared, Ring ring, uint32_t turns, size_t size_max) {
    Selection selection = *shared;
    uint32_t at = *ring.cursor;
    for (; turns > 0 && batch_size(&selection.batch) < size_max; turns--, at++) {
        at = at < ring.count ? at : 0;
        if (!offer(&selection, ring.senders[at].slot, &ring.senders[at].sent, POSE_DETAIL_FINE)) {
            break;
        }
    }
    *ring.cursor = at;
    *shared = selection;
    return turns;
}

// Offers the unranked from the cursor up to slot `end`. Returns false if the batch filled up first.
static bool sweep_to(Selection *shared, uint16_t end, PoseDetail detail) {
    Selection selection = *shared;
    Player *receiver = selection.receiver;
    const SlotSet *sees = &receiver->sight.sees;
    uint16_t slot = receiver->delivery.sweep_cursor;
    uint64_t bits = 0;
    while (bits == 0 && slot_set_next(sees, &slot) && slot < end) {
        unsigned word = slot / 64;
        bits = sees->words[word] & ~receiver->plan.is_ranked.words[word] & UINT64_MAX << slot % 64;
        bits &= end / 64 == word ? ~(UINT64_MAX << end % 64) : UINT64_MAX;
        for (; bits; bits &= bits - 1) {
            slot = (uint16_t)(word * 64 + (unsigned)__builtin_ctzll(bits));
            if (!offer(&selection, slot, &receiver->sent[slot], detail)) {
                break;
            }
        }
        slot = bits ? slot : (uint16_t)MIN_OF((word + 1) * 64, end);
    }
    receiver->delivery.sweep_cursor = bits ? slot : end;
    *shared = selection;
    return bits == 0;
}

// The same, round the end of the slots if need be. From `end` to `end` is a whole lap.
static bool sweep(Selection *selection, uint16_t end, PoseDetail detail) {
    uint16_t *cursor = &selection->receiver->delivery.sweep_cursor;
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
    const Relay *relay = selection->relay;
    uint32_t lap_us = selection->receiver->plan.lap_us;
    uint16_t cursor = selection->receiver->delivery.sweep_cursor;
    uint16_t end = (uint16_t)(relay->now_us % lap_us * relay->slot_span / lap_us);
    selection->now_ms = (uint16_t)relay_now_ms(relay);
    selection->coarse_age_max_ms = (uint16_t)MIN_OF(lap_us / US_PER_MS / 3, COARSE_AGE_MAX_MS);
    if (elapsed_us >= lap_us) {
        sweep(selection, cursor, POSE_DETAIL_COARSE);
    } else if (end != cursor) {
        sweep(selection, end, POSE_DETAIL_COARSE);
    }
}

// The middle are sure of a turn in each lap of the sweep.
static uint32_t middle_turns_due(Player *receiver, uint64_t elapsed_us) {
    float count = (float)receiver->plan.middle_count;
    float laps = (float)elapsed_us / (float)receiver->plan.lap_us;
    float owed = MIN_OF(receiver->delivery.middle_turns + count * laps, count);
    receiver->delivery.middle_turns = owed - floorf(owed);
    return (uint32_t)owed;
}

static void fill_by_plan(Selection *selection, uint64_t elapsed_us) {
    Plan *plan = &selection->receiver->plan;
    Delivery *delivery = &selection->receiver->delivery;
    Ring near = {plan->ranked, plan->near_count, &delivery->near_cursor};
    Ring middle = {plan->ranked + plan->near_count, plan->middle_count, &delivery->middle_cursor};

    // Each part leaves the next room for an entry, or someone could starve.
    size_t room = (selection->batch.datagrams_left + 1) * selection->batch.datagram_size;
    size_t reserve = MIN_OF(room / 5, POSE_FINGERS_SIZE_MAX);
    uint32_t near_left = offer_ring(selection, near, near.count, room - 2 * reserve);
    uint32_t turns = middle_turns_due(selection->receiver, elapsed_us);
    offer_ring(selection, middle, turns, room - reserve);
    sweep_far(selection, elapsed_us);

    // What is left goes to the nearest who can use it.
    offer_ring(selection, near, near_left, room);
    offer_ring(selection, middle, middle.count - turns, room);
}

bool selection_fill(Selection *selection, uint64_t elapsed_us) {
    const Player *receiver = selection->receiver;
    if (receiver->plan.lap_us == 0) {
        return sweep(selection, receiver->delivery.sweep_cursor, POSE_DETAIL_FINE);
    }
    fill_by_plan(selection, elapsed_us);
    return false;
}
