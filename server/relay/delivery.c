#include "server/relay/delivery.h"

#include "base/prefetch.h"
#include "server/relay/plan.h"
#include "server/relay/selection.h"

#define FRAME_S ((float)FRAME_US / US_PER_S)
#define PREFETCH_AHEAD 2
#define ENTRY_SHARE 0.93f // of a budget; the rest goes on headers, tags and padding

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

static void count_batch(RelayCounters *counters, size_t size, uint32_t poses) {
    counters->batches_sent++;
    counters->bytes_sent += size;
    counters->poses_delivered += poses;
}

static void send_batch(Relay *relay, Player *receiver, const Selection *selection) {
    size_t size = batch_size(&selection->batch);
    if (size == 0) {
        return;
    }
    relay->sink.send_datagrams(relay->sink.context, receiver->slot, selection->batch.start, size);

    size_t datagrams = (size + selection->batch.datagram_size - 1) / selection->batch.datagram_size;
    size_t cost = size + datagrams * IP_AND_UDP_SIZE;
    receiver->delivery.credit_bytes -= (float)cost;
    budget_count_sent(&receiver->budget, cost, datagrams);
    load_count_bytes(&relay->load, cost, relay->rules.total_budget_kbit_per_s, relay->now_us);
    count_batch(&relay->counters, size, selection->poses);
    count_batch(&receiver->counters, size, selection->poses);
}

// As many whole datagrams as the credit pays for, or else a short one.
static EntryBatch affordable_batch(Relay *relay, size_t credit, size_t datagram_size) {
    size_t count = MIN_OF(credit / (datagram_size + IP_AND_UDP_SIZE), BATCH_DATAGRAMS_MAX);
    return count > 0 ? batch_begin(relay->batch, datagram_size, count)
                     : batch_begin(relay->batch, credit - IP_AND_UDP_SIZE, 1);
}

static void serve(Relay *relay, Player *receiver) {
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
        Selection selection = {
            .relay = relay,
            .receiver = receiver,
            .batch =
                affordable_batch(relay, (size_t)delivery->credit_bytes, link.datagram_size_max),
        };
        bool is_done = selection_fill(&selection, elapsed_us);
        send_batch(relay, receiver, &selection);
        if (is_done) {
            slot_set_add(&relay->asleep, receiver->slot);
            return;
        }
    }
    float lacking = MAX_OF(BATCH_SIZE_MIN + 1 - delivery->credit_bytes, 0);
    uint64_t wait_us = MAX_OF((uint64_t)(lacking / rate * US_PER_S), BEHIND_WAIT_MIN_US);
    schedule_by(&relay->batches, receiver->slot,
                MAX_OF(next_batch_us(relay, receiver->slot), relay->now_us + wait_us));
}

static void prefetch_receiver(const Relay *relay, uint16_t slot) {
    const Player *receiver = relay->players[slot];
    prefetch_bytes(&receiver->counters,
                   offsetof(Player, plan.is_ranked.words) - offsetof(Player, counters));
    __builtin_prefetch(&receiver->sight.sees);
    relay->sink.prefetch(relay->sink.context, slot);
}

// A receiver's state is fetched two batches ahead, and what that state points to one ahead.
void delivery_send_due(Relay *relay) {
    Appointment due[SLICE_BATCHES];
    size_t count = 0;
    while (count < SLICE_BATCHES && load_ready_us(&relay->load) <= relay->now_us &&
           schedule_take(&relay->batches, relay->now_us, &due[count])) {
        if (count < PREFETCH_AHEAD) {
            prefetch_receiver(relay, due[count].slot);
        }
        count++;
    }
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count) {
            prefetch_receiver(relay, due[i + PREFETCH_AHEAD].slot);
        }
        if (i + 1 < count) {
            selection_prefetch(relay, relay->players[due[i + 1].slot]);
        }
        if (load_ready_us(&relay->load) <= relay->now_us) {
            load_count_batch(&relay->load, relay->now_us - due[i].due_us);
            serve(relay, relay->players[due[i].slot]);
        } else {
            schedule_by(&relay->batches, due[i].slot, due[i].due_us);
        }
    }
}
