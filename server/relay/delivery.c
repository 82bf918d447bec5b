#include "server/relay/delivery.h"

#include "base/prefetch.h"
#include "server/relay/batch.h"
#include "server/relay/feed.h"
#include "server/relay/plan.h"

#define FRAME_S ((float)FRAME_US / US_PER_S)
#define ENTRY_SHARE 0.93f // of a budget; the rest goes on headers, tags and padding

typedef struct {
    Relay *relay;
    Player *receiver;
    EntryBatch batch;
    uint32_t poses; // that the receiver had not been sent before
} Filling;

static uint64_t next_batch_us(const Relay *relay, uint16_t slot) {
    return load_next_batch_us(&relay->load, relay->player_count, slot, relay->now_us);
}

void delivery_wake(Relay *relay, uint16_t slot) {
    if (slot_set_has(&relay->asleep, slot)) {
        slot_set_remove(&relay->asleep, slot);
        schedule_by(&relay->batches, slot, next_batch_us(relay, slot));
    }
}

void delivery_owe_all(Relay *relay, Player *receiver) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count = slot_set_list_except(&receiver->sight.sees, &relay->streaming, slots);
    if (count == 0) {
        return;
    }
    plan_clear(receiver);
    for (size_t i = 0; i < count; i++) {
        Version *sent = &receiver->sent[slots[i]];
        *sent = (Version)((*sent & ~UINT8_MAX) | (uint8_t)(relay->versions[slots[i]] - 1));
    }
    delivery_wake(relay, receiver->slot);
}

float delivery_bytes_per_s(const Relay *relay, const Player *receiver) {
    return load_scale(&relay->load,
                      budget_bytes_per_s(&receiver->budget, relay->rules.client_budget_kbit_per_s));
}

void delivery_prefetch(const Player *receiver) {
    prefetch_bytes(&receiver->counters,
                   offsetof(Player, plan.is_ranked) - offsetof(Player, counters));
}

// Adds the sender's entry, if it is owed. Returns false if there was no room for it.
static inline bool offer(Filling *filling, uint16_t slot, Version *sent, PoseDetail detail) {
    Relay *relay = filling->relay;
    Version version = relay->versions[slot];
    Version difference = *sent ^ version;
    if (difference == 0) {
        return true;
    }
    size_t size = relay->entry_sizes[detail][slot];
    if (size == 0) {
        size = feed_encode(relay, slot, detail);
    }
    if (!batch_add(&filling->batch, feed_entry(relay, slot, detail), size)) {
        return false;
    }
    *sent = version;
    filling->poses += difference > UINT8_MAX;
    return true;
}

// Offers up to `turns` of a ring from its cursor, until the batch is `size_max` long. It works on a
// copy, which stays in registers while bytes are stored; so does sweep.
static void offer_ring(Filling *shared, Ranked *ring, uint32_t count, uint32_t *cursor,
                       uint32_t turns, size_t size_max) {
    Filling filling = *shared;
    uint32_t at = *cursor;
    for (; turns > 0 && batch_size(&filling.batch) < size_max; turns--, at++) {
        at = at < count ? at : 0;
        if (!offer(&filling, ring[at].slot, &ring[at].sent, POSE_DETAIL_FINE)) {
            break;
        }
    }
    *cursor = at;
    *shared = filling;
}

// Offers the unranked from the cursor up to slot `end`. Returns false if the batch filled up first.
static bool sweep_to(Filling *shared, uint16_t end, PoseDetail detail) {
    Filling filling = *shared;
    Player *receiver = filling.receiver;
    const SlotSet *sees = &receiver->sight.sees;
    uint16_t slot = receiver->delivery.sweep_cursor;
    uint64_t bits = 0;
    while (bits == 0 && slot_set_next(sees, &slot) && slot < end) {
        unsigned word = slot / 64;
        bits = sees->words[word] & ~receiver->plan.is_ranked.words[word] & UINT64_MAX << slot % 64;
        bits &= end / 64 == word ? ~(UINT64_MAX << end % 64) : UINT64_MAX;
        for (; bits; bits &= bits - 1) {
            slot = (uint16_t)(word * 64 + (unsigned)__builtin_ctzll(bits));
            if (!offer(&filling, slot, &receiver->sent[slot], detail)) {
                break;
            }
        }
        slot = bits ? slot : (uint16_t)MIN_OF((word + 1) * 64, end);
    }
    receiver->delivery.sweep_cursor = bits ? slot : end;
    *shared = filling;
    return bits == 0;
}

// The same, round the end of the slots if need be. From `end` to `end` is a whole lap.
static bool sweep(Filling *filling, uint16_t end, PoseDetail detail) {
    uint16_t *cursor = &filling->receiver->delivery.sweep_cursor;
    if (end <= *cursor) {
        if (!sweep_to(filling, PEERS_MAX, detail)) {
            return false;
        }
        *cursor = 0;
    }
    return sweep_to(filling, end, detail);
}

// The sweep follows the clock, so a crowd's receivers want the same few coarse entries at the same
// time. These are then in the cache, and most poses never need to be made coarse at all.
static void sweep_far(Filling *filling, uint64_t elapsed_us) {
    const Relay *relay = filling->relay;
    uint32_t lap_us = filling->receiver->plan.lap_us;
    uint16_t cursor = filling->receiver->delivery.sweep_cursor;
    uint16_t end = (uint16_t)(relay->now_us % lap_us * relay->slot_span / lap_us);
    if (elapsed_us >= lap_us) {
        sweep(filling, cursor, POSE_DETAIL_COARSE);
    } else if (end != cursor) {
        sweep(filling, end, POSE_DETAIL_COARSE);
    }
}

static void prefetch_planned(const Relay *relay, const Player *receiver) {
    const Plan *plan = &receiver->plan;
    uint16_t cursor = receiver->delivery.sweep_cursor;
    __builtin_prefetch(&receiver->sight.sees.words[cursor / 64]);
    __builtin_prefetch(&plan->is_ranked.words[cursor / 64]);
    prefetch_bytes(&receiver->sent[MIN_OF(cursor, SLOT_SET_SIZE - 96)], 96 * sizeof(Version));
    for (uint32_t i = 0; i < plan->near_count + plan->middle_count; i++) {
        const uint8_t *bytes = feed_entry(relay, plan->ranked[i].slot, POSE_DETAIL_FINE)->bytes;
        __builtin_prefetch(bytes);
        __builtin_prefetch(bytes + CACHE_LINE_SIZE);
    }
}

static void fill_by_plan(Filling *filling, uint64_t elapsed_us, size_t room) {
    Plan *plan = &filling->receiver->plan;
    Delivery *delivery = &filling->receiver->delivery;
    prefetch_planned(filling->relay, filling->receiver);
    // Each part leaves the next room for an entry, or someone could starve.
    size_t reserve = MIN_OF(room / 5, POSE_FINGERS_SIZE_MAX);
    offer_ring(filling, plan->ranked, plan->near_count, &delivery->near_cursor, plan->near_count,
               room - 2 * reserve);

    Ranked *middle = plan->ranked + plan->near_count;
    float count = (float)plan->middle_count;
    float owed = delivery->middle_turns + count * plan->middle_hz * (float)elapsed_us / US_PER_S;
    uint32_t turns = (uint32_t)MIN_OF(owed, count);
    delivery->middle_turns = MIN_OF(owed, count) - (float)turns;
    offer_ring(filling, middle, plan->middle_count, &delivery->middle_cursor, turns,
               room - reserve);
    sweep_far(filling, elapsed_us);

    // What is left goes to the nearest who can use it.
    offer_ring(filling, plan->ranked, plan->near_count, &delivery->near_cursor, plan->near_count,
               room);
    offer_ring(filling, middle, plan->middle_count, &delivery->middle_cursor,
               plan->middle_count - turns, room);
}

static void count_batch(RelayCounters *counters, size_t size, uint32_t poses) {
    counters->batches_sent++;
    counters->bytes_sent += size;
    counters->poses_delivered += poses;
}

static void send_batch(const Filling *filling) {
    Relay *relay = filling->relay;
    Player *receiver = filling->receiver;
    size_t size = batch_size(&filling->batch);
    if (size == 0) {
        return;
    }
    relay->sink.send_datagrams(relay->sink.context, receiver->slot, filling->batch.start, size);

    size_t datagrams = (size + filling->batch.datagram_size - 1) / filling->batch.datagram_size;
    size_t cost = size + datagrams * IP_AND_UDP_SIZE;
    receiver->delivery.credit_bytes -= (float)cost;
    budget_count_sent(&receiver->budget, cost, datagrams);
    load_count_bytes(&relay->load, cost, relay->rules.total_budget_kbit_per_s, relay->now_us);
    count_batch(&relay->counters, size, filling->poses);
    count_batch(&receiver->counters, size, filling->poses);
}

// Returns whether the receiver is owed no more.
static bool fill_and_send(Relay *relay, Player *receiver, size_t datagram_size,
                          uint64_t elapsed_us) {
    Delivery *delivery = &receiver->delivery;
    size_t credit = (size_t)delivery->credit_bytes;
    size_t count = MIN_OF(credit / (datagram_size + IP_AND_UDP_SIZE), BATCH_DATAGRAMS_MAX);
    if (count == 0) {
        count = 1;
        datagram_size = credit - IP_AND_UDP_SIZE;
    }
    Filling filling = {relay, receiver, batch_begin(relay->batch, datagram_size, count), 0};
    bool is_done = false;
    if (receiver->plan.lap_us == 0) {
        is_done = sweep(&filling, delivery->sweep_cursor, POSE_DETAIL_FINE);
    } else {
        fill_by_plan(&filling, elapsed_us, count * datagram_size);
    }
    send_batch(&filling);
    return is_done;
}

void delivery_send(Relay *relay, Player *receiver) {
    Delivery *delivery = &receiver->delivery;
    RelayLink link = relay->sink.link(relay->sink.context, receiver->slot);
    float rate = delivery_bytes_per_s(relay, receiver);
    rate /= link.reliable_backlog > RELIABLE_BACKLOG_LARGE ? 2 : 1;

    // Credit beyond a frame's is lost, so a pause is not followed by a burst.
    uint64_t elapsed_us = relay->now_us - delivery->last_us;
    float earned = rate * (float)elapsed_us / US_PER_S;
    float credit_max = rate * FRAME_S + (float)(link.datagram_size_max + IP_AND_UDP_SIZE);
    delivery->credit_bytes = MIN_OF(delivery->credit_bytes + earned, credit_max);
    delivery->last_us = relay->now_us;

    if (delivery->credit_bytes >= BATCH_SIZE_MIN) {
        plan_update(relay, receiver, rate * ENTRY_SHARE);
        if (fill_and_send(relay, receiver, link.datagram_size_max, elapsed_us)) {
            slot_set_add(&relay->asleep, receiver->slot);
            return;
        }
    }
    float lacking = MAX_OF(BATCH_SIZE_MIN + 1 - delivery->credit_bytes, 0);
    uint64_t wait_us = MAX_OF((uint64_t)(lacking / rate * US_PER_S), BEHIND_WAIT_MIN_US);
    schedule_by(&relay->batches, receiver->slot,
                MAX_OF(next_batch_us(relay, receiver->slot), relay->now_us + wait_us));
}
