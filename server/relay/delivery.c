#include "server/relay/delivery.h"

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
    for (size_t i = 0; i < count; i++) {
        Version *sent = &receiver->delivery.sent[slots[i]];
        *sent = (Version)((*sent & ~UINT8_MAX) | (uint8_t)(relay->versions[slots[i]] - 1));
    }
    if (count > 0) {
        delivery_wake(relay, receiver->slot);
    }
}

float delivery_bytes_per_s(const Relay *relay, const Player *receiver) {
    return load_scale(&relay->load,
                      budget_bytes_per_s(&receiver->budget, relay->rules.client_budget_kbit_per_s));
}

// Adds the sender's entry, if it is owed. Returns false if there was no room for it.
static inline bool offer(Filling *filling, uint16_t slot, PoseDetail detail) {
    Relay *relay = filling->relay;
    Version *sent = &filling->receiver->delivery.sent[slot];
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

// Offers up to `turns` of a ring from its cursor, until the batch is `size_max` long.
static void offer_ring(Filling *filling, const uint16_t *ring, uint32_t count, uint32_t *cursor,
                       uint32_t turns, size_t size_max) {
    for (; turns > 0 && batch_size(&filling->batch) < size_max; turns--, ++*cursor) {
        *cursor = *cursor < count ? *cursor : 0;
        uint16_t slot = ring[*cursor];
        if (slot_set_has(&filling->receiver->sight.sees, slot) &&
            !offer(filling, slot, POSE_DETAIL_FINE)) {
            return;
        }
    }
}

static void offer_ranked(Filling *filling, float elapsed_s, size_t room) {
    const Plan *plan = &filling->receiver->plan;
    Delivery *delivery = &filling->receiver->delivery;
    // The sweep must be left room for an entry, or the far would starve.
    size_t size_max = room - MIN_OF(room / 2, POSE_ENTRY_SIZE_MAX);
    offer_ring(filling, plan->ranked, plan->near_count, &delivery->near_cursor, plan->near_count,
               size_max);

    float middle_count = (float)plan->middle_count;
    float owed =
        MIN_OF(delivery->middle_turns + middle_count * MIDDLE_HZ * elapsed_s, middle_count);
    uint32_t turns = (uint32_t)owed;
    delivery->middle_turns = owed - (float)turns;
    offer_ring(filling, plan->ranked + plan->near_count, plan->middle_count,
               &delivery->middle_cursor, turns, size_max);
}

// Offers everyone from slot `first` up to `end`. Returns false if the batch filled up.
static bool sweep(Filling *filling, uint16_t first, uint16_t end) {
    Player *receiver = filling->receiver;
    const Plan *plan = &receiver->plan;
    for (uint16_t slot = first; slot_set_next(&receiver->sight.sees, &slot) && slot < end; slot++) {
        bool is_fine = plan->is_roomy || slot_set_has(&plan->fine, slot);
        if (!offer(filling, slot, is_fine ? POSE_DETAIL_FINE : POSE_DETAIL_COARSE)) {
            receiver->delivery.sweep_cursor = slot;
            return false;
        }
    }
    return true;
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
static bool fill_and_send(Relay *relay, Player *receiver, size_t datagram_size, float elapsed_s) {
    Delivery *delivery = &receiver->delivery;
    size_t credit = (size_t)delivery->credit_bytes;
    size_t count = MIN_OF(credit / (datagram_size + IP_AND_UDP_SIZE), BATCH_DATAGRAMS_MAX);
    if (count == 0) {
        count = 1;
        datagram_size = credit - IP_AND_UDP_SIZE;
    }
    Filling filling = {relay, receiver, batch_begin(relay->batch, datagram_size, count), 0};
    offer_ranked(&filling, elapsed_s, count * datagram_size);
    uint16_t cursor = delivery->sweep_cursor;
    bool is_done = sweep(&filling, cursor, PEERS_MAX) && sweep(&filling, 0, cursor);
    send_batch(&filling);
    return is_done;
}

void delivery_send(Relay *relay, Player *receiver) {
    Delivery *delivery = &receiver->delivery;
    RelayLink link = relay->sink.link(relay->sink.context, receiver->slot);
    float rate = delivery_bytes_per_s(relay, receiver);
    rate /= link.reliable_backlog > RELIABLE_BACKLOG_LARGE ? 2 : 1;

    // Credit beyond a frame's is lost, so a pause is not followed by a burst.
    float elapsed_s = (float)(relay->now_us - delivery->last_us) / US_PER_S;
    float credit_max = rate * FRAME_S + (float)(link.datagram_size_max + IP_AND_UDP_SIZE);
    delivery->credit_bytes = MIN_OF(delivery->credit_bytes + rate * elapsed_s, credit_max);
    delivery->last_us = relay->now_us;

    if (delivery->credit_bytes >= BATCH_SIZE_MIN) {
        if (relay->now_us >= receiver->plan.expires_us) {
            plan_make(relay, receiver, rate * ENTRY_SHARE);
        }
        if (fill_and_send(relay, receiver, link.datagram_size_max, elapsed_s)) {
            slot_set_add(&relay->asleep, receiver->slot);
            return;
        }
    }
    float lacking = MAX_OF(BATCH_SIZE_MIN + 1 - delivery->credit_bytes, 0);
    uint64_t affordable_us = relay->now_us + (uint64_t)(lacking / rate * US_PER_S);
    schedule_by(&relay->batches, receiver->slot,
                MAX_OF(next_batch_us(relay, receiver->slot), affordable_us));
}
