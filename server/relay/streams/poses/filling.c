#include "server/relay/streams/poses/filling.h"

#include "base/prefetch.h"
#include "base/vectorise.h"

enum {
    CROWD_MIN = 256,
    THRONG_MIN = 600,

    // A late server would stay late for good if its receivers fell out of step with the sweep,
    // since their entries then cost fifty times as much. So it takes only this many such in a turn.
    LATE_STRAYS_MAX = 16,

    SMALL_ENTRY_SIZE = 20,
    WANTED_MAX = 128 // entries that are chosen before any is copied
};

_Static_assert((int)KEPT_SIZE_LIMIT <= 2 * BURST_SLACK, "a kept entry is copied in two pieces");
_Static_assert(PAIRS_STEP % SWEEP_GROUP_SLOTS == 0, "a group's pairs are read together");

typedef struct {
    PoseReceiver *receiver;
    PoseSenders *senders;
    Sweeps *sweeps;
    EntryCache *cache;
    Burst *burst;
    Place here;
    uint32_t baseline_stride; // of the ring in hand
    Sweep *sweep;             // that it follows
    uint32_t strays_left;     // picks that may yet have an entry of their own
    bool has_dropped_entries;

    uint8_t *block;       // the one that is open, or NULL
    unsigned block_room;  // in entries
    uint16_t block_start; // in the receiver's log
    uint16_t next_slot;
    uint32_t poses; // in the burst, that the receiver had not been sent before
    uint32_t bytes; // of this ring, for its size estimate
    uint32_t weight;
} Filling;

// --- Blocks ---

static void close_block(Filling *filling) {
    PoseReceiver *receiver = filling->receiver;
    if (!filling->block) {
        return;
    }
    SenderSummary *own = &filling->senders->summaries[receiver->slot];
    uint8_t count = (uint8_t)(receiver->log_end - filling->block_start);
    uint16_t number = receiver_end_block(receiver, count, filling->senders->context);
    pose_block_write_header(filling->block, (size_t)(filling->burst->at - filling->block),
                            (PoseBlockHeader){number, own->heard_tag, count});
    own->unacknowledged = 0;
    filling->block = NULL;
    filling->block_room = 0;
}

// Returns false if there is no room for a block with `size` bytes of entries.
static bool open_block(Filling *filling, size_t size) {
    close_block(filling);
    filling->block = burst_reserve(filling->burst, POSE_BLOCK_HEADER_SIZE + size);
    if (!filling->block) {
        return false;
    }
    filling->burst->at -= size;
    filling->block_start = filling->receiver->log_end;
    filling->next_slot = 0;
    filling->has_dropped_entries |= receiver_begin_block(filling->receiver, &filling->block_room);
    return true;
}

// --- Any entry ---

static inline EntryKey key_of(const Filling *filling, uint16_t slot, uint32_t number,
                              unsigned level) {
    SenderPair *pair = &filling->receiver->pairs[slot];
    uint32_t age = frames_since(pair->baseline, number);
    // A frame that is sent again may have been lost for so long that its baseline is gone too.
    bool is_sent_again = frames_since(pair->sent, number) == 0;
    if (!(pair->baseline & REF_FLAG) || is_sent_again || age == 0 ||
        age + (filling->senders->summaries[slot].newest - number) >= POSE_HISTORY_FRAMES) {
        age = pair->baseline = 0;
    }
    // A receiver must never hold one frame at two levels, or we could not tell which it has.
    if (is_sent_again && (pair->sent & REF_LEVEL) != LEVEL_UNSENT) {
        level = pair->sent & REF_LEVEL;
    }
    return entry_key((EntryChoice){number, slot, level, age, pair->baseline & REF_LEVEL});
}

// Returns false if there was no room.
static inline bool add_entry(Filling *filling, const CachedEntry *entry) {
    PoseReceiver *receiver = filling->receiver;
    EntryChoice choice = entry_choice(entry->key);
    uint16_t slot = choice.slot;
    SenderPair *pair = &receiver->pairs[slot];
    Burst *burst = filling->burst;
    size_t size = entry->size;
    if ((filling->block_room == 0 || burst->at >= burst->share_end ||
         size + POSE_SLOT_GAP_SIZE_MAX > (size_t)(burst->room_end - burst->at)) &&
        !open_block(filling, size + POSE_SLOT_GAP_SIZE_MAX)) {
        return false;
    }
    filling->poses += frames_since(pair->sent, choice.number) > 0 && entry->has_pose;
    filling->block_room--;
    pair->sent = ref_to(choice.number, choice.level);
    uint32_t stride = filling->baseline_stride;
    bool is_baseline = ((choice.number & (stride - 1)) == 0) | (choice.baseline_age == 0) |
                       (choice.baseline_age > 3 * stride);
    *receiver_logged_at(receiver, receiver->log_end++) =
        (SentEntry){slot, (FrameRef)(pair->sent | is_baseline * REF_FLAG)};

    const uint8_t *bytes = entry_cache_bytes(filling->cache, entry);
    uint8_t *place = pose_block_write_gap(burst->at, filling->next_slot, slot);
    filling->next_slot = slot + 1;
    for (size_t done = 0; done < size; done += BURST_SLACK) {
        memcpy(place + done, bytes + done, BURST_SLACK);
    }
    // Self-contained entries come in rushes, and say nothing of what the next will cost.
    if (choice.baseline_age > 0) {
        filling->bytes += (uint32_t)(place + size - burst->at);
        filling->weight += filling->senders->summaries[slot].weight;
    }
    burst->at = place + size;
    return true;
}

// Who is in the ring, of the slots in this word of a set that are from `start` and before `end`.
static inline uint64_t ring_members(const PoseReceiver *receiver, Ring ring, unsigned word,
                                    unsigned start, unsigned end) {
    const PosePriority *priority = &receiver->priority;
    uint64_t seen = receiver->sets->sees.words[word];
    seen &= start / 64 == word ? UINT64_MAX << start % 64 : UINT64_MAX;
    seen &= end / 64 == word ? ~(UINT64_MAX << end % 64) : UINT64_MAX;
    if (!priority->has_rings) {
        return seen;
    }
    uint64_t near = priority->near.words[word];
    if (ring == RING_NEAR) {
        return seen & near;
    }
    uint64_t fresh = slot_set_is_empty(&receiver->fresh) ? 0 : receiver->fresh.words[word];
    if (ring == RING_FRESH) {
        return seen & fresh;
    }
    uint64_t middle = slot_set_is_empty(&priority->middle) ? 0 : priority->middle.words[word];
    return seen & ~near & ~fresh & (ring == RING_MIDDLE ? middle : ~middle);
}

// The words of the receiver's sets that have someone from `start` and before `end`.
static inline uint64_t words_between(const PoseReceiver *receiver, unsigned start, unsigned end) {
    return receiver->sets->sees.occupied & UINT64_MAX << start / 64 & UINT64_MAX >> (63 - end / 64);
}

// --- The near, who are few and scattered ---

// Writes what is owed of this sender, at most POSE_HISTORY_FRAMES entries, and returns how many.
static inline size_t choose_near(const Filling *filling, uint16_t slot, EntryKey *keys) {
    uint32_t newest = filling->senders->summaries[slot].newest;
    FrameRef sent = filling->receiver->pairs[slot].sent;
    uint32_t behind = frames_since(sent, newest);
    if (behind == 0 && !(sent & REF_FLAG)) {
        return 0;
    }
    const PosePriority *priority = &filling->receiver->priority;
    const Place *there = &filling->senders->interest->grid.places[slot];
    unsigned level = pose_level_at(grid_distance_squared_mm(&filling->here, there));
    level = priority_near_level(priority, level, priority_is_followed(priority, slot));
    // Even poses that arrive together or between late turns are each delivered.
    uint32_t first = behind > 1 ? sender_first_recent(filling->senders, slot, behind) : newest;
    size_t count = newest - first + 1;
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of(filling, slot, first + (uint32_t)i, level);
        prefetch_bytes(entry_cache_set(filling->cache, keys[i]), 2 * sizeof(CachedEntry));
    }
    return count;
}

// Finding an entry and reading it are each a trip to memory, so each is done for many at once.
// Returns false if the burst filled up first, and leaves the ring's cursor there.
static bool add_entries(Filling *filling, const EntryKey *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        entry_cache_prefetch(filling->cache, filling->senders, keys[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_entry(filling, entry_cache_get(filling->cache, filling->senders, keys[i]))) {
            filling->receiver->cursors[RING_NEAR] = entry_choice(keys[i]).slot;
            return false;
        }
    }
    return true;
}

static bool offer_near(Filling *filling, unsigned start, unsigned end) {
    const PoseReceiver *receiver = filling->receiver;
    EntryKey keys[WANTED_MAX];
    size_t count = 0;
    // Choosing is wasted on those that will not fit.
    size_t count_max =
        MIN_OF(burst_room(filling->burst) / SMALL_ENTRY_SIZE + 1, WANTED_MAX - POSE_HISTORY_FRAMES);
    for (uint64_t words = words_between(receiver, start, end); words; words &= words - 1) {
        unsigned word = (unsigned)__builtin_ctzll(words);
        for (uint64_t bits = ring_members(receiver, RING_NEAR, word, start, end); bits;
             bits &= bits - 1) {
            uint16_t slot = (uint16_t)(word * 64 + (unsigned)__builtin_ctzll(bits));
            count += choose_near(filling, slot, keys + count);
            if (count >= count_max) {
                if (!add_entries(filling, keys, count)) {
                    return false;
                }
                count = 0;
            }
        }
    }
    return add_entries(filling, keys, count);
}

// --- The swept, who are many and side by side ---

// What one receiver wants of a group's picks.
typedef struct {
    FrameRef frames[SWEEP_GROUP_SLOTS];
    uint16_t forms[SWEEP_GROUP_SLOTS];
} GroupPlan;

// Most receivers are *in step*: the last lap's pick is both their baseline and the last frame that
// they were sent. The fresh need only be owed the pick.
static inline void plan_group(const SweepGroup *restrict group, const SenderPair *restrict pairs,
                              Position here, unsigned coarsening, bool are_fresh,
                              GroupPlan *restrict plan) {
    for (int i = 0; i < SWEEP_GROUP_SLOTS; i++) {
        float x = (float)(group->position_mm[0][i] - here.mm[0]);
        float y = (float)(group->position_mm[1][i] - here.mm[1]);
        float z = (float)(group->position_mm[2][i] - here.mm[2]);
        uint16_t level =
            (uint16_t)priority_coarsen(pose_level_at(x * x + y * y + z * z), coarsening);
        uint16_t shift = (uint16_t)(pairs[i].sent - group->last_picks[i] - level + 1);
        bool is_in_step = (shift < FORM_SELF_CONTAINED) &
                          (pairs[i].baseline == (uint16_t)(pairs[i].sent + REF_FLAG));
        bool is_owed = (int16_t)(group->picks[i] - pairs[i].sent) > 0;
        uint16_t form =
            (uint16_t)(level * FORMS_PER_LEVEL + (is_in_step ? shift : FORM_SELF_CONTAINED));
        plan->frames[i] = group->picks[i] | level;
        plan->forms[i] = (is_in_step | are_fresh) & is_owed ? form : FORM_NONE;
    }
}

// Nearly all of a crowd's entries pass through this loop. It does what add_entry does, for as long
// as entries are kept and the open block has room. Returns the members that are left.
static inline uint32_t copy_kept(Filling *filling, unsigned first, const GroupPlan *plan,
                                 uint32_t members) {
    if (filling->block_room < SWEEP_GROUP_SLOTS) {
        return members;
    }
    PoseReceiver *receiver = filling->receiver;
    Burst *burst = filling->burst;
    const KeptEntries *all_kept = sweep_group(filling->sweep, (uint16_t)first)->kept;
    SenderPair *pairs = receiver->pairs + first;
    SentEntry *const log = receiver_logged_at(receiver, receiver->log_end);
    SentEntry *logged = log;
    uint8_t *at = burst->at;
    // A block that has been opened for an entry takes it, whatever the share.
    const uint8_t *end = MIN_OF(burst->room_end - POSE_SLOT_GAP_SIZE_MAX,
                                MAX_OF(burst->share_end, at) + KEPT_SIZE_LIMIT);
    unsigned next_slot = filling->next_slot;
    uint32_t weight = 0;
    uint32_t poses = 0;
    for (; members; members &= members - 1) {
        size_t i = (size_t)__builtin_ctz(members);
        const KeptEntries *kept = &all_kept[i];
        KeptPlace place = kept->places[plan->forms[i]];
        size_t size = kept_size(place);
        if (size == 0 || at + size > end) {
            break;
        }
        unsigned slot = first + (unsigned)i;
        if (slot != next_slot) {
            at = pose_block_write_gap(at, (uint16_t)next_slot, (uint16_t)slot);
        }
        next_slot = slot + 1;
        memcpy(at, kept_bytes(kept, place), BURST_SLACK);
        if (size > BURST_SLACK) {
            memcpy(at + BURST_SLACK, kept_bytes(kept, place) + BURST_SLACK, BURST_SLACK);
        }
        at += size;
        pairs[i].sent = plan->frames[i];
        *logged++ = (SentEntry){(uint16_t)slot, plan->frames[i] | REF_FLAG};
        weight += kept->weight;
        poses += kept->has_pose;
    }
    receiver_log_run(receiver, (unsigned)(logged - log));
    filling->block_room -= (unsigned)(logged - log);
    filling->next_slot = (uint16_t)next_slot;
    filling->bytes += (uint32_t)(at - burst->at);
    filling->weight += weight;
    filling->poses += poses;
    burst->at = at;
    return members;
}

// Whether the receiver is owed the sender's pick, and if so its number.
static bool is_pick_owed(const Filling *filling, uint16_t slot, uint32_t *number) {
    uint32_t newest = filling->senders->summaries[slot].newest;
    FrameRef sent = filling->receiver->pairs[slot].sent;
    uint32_t behind = frames_since(sent, newest);
    uint32_t age = sweep_pick_age(filling->sweep, filling->senders, slot);
    *number = behind > 0 ? newest - age : newest;
    return behind > 0 ? age < behind : (sent & REF_FLAG) != 0;
}

// For a pick that is not kept. Returns false if there was no room.
__attribute__((noinline)) static bool add_stray(Filling *filling, Ring ring, uint16_t slot,
                                                unsigned level) {
    uint32_t number;
    if (!is_pick_owed(filling, slot, &number)) {
        return true;
    }
    EntryKey key = key_of(filling, slot, number, level);
    if (ring != RING_FRESH) {
        if (entry_choice(key).baseline_age == 0 || filling->strays_left == 0) {
            filling->receiver->pairs[slot].baseline = 0;
            slot_set_add(&filling->receiver->fresh, slot);
            return true;
        }
        filling->strays_left--;
    }
    return add_entry(filling, entry_cache_get(filling->cache, filling->senders, key));
}

// Lets copy_kept go on with this member, or else deals with it and takes it from `members`. Returns
// false if there was no room.
static inline bool clear_the_way(Filling *filling, Ring ring, uint16_t slot, unsigned form,
                                 unsigned level, uint32_t *members) {
    KeptPlace place = sweep_kept(filling->sweep, slot)->places[form];
    if (kept_size(place) > 0) {
        return open_block(filling, kept_size(place) + POSE_SLOT_GAP_SIZE_MAX);
    }
    if (place == 0 && form != FORM_NONE) {
        sweep_make_entry(filling->sweep, filling->senders, slot, form);
        return true;
    }
    if (!add_stray(filling, ring, slot, level)) {
        return false;
    }
    *members &= *members - 1;
    return true;
}

// Returns those for whom there was no room.
VECTORISED static uint32_t offer_group(Filling *filling, Ring ring, unsigned first,
                                       uint32_t members) {
    PoseReceiver *receiver = filling->receiver;
    GroupPlan plan;
    plan_group(sweep_group(filling->sweep, (uint16_t)first), receiver->pairs + first,
               filling->here.position, receiver->priority.coarsening, ring == RING_FRESH, &plan);
    while ((members = copy_kept(filling, first, &plan, members))) {
        unsigned i = (unsigned)__builtin_ctz(members);
        if (!clear_the_way(filling, ring, (uint16_t)(first + i), plan.forms[i],
                           plan.frames[i] & REF_LEVEL, &members)) {
            break;
        }
    }
    return members;
}

static bool offer_swept(Filling *filling, Ring ring, unsigned start, unsigned end) {
    PoseReceiver *receiver = filling->receiver;
    for (uint64_t words = words_between(receiver, start, end); words; words &= words - 1) {
        unsigned word = (unsigned)__builtin_ctzll(words);
        uint64_t bits = ring_members(receiver, ring, word, start, end);
        for (unsigned first = word * 64; bits; first += SWEEP_GROUP_SLOTS) {
            uint32_t members = (uint32_t)bits;
            uint32_t left = members ? offer_group(filling, ring, first, members) : 0;
            if (ring == RING_FRESH) {
                slot_set_remove_word(&receiver->fresh, word,
                                     (uint64_t)(members ^ left) << first % 64);
            }
            if (left) {
                receiver->cursors[ring] = (uint16_t)(first + (unsigned)__builtin_ctz(left));
                return false;
            }
            bits >>= SWEEP_GROUP_SLOTS;
        }
    }
    return true;
}

// --- The rings ---

// In a crowd, encoding is the greater cost. So only every few frames of the near become baselines:
// a few bytes more, and far fewer different entries.
static uint32_t near_baseline_stride(const PoseReceiver *receiver) {
    uint32_t count = receiver->priority.has_rings ? receiver->sets->sees_count : 0;
    return count >= THRONG_MIN ? 8 : count >= CROWD_MIN ? 4 : 1;
}

// Offers the ring's senders from its cursor up to slot `end`, round the end of the slots if need
// be. From the cursor to the cursor is a whole lap. Returns false if the burst filled up first.
static bool offer(Filling *filling, Ring ring, uint16_t end) {
    PoseReceiver *receiver = filling->receiver;
    PosePriority *priority = &receiver->priority;
    filling->baseline_stride = ring == RING_NEAR ? near_baseline_stride(receiver) : 1;
    filling->bytes = filling->weight = 0;
    bool is_done = true;
    do {
        unsigned start = receiver->cursors[ring];
        unsigned stop = end > start ? end : PEERS_MAX;
        is_done = ring == RING_NEAR ? offer_near(filling, start, stop)
                                    : offer_swept(filling, ring, start, stop);
        if (is_done) {
            receiver->cursors[ring] = (uint16_t)(stop % PEERS_MAX);
        }
    } while (is_done && receiver->cursors[ring] != end);
    if (ring != RING_FRESH) {
        SizeEstimate *sizes = ring == RING_NEAR ? &priority->near_sizes : &priority->swept_sizes;
        sizes->bytes += filling->bytes;
        sizes->weight += filling->weight;
    }
    return is_done;
}

// A receiver whose budget is short trails the hand, and is lapped in the end. That puts it out of
// step with everyone, so a late server has it skip some instead.
static void follow_sweep(Filling *filling, Ring ring, unsigned rate, uint64_t elapsed_us) {
    const Sweep *sweep = filling->sweep = sweeps_turn(filling->sweeps, filling->senders, rate);
    uint16_t *cursor = &filling->receiver->cursors[ring];
    unsigned span = sweep->span;
    unsigned lag = (sweep->hand + span - MIN_OF(*cursor, span)) % span;
    if (filling->senders->context->load.is_late && lag > span / 2) {
        *cursor = (uint16_t)((sweep->hand + span - span / 2) % span);
    }
    if ((float)elapsed_us * sweep_hz(rate) >= US_PER_S) {
        offer(filling, ring, *cursor);
    } else if (lag > 0) {
        offer(filling, ring, sweep->hand);
    }
}

static void fill_rings(Filling *filling, uint64_t elapsed_us) {
    const PoseReceiver *receiver = filling->receiver;
    unsigned rate = receiver->priority.far_rate;
    Burst *burst = filling->burst;
    // Each ring leaves room for the next, which could otherwise starve.
    uint8_t *share_end = burst->share_end;
    burst->share_end -= (share_end - burst->at) / 4;
    uint16_t near_end = receiver->cursors[RING_NEAR];
    bool has_all_near = offer(filling, RING_NEAR, near_end);
    burst->share_end =
        share_end -
        (slot_set_is_empty(&receiver->fresh) ? 0 : MAX_OF(share_end - burst->at, 0) / 3);
    follow_sweep(filling, RING_FAR, rate, elapsed_us);
    burst->share_end = share_end;
    if (!slot_set_is_empty(&receiver->fresh)) {
        offer(filling, RING_FRESH, receiver->cursors[RING_FRESH]);
        follow_sweep(filling, RING_FAR, rate, 0); // with what they left
    }
    if (!has_all_near) {
        offer(filling, RING_NEAR, near_end);
    }
    if (!slot_set_is_empty(&receiver->priority.middle)) {
        follow_sweep(filling, RING_MIDDLE, priority_middle_rate(rate), elapsed_us);
    }
}

bool filling_fill(PoseReceiver *receiver, EntrySources *sources, const StreamTurn *turn,
                  Burst *burst) {
    PoseSenders *senders = &sources->senders;
    priority_update(&receiver->priority, senders, receiver->slot, turn->bytes_per_s);
    Filling filling = {.receiver = receiver,
                       .senders = senders,
                       .sweeps = &sources->sweeps,
                       .cache = &sources->cache,
                       .burst = burst,
                       .strays_left = senders->context->load.is_late ? LATE_STRAYS_MAX : UINT32_MAX,
                       .here = senders->interest->grid.places[receiver->slot]};
    bool is_done = false;
    if (receiver->priority.has_rings) {
        fill_rings(&filling, turn->elapsed_us);
    } else {
        is_done = offer(&filling, RING_NEAR, receiver->cursors[RING_NEAR]);
    }
    if (!filling.block && senders->summaries[receiver->slot].unacknowledged >= UNACKNOWLEDGED_MAX) {
        open_block(&filling, 0);
    }
    close_block(&filling);
    receiver->poses_delivered += filling.poses;
    senders->totals.poses_delivered += filling.poses;
    return is_done && !filling.has_dropped_entries;
}

void filling_prefetch(const PoseReceiver *receiver, int turns_ahead) {
    const PosePriority *priority = &receiver->priority;
    if (turns_ahead > 1) {
        prefetch_bytes(receiver, offsetof(PoseReceiver, priority.near.words));
        return;
    }
    if (turns_ahead == 0) {
        for (uint32_t i = 0; i < priority->near_count; i++) {
            __builtin_prefetch(&receiver->pairs[priority->ranked[i]]);
        }
        return;
    }
    size_t set_size = sizeof(uint64_t) + (priority->has_rings ? receiver->pair_count / 8 : 0);
    __builtin_prefetch(&receiver->sets->sees_count);
    prefetch_bytes(&receiver->sets->sees, set_size);
    receiver_prefetch_log(receiver);
    if (priority->has_rings) {
        __builtin_prefetch(&receiver->fresh);
        __builtin_prefetch(&priority->middle);
        prefetch_bytes(&priority->near, set_size);
        // About as many as the slowest sweep passes in a turn, and the rest of their groups.
        size_t cursor = MIN_OF(receiver->cursors[RING_FAR], receiver->pair_count);
        cursor -= cursor % SWEEP_GROUP_SLOTS;
        size_t count = receiver->pair_count / 16U + 2 * SWEEP_GROUP_SLOTS;
        prefetch_bytes(receiver->pairs + cursor,
                       MIN_OF(count, receiver->pair_count - cursor) * sizeof(SenderPair));
    }
}
