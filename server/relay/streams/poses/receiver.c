#include "server/relay/streams/poses/receiver.h"

#include "base/memory.h"
#include "base/prefetch.h"

#include <assert.h>
#include <stdlib.h>

enum {
    REF_LEVEL = 0x0f,
    REF_FLAG = 0x10,
    REF_NUMBER_AT = 5,
    REF_NUMBER_MASK = 0x7ff,
    LEVEL_UNSENT = REF_LEVEL, // only the announcement has told of this frame

    PAIRS_STEP = 128,
    LOG_SIZE_MIN = 512,
    LOG_SIZE_MAX = 8192,

    // A block is lost after this long and two round trips. While nothing is acknowledged, the wait
    // doubles.
    LOSS_WAIT_MS = 300,
    LOSS_WAIT_MAX_MS = 5000,
    LOSS_DOUBLINGS_MAX = 4,

    // Among this many, encoding is the greater cost. So the near are all sent one level, against
    // only every fourth frame: a few bytes more, and a third as many different entries.
    CROWD_MIN = 256,
    CROWD_BASELINE_STRIDE = 4,
    CROWD_NEAR_LEVELS = 3, // those below this become level 1

    SWEEP_LAG_MAX_FRAMES = 4,
    FRESH_FRAME_STRIDE = 8,
    SMALL_ENTRY_SIZE = 20,
    WANTED_MAX = 128,         // entries that are chosen before any is copied
    SWEEP_PREFETCH_SLOTS = 80 // about what one burst takes, in a crowd
};

_Static_assert((int)POSE_LEVEL_MAX < LEVEL_UNSENT, "it is no level");

static inline FrameRef ref_to(uint32_t number, unsigned level) {
    return (FrameRef)(number << REF_NUMBER_AT | level);
}

// How many frames `number` comes after the one referred to.
static inline uint32_t frames_since(FrameRef ref, uint32_t number) {
    return (number - (ref >> REF_NUMBER_AT)) & REF_NUMBER_MASK;
}

PoseReceiver *receiver_create(uint16_t slot, const InterestSets *sets) {
    PoseReceiver *receiver = memory_alloc(1, sizeof *receiver);
    receiver->slot = slot;
    receiver->sets = sets;
    receiver->log_size = LOG_SIZE_MIN;
    receiver->log = memory_alloc(LOG_SIZE_MIN, sizeof *receiver->log);
    receiver->resend_us = receiver->loss_check_us = NEVER_US;
    return receiver;
}

void receiver_destroy(PoseReceiver *receiver) {
    if (receiver) {
        free(receiver->pairs);
        free(receiver->log);
        free(receiver);
    }
}

void receiver_meet(PoseReceiver *receiver, const PoseSenders *senders, uint16_t slot) {
    if (slot >= receiver->pair_count) {
        size_t count = (senders->interest->slot_span / PAIRS_STEP + 1) * (size_t)PAIRS_STEP;
        receiver->pairs = realloc(receiver->pairs, count * sizeof *receiver->pairs);
        memory_require(receiver->pairs != NULL);
        while (receiver->pair_count < count) {
            receiver->pairs[receiver->pair_count++] = (SenderPair){.sent = LEVEL_UNSENT};
        }
    }
    SenderPair *pair = &receiver->pairs[slot];
    uint32_t newest = senders->summaries[slot].newest;
    if (frames_since(pair->sent, newest) > 0) {
        pair->sent = ref_to(newest, LEVEL_UNSENT);
    }
    pair->baseline = 0;
}

bool receiver_owe_again(PoseReceiver *receiver, const PoseSenders *senders, uint16_t slot) {
    SenderPair *pair = &receiver->pairs[slot];
    bool has_pose = senders->summaries[slot].heard_tag != 0;
    if (!has_pose && (pair->sent & REF_LEVEL) == LEVEL_UNSENT) {
        return false;
    }
    pair->sent |= REF_FLAG;
    return true;
}

static inline bool is_in_crowd(const PoseReceiver *receiver) {
    return receiver->priority.lap_us > 0 && receiver->sets->sees_count >= CROWD_MIN;
}

// --- Acknowledgements ---

static inline SentBlock *block_at(PoseReceiver *receiver, unsigned number) {
    return &receiver->blocks[number % BLOCKS_IN_FLIGHT_MAX];
}

static inline SentEntry *logged_at(const PoseReceiver *receiver, unsigned position) {
    return &receiver->log[position & (receiver->log_size - 1U)];
}

static bool is_in_flight(const PoseReceiver *receiver, uint16_t number) {
    return (uint16_t)(number - receiver->oldest_block) <
           (uint16_t)(receiver->next_block - receiver->oldest_block);
}

void receiver_hold_ack(PoseReceiver *receiver, PoseAck ack, uint32_t now_ms) {
    if (!receiver->has_ack || (int16_t)(ack.newest - receiver->ack.newest) >= 0) {
        receiver->has_ack = true;
        receiver->ack = ack;
        receiver->ack_ms = now_ms;
    }
}

static void acknowledge(PoseReceiver *receiver, SentBlock *block) {
    block->is_pending = false;
    SenderPair *pairs = receiver->pairs;
    const SentEntry *log = receiver->log;
    unsigned mask = receiver->log_size - 1U;
    unsigned stride = is_in_crowd(receiver) ? CROWD_BASELINE_STRIDE : 1;
    for (unsigned at = block->first, end = at + block->count; at < end; at++) {
        SentEntry entry = log[at & mask];
        FrameRef old = pairs[entry.slot].baseline;
        bool is_on_stride = (entry.frame >> REF_NUMBER_AT & (stride - 1)) == 0;
        int gain = (int16_t)((entry.frame | REF_LEVEL) - old) >> REF_NUMBER_AT;
        bool is_better = (gain >= (is_on_stride ? 0 : (int)stride)) | !(old & REF_FLAG);
        pairs[entry.slot].baseline = is_better ? entry.frame : old;
    }
}

// The receiver may look at its socket only now and then, so the newest block may have lain there
// for a while. But the block after it had not arrived, and that bounds the round trip from below.
static DelaySample measure_delay(PoseReceiver *receiver) {
    uint16_t looked_ms = (uint16_t)(receiver->ack_ms - receiver->ack.held_ms);
    uint16_t next = receiver->ack.newest + 1;
    int most_ms = (int16_t)(looked_ms - block_at(receiver, receiver->ack.newest)->sent_ms);
    int least_ms =
        next != receiver->next_block ? (int16_t)(looked_ms - block_at(receiver, next)->sent_ms) : 0;
    return (DelaySample){MAX_OF(least_ms, 0), MAX_OF(most_ms, 0)};
}

static void acknowledge_all(PoseReceiver *receiver, PoseAck ack) {
    uint64_t arrived = (uint64_t)ack.earlier << 1 | 1;
    int reach = MIN_OF((uint16_t)(ack.newest - receiver->oldest_block), POSE_ACK_WINDOW);
    for (int back = reach; back >= 0; back--) {
        SentBlock *block = block_at(receiver, ack.newest - back);
        if (block->is_pending && (arrived >> back & 1)) {
            acknowledge(receiver, block);
        }
    }
    while (receiver->oldest_block != receiver->next_block &&
           !block_at(receiver, receiver->oldest_block)->is_pending) {
        receiver->oldest_block++;
    }
}

// A block that was given up for lost still tells the delay: a long queue must not blind the budget.
bool receiver_apply_ack(PoseReceiver *receiver, DelaySample *delay) {
    if (!receiver->has_ack) {
        return false;
    }
    PoseAck ack = receiver->ack;
    receiver->has_ack = false;
    receiver->timeouts = 0;
    if (is_in_flight(receiver, ack.newest)) {
        acknowledge_all(receiver, ack);
    }
    uint16_t later_count = (uint16_t)(receiver->next_block - 1 - ack.newest);
    uint16_t untimed_count = (uint16_t)(receiver->next_block - receiver->timed_block);
    if (later_count >= MIN_OF(untimed_count, BLOCKS_IN_FLIGHT_MAX) || ack.held_ms == UINT8_MAX) {
        return false;
    }
    *delay = measure_delay(receiver);
    receiver->timed_block = ack.newest + 1;
    receiver->round_trip_ms = (uint16_t)delay->at_most_ms;
    return true;
}

// Gives the oldest block up. Returns whether that leaves an entry owed.
static bool drop_oldest_block(PoseReceiver *receiver) {
    const SentBlock *block = block_at(receiver, receiver->oldest_block++);
    bool is_owed = false;
    for (unsigned i = 0; block->is_pending && i < block->count; i++) {
        SentEntry entry = *logged_at(receiver, block->first + i);
        SenderPair *pair = &receiver->pairs[entry.slot];
        if ((pair->sent | REF_FLAG) == entry.frame) {
            pair->sent |= REF_FLAG;
            is_owed = true;
        }
    }
    return is_owed;
}

bool receiver_check_losses(PoseReceiver *receiver, const RelayContext *context) {
    uint32_t link_ms = context_link(context, receiver->slot).round_trip_ms;
    uint32_t wait_ms = LOSS_WAIT_MS + 2 * MAX_OF(link_ms, receiver->round_trip_ms);
    wait_ms = MIN_OF(wait_ms << receiver->timeouts, LOSS_WAIT_MAX_MS);
    receiver->loss_check_us = NEVER_US;
    bool is_owed = false;
    while (receiver->oldest_block != receiver->next_block) {
        const SentBlock *block = block_at(receiver, receiver->oldest_block);
        uint16_t age_ms = (uint16_t)(context_now_ms(context) - block->sent_ms);
        if (block->is_pending && age_ms < wait_ms) {
            receiver->loss_check_us =
                context->now_us + MAX_OF(wait_ms - age_ms, LOSS_WAIT_MS / 3) * US_PER_MS;
            break;
        }
        is_owed |= drop_oldest_block(receiver);
    }
    if (is_owed && receiver->timeouts < LOSS_DOUBLINGS_MAX) {
        receiver->timeouts++;
    }
    return is_owed;
}

static uint16_t log_start(PoseReceiver *receiver) {
    return receiver->oldest_block == receiver->next_block
               ? receiver->log_end
               : block_at(receiver, receiver->oldest_block)->first;
}

static void double_log(PoseReceiver *receiver) {
    unsigned size = receiver->log_size * 2U;
    SentEntry *log = memory_alloc(size, sizeof *log);
    for (uint16_t at = log_start(receiver); at != receiver->log_end; at++) {
        log[at & (size - 1)] = *logged_at(receiver, at);
    }
    free(receiver->log);
    receiver->log = log;
    receiver->log_size = (uint16_t)size;
}

// Returns whether an entry is now owed because of it.
static bool make_room_for_block(PoseReceiver *receiver) {
    bool is_owed =
        (uint16_t)(receiver->next_block - receiver->oldest_block) == BLOCKS_IN_FLIGHT_MAX &&
        drop_oldest_block(receiver);
    while ((uint16_t)(receiver->log_end - log_start(receiver)) + POSE_BLOCK_ENTRIES_MAX >
           receiver->log_size) {
        if (receiver->log_size < LOG_SIZE_MAX) {
            double_log(receiver);
        } else {
            is_owed |= drop_oldest_block(receiver);
        }
    }
    return is_owed;
}

// --- Filling a burst ---

typedef struct {
    PoseReceiver *receiver;
    PoseSenders *senders;
    EntryCache *cache;
    Burst *burst;
    Place here;
    uint16_t now_ms;
    bool is_in_crowd;
    bool has_dropped_entries;

    // Of the sweep that is under way.
    uint32_t lap_us;
    uint32_t phase_us;
    float us_per_slot;

    uint8_t *block;      // the one that is open, or NULL
    unsigned block_room; // in entries
    uint16_t next_slot;
    uint32_t poses; // in the burst, that the receiver had not been sent before
    uint32_t bytes; // of this ring, for its size estimate
    uint32_t weight;
} Filling;

static void close_block(Filling *filling) {
    PoseReceiver *receiver = filling->receiver;
    if (!filling->block) {
        return;
    }
    SenderSummary *own = &filling->senders->summaries[receiver->slot];
    uint8_t count = (uint8_t)(POSE_BLOCK_ENTRIES_MAX - filling->block_room);
    pose_block_write_header(filling->block, (size_t)(filling->burst->at - filling->block),
                            (PoseBlockHeader){receiver->next_block, own->heard_tag, count});
    *block_at(receiver, receiver->next_block++) =
        (SentBlock){(uint16_t)(receiver->log_end - count), filling->now_ms, count, true};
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
    filling->block_room = POSE_BLOCK_ENTRIES_MAX;
    filling->next_slot = 0;
    filling->has_dropped_entries |= make_room_for_block(filling->receiver);
    return true;
}

static inline EntryKey key_of(const Filling *filling, uint16_t slot, uint32_t number,
                              unsigned level) {
    SenderPair *pair = &filling->receiver->pairs[slot];
    uint32_t age = frames_since(pair->baseline, number);
    // A frame that is sent again may have been lost for so long that its baseline is gone too.
    if (!(pair->baseline & REF_FLAG) || frames_since(pair->sent, number) == 0 || age == 0 ||
        age + (filling->senders->summaries[slot].newest - number) >= POSE_HISTORY_FRAMES) {
        age = pair->baseline = 0;
    }
    return entry_key((EntryChoice){number, slot, level, age, pair->baseline & REF_LEVEL});
}

// Returns false if there was no room.
static inline bool add_entry(Filling *filling, EntryKey key) {
    PoseReceiver *receiver = filling->receiver;
    EntryChoice choice = entry_choice(key);
    uint16_t slot = choice.slot;
    SenderPair *pair = &receiver->pairs[slot];
    const CachedEntry *entry = entry_cache_get(filling->cache, filling->senders, key);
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
    *logged_at(receiver, receiver->log_end++) = (SentEntry){slot, pair->sent | REF_FLAG};
    const uint8_t *bytes = entry_cache_bytes(filling->cache, entry);
    uint16_t expected = filling->next_slot;
    filling->next_slot = slot + 1;
    uint8_t *place = pose_block_write_gap(burst->at, expected, slot);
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

// Receivers take their turns over a whole frame's time. All are sent what was newest when the
// sweep, by the clock, passed the sender.
static inline uint32_t frames_since_sweep(const Filling *filling, uint16_t slot) {
    uint32_t passed_us = (uint32_t)(filling->us_per_slot * (float)slot);
    uint32_t ago_us =
        filling->phase_us - passed_us + (passed_us > filling->phase_us ? filling->lap_us : 0);
    uint32_t now_us = (uint32_t)filling->senders->context->now_us;
    uint32_t newest_age_us = now_us - filling->senders->summaries[slot].outdated_us;
    uint32_t frames = 1 + (ago_us - newest_age_us) / (US_PER_S / 30);
    return newest_age_us < ago_us ? MIN_OF(frames, SWEEP_LAG_MAX_FRAMES) : 0;
}

// Writes what is owed of this sender, at most POSE_HISTORY_FRAMES entries, and returns how many.
static inline size_t choose_entries(Filling *filling, uint16_t slot, Ring ring, EntryKey *keys) {
    const PosePriority *priority = &filling->receiver->priority;
    uint32_t number = filling->senders->summaries[slot].newest;
    FrameRef sent = filling->receiver->pairs[slot].sent;
    uint32_t behind = frames_since(sent, number);
    if (behind == 0 && !(sent & REF_FLAG)) {
        if (ring == RING_FRESH) {
            slot_set_remove(&filling->receiver->fresh, slot);
        }
        return 0;
    }
    unsigned level = pose_level_at(
        grid_distance_squared_mm(&filling->here, &filling->senders->interest->grid.places[slot]));
    if (ring == RING_NEAR) {
        level = filling->is_in_crowd && level < CROWD_NEAR_LEVELS ? 1 : level;
        level = priority_is_followed(priority, slot) ? MIN_OF(level, 1) : level;
    } else {
        level = priority_coarsen(level, priority->coarsening);
        // Those who wait for room come at any time, so they share frames by number instead.
        uint32_t back =
            ring == RING_FRESH ? number % FRESH_FRAME_STRIDE : frames_since_sweep(filling, slot);
        number -= back < MIN_OF(behind, filling->senders->summaries[slot].valid_count) ? back : 0;
    }
    // A receiver must never hold one frame at two levels, or we could not tell which it has.
    if (behind == 0 && (sent & REF_LEVEL) != LEVEL_UNSENT) {
        level = sent & REF_LEVEL;
    }
    // Of the near, even poses that arrive together or between late turns are each delivered.
    uint32_t first = ring == RING_NEAR && behind > 1
                         ? sender_first_recent(filling->senders, slot, behind)
                         : number;
    size_t count = number - first + 1;
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of(filling, slot, first + (uint32_t)i, level);
        __builtin_prefetch(entry_cache_place(filling->cache, keys[i]));
    }
    if (entry_choice(keys[0]).baseline_age == 0 && (ring == RING_MIDDLE || ring == RING_FAR)) {
        slot_set_add(&filling->receiver->fresh, slot);
        return 0;
    }
    return count;
}

// Finding an entry and reading it are each a trip to memory, so each is done for many at once.
// Returns false if the burst filled up first, and leaves the ring's cursor there.
static bool add_entries(Filling *filling, Ring ring, const EntryKey *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes =
            entry_cache_bytes(filling->cache, entry_cache_place(filling->cache, keys[i]));
        __builtin_prefetch(bytes);
        __builtin_prefetch(bytes + BURST_SLACK - 1);
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_entry(filling, keys[i])) {
            filling->receiver->cursors[ring] = entry_choice(keys[i]).slot;
            return false;
        }
        if (ring == RING_FRESH) {
            slot_set_remove(&filling->receiver->fresh, entry_choice(keys[i]).slot);
        }
    }
    return true;
}

static inline uint64_t ring_members(const PoseReceiver *receiver, Ring ring, unsigned word) {
    const PosePriority *priority = &receiver->priority;
    uint64_t seen = receiver->sets->sees.words[word];
    if (priority->lap_us == 0) {
        return seen;
    }
    if (ring == RING_FRESH) {
        return seen & receiver->fresh.words[word];
    }
    uint64_t near = priority->near.words[word];
    if (ring == RING_NEAR) {
        return seen & near;
    }
    return seen & ~near &
           (ring == RING_MIDDLE ? priority->middle.words[word] : ~priority->middle.words[word]);
}

// Offers the ring's senders from its cursor up to slot `end`. Returns false if the burst filled up
// first.
static bool sweep_to(Filling *filling, Ring ring, unsigned end) {
    PoseReceiver *receiver = filling->receiver;
    unsigned start = receiver->cursors[ring];
    EntryKey keys[WANTED_MAX];
    size_t count = 0;
    // Choosing is wasted on those that will not fit.
    size_t count_max =
        MIN_OF(burst_room(filling->burst) / SMALL_ENTRY_SIZE + 1, WANTED_MAX - POSE_HISTORY_FRAMES);
    for (uint64_t words = receiver->sets->sees.occupied & UINT64_MAX << start / 64; words;
         words &= words - 1) {
        unsigned word = (unsigned)__builtin_ctzll(words);
        if (word * 64 >= end) {
            break;
        }
        uint64_t bits = ring_members(receiver, ring, word);
        bits &= start / 64 == word ? UINT64_MAX << start % 64 : UINT64_MAX;
        bits &= end / 64 == word ? ~(UINT64_MAX << end % 64) : UINT64_MAX;
        for (; bits; bits &= bits - 1) {
            uint16_t slot = (uint16_t)(word * 64 + (unsigned)__builtin_ctzll(bits));
            count += choose_entries(filling, slot, ring, keys + count);
            if (count >= count_max) {
                if (!add_entries(filling, ring, keys, count)) {
                    return false;
                }
                count = 0;
            }
        }
    }
    receiver->cursors[ring] = (uint16_t)end;
    return add_entries(filling, ring, keys, count);
}

// The same, round the end of the slots if need be. From the cursor to the cursor is a whole lap.
static bool sweep(Filling *filling, Ring ring, uint16_t end) {
    PoseReceiver *receiver = filling->receiver;
    filling->bytes = filling->weight = 0;
    bool is_done = true;
    if (end <= receiver->cursors[ring]) {
        is_done = sweep_to(filling, ring, PEERS_MAX);
        receiver->cursors[ring] = is_done ? 0 : receiver->cursors[ring];
    }
    is_done = is_done && sweep_to(filling, ring, end);
    PosePriority *priority = &receiver->priority;
    if (ring != RING_FRESH) {
        SizeEstimate *sizes = ring == RING_NEAR ? &priority->near_sizes : &priority->swept_sizes;
        sizes->bytes += filling->bytes;
        sizes->weight += filling->weight;
    }
    return is_done;
}

// The sweep follows the clock, so a crowd's receivers want the same few senders at the same time,
// and have the same baselines from the lap before. Their entries are then encoded once and stay in
// the processor's cache.
static void sweep_by_clock(Filling *filling, Ring ring, uint32_t lap_us, uint64_t elapsed_us) {
    const PoseSenders *senders = filling->senders;
    uint16_t cursor = filling->receiver->cursors[ring];
    filling->lap_us = lap_us;
    filling->phase_us = (uint32_t)(senders->context->now_us % lap_us);
    filling->us_per_slot = (float)lap_us / senders->interest->slot_span;
    uint16_t end = (uint16_t)((uint64_t)filling->phase_us * senders->interest->slot_span / lap_us);
    // A sweep that fell far behind would want entries of its own, and encoding those would make the
    // whole server late. So in a crowd it skips ahead, once the server is short of time.
    uint32_t span = senders->interest->slot_span;
    uint64_t lag_max = (elapsed_us + (SWEEP_LAG_MAX_FRAMES - 1) * FRAME_US) * span / lap_us;
    if (filling->is_in_crowd && senders->context->load.share < 1 &&
        (end + span - MIN_OF(cursor, span)) % span > lag_max) {
        cursor = filling->receiver->cursors[ring] = (uint16_t)((end + span - lag_max / 2) % span);
    }
    if (elapsed_us >= lap_us) {
        sweep(filling, ring, cursor);
    } else if (end != cursor) {
        sweep(filling, ring, end);
    }
}

static void fill_rings(Filling *filling, uint64_t elapsed_us) {
    const PoseReceiver *receiver = filling->receiver;
    Burst *burst = filling->burst;
    // Each ring leaves room for the next, which could otherwise starve.
    uint8_t *share_end = burst->share_end;
    burst->share_end -= (share_end - burst->at) / 4;
    uint16_t near_end = receiver->cursors[RING_NEAR];
    bool has_all_near = sweep(filling, RING_NEAR, near_end);
    burst->share_end =
        share_end -
        (slot_set_is_empty(&receiver->fresh) ? 0 : MAX_OF(share_end - burst->at, 0) / 3);
    sweep_by_clock(filling, RING_FAR, receiver->priority.lap_us, elapsed_us);
    burst->share_end = share_end;
    if (!slot_set_is_empty(&receiver->fresh)) {
        sweep(filling, RING_FRESH, receiver->cursors[RING_FRESH]);
        sweep_by_clock(filling, RING_FAR, receiver->priority.lap_us, 0); // with what they left
    }
    if (!has_all_near) {
        sweep(filling, RING_NEAR, near_end);
    }
    if (!slot_set_is_empty(&receiver->priority.middle)) {
        sweep_by_clock(filling, RING_MIDDLE, receiver->priority.lap_us / 2, elapsed_us);
    }
}

bool receiver_fill(PoseReceiver *receiver, PoseSenders *senders, EntryCache *cache,
                   const StreamTurn *turn, Burst *burst) {
    priority_update(&receiver->priority, senders, receiver->slot, turn->bytes_per_s);
    Filling filling = {.receiver = receiver,
                       .senders = senders,
                       .cache = cache,
                       .burst = burst,
                       .is_in_crowd = is_in_crowd(receiver),
                       .here = senders->interest->grid.places[receiver->slot],
                       .now_ms = (uint16_t)context_now_ms(senders->context)};
    bool is_done = false;
    if (receiver->priority.lap_us == 0) {
        is_done = sweep(&filling, RING_NEAR, receiver->cursors[RING_NEAR]);
    } else {
        fill_rings(&filling, turn->elapsed_us);
    }
    if (!filling.block && senders->summaries[receiver->slot].unacknowledged >= UNACKNOWLEDGED_MAX) {
        open_block(&filling, 0);
    }
    close_block(&filling);
    if (receiver->oldest_block != receiver->next_block) {
        receiver->loss_check_us =
            MIN_OF(receiver->loss_check_us, senders->context->now_us + LOSS_WAIT_MS * US_PER_MS);
    }
    receiver->poses_delivered += filling.poses;
    senders->totals.poses_delivered += filling.poses;
    return is_done && !filling.has_dropped_entries;
}

void receiver_prefetch(const PoseReceiver *receiver, int turns_ahead) {
    if (turns_ahead > 1) {
        prefetch_bytes(receiver, offsetof(PoseReceiver, priority.near.words));
        prefetch_bytes(&receiver->priority.followed_count, 2 * CACHE_LINE_SIZE);
        return;
    }
    size_t words_size = receiver->pair_count / 8;
    __builtin_prefetch(&receiver->sets->sees_count);
    prefetch_bytes(&receiver->sets->sees,
                   sizeof(uint64_t) + (receiver->priority.lap_us ? words_size : 0));
    __builtin_prefetch(&receiver->blocks[receiver->oldest_block % BLOCKS_IN_FLIGHT_MAX]);
    __builtin_prefetch(&receiver->blocks[receiver->next_block % BLOCKS_IN_FLIGHT_MAX]);
    __builtin_prefetch(logged_at(receiver, receiver->log_end));
    if (receiver->priority.lap_us > 0) {
        __builtin_prefetch(&receiver->fresh);
        for (uint32_t i = 0; i < receiver->priority.near_count; i++) {
            __builtin_prefetch(&receiver->pairs[receiver->priority.ranked[i]]);
        }
        prefetch_bytes(receiver->priority.near.words, words_size);
        prefetch_bytes(&receiver->priority.middle, sizeof(uint64_t) + words_size);
        size_t cursor = MIN_OF(receiver->cursors[RING_FAR], receiver->pair_count);
        size_t count = MIN_OF(SWEEP_PREFETCH_SLOTS, receiver->pair_count - cursor);
        prefetch_bytes(receiver->pairs + cursor, count * sizeof(SenderPair));
    }
}
