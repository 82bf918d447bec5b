#include "server/relay/streams/poses/receiver.h"

#include "base/memory.h"
#include "base/prefetch.h"

#include <assert.h>
#include <stdlib.h>

enum {
    LOG_SIZE_MIN = 256,
    LOG_SIZE_MAX = 8192,
    LOG_ROOM_MIN = 96, // for a block; few datagrams hold more entries
    LOG_REVIEW_BLOCKS = 128,

    // A block is lost after this long and two round trips. While nothing is acknowledged, the wait
    // doubles.
    LOSS_WAIT_MS = 300,
    LOSS_WAIT_MAX_MS = 5000,
    LOSS_DOUBLINGS_MAX = 4,

    LOG_PREFETCH_ENTRIES = 128 // about what one burst takes, in a crowd
};

PoseReceiver *receiver_create(uint16_t slot, const InterestSets *sets) {
    PoseReceiver *receiver = memory_alloc(1, sizeof *receiver);
    receiver->slot = slot;
    receiver->sets = sets;
    receiver->log_size = LOG_SIZE_MIN;
    receiver->log = memory_alloc(LOG_SIZE_MIN + LOG_RUN_MAX, sizeof *receiver->log);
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
    slot_set_add(&receiver->fresh, slot);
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

// --- Acknowledgements ---

static inline SentBlock *block_at(PoseReceiver *receiver, unsigned number) {
    return &receiver->blocks[number % BLOCKS_IN_FLIGHT_MAX];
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

// A block that is acknowledged out of turn brings older baselines back, which serve as well.
static void acknowledge(PoseReceiver *receiver, SentBlock *block) {
    block->is_pending = false;
    SenderPair *pairs = receiver->pairs;
    const SentEntry *log = receiver->log;
    unsigned mask = receiver->log_size - 1U;
    for (unsigned at = block->first, end = at + block->count; at < end; at++) {
        SentEntry entry = log[at & mask];
        if (entry.frame & REF_FLAG) {
            pairs[entry.slot].baseline = entry.frame;
        }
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
        SentEntry entry = *receiver_logged_at(receiver, block->first + i);
        SenderPair *pair = &receiver->pairs[entry.slot];
        if ((pair->sent | REF_FLAG) == (entry.frame | REF_FLAG)) {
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

// --- The log of entries in flight ---

static uint16_t log_start(PoseReceiver *receiver) {
    return receiver->oldest_block == receiver->next_block
               ? receiver->log_end
               : block_at(receiver, receiver->oldest_block)->first;
}

static uint16_t log_count(PoseReceiver *receiver) {
    return (uint16_t)(receiver->log_end - log_start(receiver));
}

static void resize_log(PoseReceiver *receiver, unsigned size) {
    SentEntry *log = memory_alloc(size + LOG_RUN_MAX, sizeof *log);
    for (uint16_t at = log_start(receiver); at != receiver->log_end; at++) {
        log[at & (size - 1)] = *receiver_logged_at(receiver, at);
    }
    free(receiver->log);
    receiver->log = log;
    receiver->log_size = (uint16_t)size;
}

bool receiver_begin_block(PoseReceiver *receiver, unsigned *room) {
    bool is_owed =
        (uint16_t)(receiver->next_block - receiver->oldest_block) == BLOCKS_IN_FLIGHT_MAX &&
        drop_oldest_block(receiver);
    while (log_count(receiver) + LOG_ROOM_MIN > receiver->log_size) {
        if (receiver->log_size < LOG_SIZE_MAX) {
            resize_log(receiver, receiver->log_size * 2U);
        } else {
            is_owed |= drop_oldest_block(receiver);
        }
    }
    // One bad moment is not paid for in memory for good.
    receiver->log_peak = MAX_OF(receiver->log_peak, log_count(receiver));
    if (receiver->next_block % LOG_REVIEW_BLOCKS == 0) {
        if (receiver->log_size > LOG_SIZE_MIN &&
            receiver->log_peak + LOG_ROOM_MIN <= receiver->log_size / 2) {
            resize_log(receiver, receiver->log_size / 2U);
        }
        receiver->log_peak = 0;
    }
    *room = MIN_OF(receiver->log_size - log_count(receiver), POSE_BLOCK_ENTRIES_MAX);
    return is_owed;
}

uint16_t receiver_end_block(PoseReceiver *receiver, uint8_t count, const RelayContext *context) {
    *block_at(receiver, receiver->next_block) = (SentBlock){
        (uint16_t)(receiver->log_end - count), (uint16_t)context_now_ms(context), count, true};
    receiver->loss_check_us =
        MIN_OF(receiver->loss_check_us, context->now_us + LOSS_WAIT_MS * US_PER_MS);
    return receiver->next_block++;
}

void receiver_prefetch_log(const PoseReceiver *receiver) {
    __builtin_prefetch(&receiver->blocks[receiver->oldest_block % BLOCKS_IN_FLIGHT_MAX]);
    __builtin_prefetch(&receiver->blocks[receiver->next_block % BLOCKS_IN_FLIGHT_MAX]);
    unsigned count = receiver->priority.has_rings ? LOG_PREFETCH_ENTRIES : 1;
    for (unsigned at = 0; at < count; at += CACHE_LINE_SIZE / sizeof(SentEntry)) {
        __builtin_prefetch(receiver_logged_at(receiver, receiver->log_end + at));
    }
}
