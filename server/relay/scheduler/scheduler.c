#include "server/relay/scheduler/scheduler.h"

#include "base/memory.h"
#include "base/prefetch.h"

#include <assert.h>
#include <stdlib.h>

#define RECORD_SHARE 0.93f // of a budget; the rest goes on headers, tags and padding
#define STREAM_RATE_MEMORY_S 0.25f

// The least time between a receiver's turns. Nobody can feel it, and in a small room it lets two or
// three entries share the 61 bytes of a datagram's headers.
#define TURN_GAP_MIN_US (5 * US_PER_MS)

enum {
    BURST_DATAGRAMS_MAX = 48,      // what one offloaded send carries with room to spare
    BURST_SIZE_MIN = 600,          // a small budget is saved up to this
    IP_AND_UDP_SIZE = 28,          // budgets count these bytes of each datagram too
    RELIABLE_BACKLOG_LARGE = 4096, // above this, streams take half their budget
    PREFETCH_TURNS = 2
};

// The way to one receiver. Its budget is a token bucket.
typedef struct {
    uint64_t last_turn_us;
    float credit_bytes;
    float stream_bytes_per_s[STREAM_KINDS_MAX]; // of late
    uint64_t bytes_sent;
    uint64_t bursts_sent;
    Budget budget;
} Downlink;

struct Scheduler {
    RelayContext *context;
    const RelayStream *streams;
    size_t stream_count;
    uint64_t bytes_sent;
    uint64_t bursts_sent;
    SlotSet asleep; // receivers who are owed nothing; all others have a timer
    Timers turns;
    Downlink downlinks[SLOT_SET_SIZE];
    uint8_t datagrams[BURST_DATAGRAMS_MAX * DATAGRAM_SIZE_MAX + BURST_SLACK];
};

Scheduler *scheduler_create(RelayContext *context, const RelayStream *streams,
                            size_t stream_count) {
    assert(stream_count <= STREAM_KINDS_MAX);
    Scheduler *scheduler = memory_alloc(1, sizeof *scheduler);
    scheduler->context = context;
    scheduler->streams = streams;
    scheduler->stream_count = stream_count;
    return scheduler;
}

void scheduler_destroy(Scheduler *scheduler) {
    free(scheduler);
}

void scheduler_join(Scheduler *scheduler, uint16_t slot) {
    scheduler->downlinks[slot] = (Downlink){0};
    slot_set_add(&scheduler->asleep, slot);
}

void scheduler_leave(Scheduler *scheduler, uint16_t slot) {
    slot_set_remove(&scheduler->asleep, slot);
    timers_cancel(&scheduler->turns, slot);
}

void scheduler_wake(Scheduler *scheduler, uint16_t slot) {
    if (slot_set_has(&scheduler->asleep, slot)) {
        slot_set_remove(&scheduler->asleep, slot);
        uint64_t soonest_us = scheduler->downlinks[slot].last_turn_us + TURN_GAP_MIN_US;
        uint64_t send_us = context_next_send_us(scheduler->context, slot);
        timers_set(&scheduler->turns, slot, MAX_OF(send_us, soonest_us));
    }
}

void scheduler_wake_all(Scheduler *scheduler, const SlotSet *slots) {
    if (slot_set_is_empty(&scheduler->asleep)) {
        return; // as in a crowd, where `slots` is then not even fetched
    }
    uint16_t sleepers[SLOT_SET_SIZE];
    size_t count = slot_set_list_common(slots, &scheduler->asleep, sleepers);
    for (size_t i = 0; i < count; i++) {
        scheduler_wake(scheduler, sleepers[i]);
    }
}

static void take_report(Scheduler *scheduler, uint16_t slot, PoseReport report) {
    const RelayContext *context = scheduler->context;
    bool has_lost =
        budget_take_report(&scheduler->downlinks[slot].budget, report, context_link(context, slot),
                           context->rules.client_budget_kbit_per_s, context->now_us);
    for (size_t i = 0; has_lost && i < scheduler->stream_count; i++) {
        const RelayStream *stream = &scheduler->streams[i];
        if (stream->kind->datagrams_lost) {
            stream->kind->datagrams_lost(stream->state, slot);
        }
    }
}

bool scheduler_receive(Scheduler *scheduler, uint16_t slot, const Record *record) {
    if (record->type != POSE_RECORD_REPORT && record->type != POSE_RECORD_BUDGET) {
        return false;
    }
    PoseRequest request;
    bool is_whole = pose_request_read(record, &request);
    if (is_whole && record->type == POSE_RECORD_REPORT) {
        take_report(scheduler, slot, request.report);
    } else if (is_whole) {
        scheduler->downlinks[slot].budget.asked_kbit_per_s = request.budget_kbit_per_s;
    }
    return true;
}

void scheduler_note_delay(Scheduler *scheduler, uint16_t slot, DelaySample delay) {
    // While the server is behind, the queue is in its own socket and not on the link.
    if (load_is_behind(&scheduler->context->load)) {
        return;
    }
    budget_take_delay(&scheduler->downlinks[slot].budget, delay,
                      scheduler->context->rules.client_budget_kbit_per_s,
                      scheduler->context->now_us);
}

static float allowed_bytes_per_s(const Scheduler *scheduler, const Downlink *downlink) {
    const RelayContext *context = scheduler->context;
    return load_scale(&context->load, budget_bytes_per_s(&downlink->budget,
                                                         context->rules.client_budget_kbit_per_s));
}

// As many whole datagrams as the credit pays for, or else a short one.
static Burst begin_burst(Scheduler *scheduler, size_t credit, size_t datagram_size) {
    size_t count = MIN_OF(credit / (datagram_size + IP_AND_UDP_SIZE), BURST_DATAGRAMS_MAX);
    size_t size = count > 0 ? datagram_size : credit - IP_AND_UDP_SIZE;
    assert(size > SEAL_OVERHEAD && size <= DATAGRAM_SIZE_MAX);
    return (Burst){.start = scheduler->datagrams,
                   .at = scheduler->datagrams + SEAL_HEADER_SIZE,
                   .room_end = scheduler->datagrams + size - CIPHER_TAG_SIZE,
                   .datagram_size = size,
                   .datagrams_left = MAX_OF(count, 1) - 1};
}

// Returns whether every stream added all that it had.
static bool fill_burst(Scheduler *scheduler, StreamTurn turn, Burst *burst) {
    float *rates = scheduler->downlinks[turn.slot].stream_bytes_per_s;
    float elapsed_s = (float)turn.elapsed_us / US_PER_S;
    bool is_done = true;
    for (size_t i = 0; i < scheduler->stream_count; i++) {
        const RelayStream *stream = &scheduler->streams[i];
        uint8_t *before = burst->at;
        burst->share_end = before + (size_t)((float)burst_room(burst) * stream->kind->share_max);
        is_done &= stream->kind->fill(stream->state, &turn, burst);
        // A moving average in which each turn weighs as much as the time that it covers.
        rates[i] = (rates[i] * STREAM_RATE_MEMORY_S + (float)(burst->at - before)) /
                   (STREAM_RATE_MEMORY_S + elapsed_s);
        turn.bytes_per_s -= MIN_OF(rates[i], turn.bytes_per_s * stream->kind->share_max);
    }
    return is_done;
}

static void send_burst(Scheduler *scheduler, uint16_t slot, const Burst *burst) {
    if (burst->at == burst->start + SEAL_HEADER_SIZE) {
        return;
    }
    RelayContext *context = scheduler->context;
    size_t size = (size_t)(burst->at - burst->start) + CIPHER_TAG_SIZE;
    context->callbacks.send_datagrams(context->callbacks.context, slot, burst->start, size);

    Downlink *downlink = &scheduler->downlinks[slot];
    size_t datagrams = (size + burst->datagram_size - 1) / burst->datagram_size;
    size_t cost = size + datagrams * IP_AND_UDP_SIZE;
    downlink->credit_bytes -= (float)cost;
    budget_count_sent(&downlink->budget, cost, datagrams);
    load_count_bytes(&context->load, cost, context->rules.total_budget_kbit_per_s, context->now_us);
    downlink->bursts_sent++;
    downlink->bytes_sent += size;
    scheduler->bursts_sent++;
    scheduler->bytes_sent += size;
}

static void prefetch_turn(const Scheduler *scheduler, uint16_t slot, int turns_ahead) {
    if (turns_ahead == PREFETCH_TURNS) {
        prefetch_bytes(&scheduler->downlinks[slot], sizeof(Downlink));
        scheduler->context->callbacks.prefetch(scheduler->context->callbacks.context, slot);
    }
    for (size_t i = 0; i < scheduler->stream_count; i++) {
        const RelayStream *stream = &scheduler->streams[i];
        if (stream->kind->prefetch) {
            stream->kind->prefetch(stream->state, slot, turns_ahead);
        }
    }
}

// `next` is the turn after this one, or NULL.
static void take_turn(Scheduler *scheduler, Timer due, const Timer *next) {
    const RelayContext *context = scheduler->context;
    uint16_t slot = due.slot;
    uint64_t late_us = context->now_us - due.due_us;
    Downlink *downlink = &scheduler->downlinks[slot];
    RelayLink link = context_link(context, slot);
    float rate = allowed_bytes_per_s(scheduler, downlink);
    rate /= link.reliable_backlog > RELIABLE_BACKLOG_LARGE ? 2 : 1;

    // Credit beyond a frame's is lost, so a pause is not followed by a flood. But a server that is
    // short of time saves most by sending the same in fewer bursts.
    uint64_t elapsed_us = context->now_us - downlink->last_turn_us;
    float earned = rate * (float)elapsed_us / US_PER_S;
    float span_s = (float)(FRAME_US + load_stretch_us(&context->load, late_us)) / US_PER_S;
    float credit_max = rate * span_s + (float)(link.datagram_size_max + IP_AND_UDP_SIZE);
    downlink->credit_bytes = MIN_OF(downlink->credit_bytes + earned, credit_max);
    downlink->last_turn_us = context->now_us;

    if (downlink->credit_bytes >= BURST_SIZE_MIN) {
        Burst burst =
            begin_burst(scheduler, (size_t)downlink->credit_bytes, link.datagram_size_max);
        StreamTurn turn = {slot, elapsed_us, rate * RECORD_SHARE};
        bool is_done = fill_burst(scheduler, turn, &burst);
        if (next) {
            prefetch_turn(scheduler, next->slot, 1);
        }
        send_burst(scheduler, slot, &burst);
        if (is_done) {
            slot_set_add(&scheduler->asleep, slot);
            return;
        }
    }
    float lacking = MAX_OF(BURST_SIZE_MIN + 1 - downlink->credit_bytes, 0);
    uint64_t wait_us = MAX_OF((uint64_t)(lacking / rate * US_PER_S), TURN_GAP_MIN_US);
    timers_set(&scheduler->turns, slot,
               MAX_OF(context_next_send_us(context, slot), context->now_us + wait_us));
}

// In a crowd each receiver's state has left the cache since its last turn. So that state is fetched
// two turns ahead, and what it points to while the burst before is encrypted. The processor
// drops hints that come too many at once.
void scheduler_send_due(Scheduler *scheduler) {
    Load *load = &scheduler->context->load;
    uint64_t now_us = scheduler->context->now_us;
    Timer due[SLICE_BURSTS];
    size_t count = 0;
    while (count < SLICE_BURSTS && load_ready_us(load) <= now_us &&
           timers_take(&scheduler->turns, now_us, &due[count])) {
        if (count < PREFETCH_TURNS) {
            prefetch_turn(scheduler, due[count].slot, PREFETCH_TURNS);
        }
        count++;
    }
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_TURNS < count) {
            prefetch_turn(scheduler, due[i + PREFETCH_TURNS].slot, PREFETCH_TURNS);
        }
        if (load_ready_us(load) <= now_us) {
            load_count_burst(load, now_us - due[i].due_us);
            take_turn(scheduler, due[i], i + 1 < count ? &due[i + 1] : NULL);
        } else {
            timers_set(&scheduler->turns, due[i].slot, due[i].due_us);
        }
    }
}

uint64_t scheduler_next_us(const Scheduler *scheduler) {
    return MAX_OF(timers_next_us(&scheduler->turns), load_ready_us(&scheduler->context->load));
}

void scheduler_read_totals(const Scheduler *scheduler, RelayCounters *counters) {
    counters->bytes_sent = scheduler->bytes_sent;
    counters->batches_sent = scheduler->bursts_sent;
}

void scheduler_read_status(const Scheduler *scheduler, uint16_t slot, RelayPlayerStatus *status) {
    const Downlink *downlink = &scheduler->downlinks[slot];
    status->counters.bytes_sent = downlink->bytes_sent;
    status->counters.batches_sent = downlink->bursts_sent;
    status->budget_kbit_per_s =
        (uint32_t)(allowed_bytes_per_s(scheduler, downlink) / BYTES_PER_S_PER_KBIT);
    status->loss = downlink->budget.loss;
}
