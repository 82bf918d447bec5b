#include "server/relay/scheduler/budget.h"

#include <math.h>

#define BUDGET_LOSS_MAX 0.06f // less than this is taken for a noisy link, not a full one
#define BUDGET_QUEUE_MAX_S 0.1f

#define MEMORY 0.8f        // what each report leaves of the sums before it
#define DELAY_SAMPLE_MIN 8 // datagrams
#define JITTER_WEIGHT 0.1f
#define BASE_DELAY_DRIFT 0.02f // towards the delay, with each report: a route can get longer
#define REPORT_GAP_MIN_US (POSE_REPORT_INTERVAL_MS * US_PER_MS / 2)

float budget_bytes_per_s(const Budget *budget, uint32_t allowed_kbit_per_s) {
    float rate = (float)allowed_kbit_per_s * BYTES_PER_S_PER_KBIT;
    if (budget->asked_kbit_per_s > 0) {
        rate = MIN_OF(rate, (float)budget->asked_kbit_per_s * BYTES_PER_S_PER_KBIT);
    }
    if (budget->adapted_bytes_per_s > 0) {
        rate = MIN_OF(rate, budget->adapted_bytes_per_s);
    }
    return MAX_OF(rate, BUDGET_MIN_KBIT_PER_S * BYTES_PER_S_PER_KBIT);
}

void budget_count_sent(Budget *budget, size_t bytes, size_t datagrams) {
    budget->bytes_sent += (float)bytes;
    budget->datagrams_sent += (float)datagrams;
}

// A datagram that is merely late counts as lost in one report and is taken back in the next.
static void note_loss(Budget *budget, int32_t expected, int32_t opened, float elapsed_s) {
    budget->span_s = budget->span_s * MEMORY + elapsed_s;
    budget->datagrams_expected = budget->datagrams_expected * MEMORY + (float)expected;
    budget->datagrams_lost = budget->datagrams_lost * MEMORY + (float)expected - (float)opened;
    float loss = budget->datagrams_lost / fmaxf(budget->datagrams_expected, 1);
    budget->loss = fminf(fmaxf(loss, 0), 1);
}

// The fewer the datagrams, the more of them chance alone can take. Loss behind a queue, though, is
// a full buffer.
static bool is_lossy(const Budget *budget) {
    float count = budget->datagrams_expected;
    bool has_queue = budget->queue_s > BUDGET_QUEUE_MAX_S / 2 + 3 * budget->jitter_s;
    return budget->datagrams_lost >
           (has_queue ? 0 : BUDGET_LOSS_MAX * count) + 0.7f * sqrtf(count) + 1;
}

// By Little's law, the delay is the number of datagrams under way over the rate at which they
// arrive. Returns whether they wait in a queue that is long and growing. Delay that holds steady or
// varies at random is not of our making, and sending less would not cure it.
static bool note_delay(Budget *budget, int32_t under_way) {
    float last_queue_s = budget->queue_s;
    budget->queue_s = 0;
    if (budget->datagrams_expected >= DELAY_SAMPLE_MIN) {
        float delay_s = fmaxf((float)under_way, 0) * budget->span_s / budget->datagrams_expected;
        budget->base_delay_s += (delay_s - budget->base_delay_s) * BASE_DELAY_DRIFT;
        budget->base_delay_s = fminf(budget->base_delay_s, delay_s);
        budget->queue_s = delay_s - budget->base_delay_s;
    }
    budget->rises = budget->queue_s > last_queue_s ? budget->rises + 1 : 0;
    float fall_s = fmaxf(last_queue_s - budget->queue_s, 0);
    budget->jitter_s += (fall_s - budget->jitter_s) * JITTER_WEIGHT;
    return budget->rises >= 2 && last_queue_s > BUDGET_QUEUE_MAX_S + 3 * budget->jitter_s;
}

// To below what arrives, and the further the longer the queue that must drain.
static void cut(Budget *budget, float rate) {
    float opened_per_s = (budget->datagrams_expected - budget->datagrams_lost) / budget->span_s;
    float datagram_size = budget->bytes_sent / fmaxf(budget->datagrams_sent, 1);
    budget->capacity_bytes_per_s = opened_per_s * datagram_size;
    float share = fmaxf(0.9f - budget->queue_s / 2, 0.5f);
    budget->adapted_bytes_per_s = fmaxf(fminf(budget->capacity_bytes_per_s * share, rate),
                                        BUDGET_MIN_KBIT_PER_S * BYTES_PER_S_PER_KBIT);
}

// Gently around the rate at which the link was last full, and briskly well below it, or
// well above it with nothing lost.
static void grow(Budget *budget, float rate) {
    if (budget->adapted_bytes_per_s == 0 || budget->adapted_bytes_per_s > rate) {
        budget->adapted_bytes_per_s = 0; // another limit is lower
        return;
    }
    float fullness = budget->adapted_bytes_per_s / budget->capacity_bytes_per_s;
    bool has_room = fullness < 0.8f || (fullness > 1.4f && budget->datagrams_lost < 0.5f);
    budget->adapted_bytes_per_s *= has_room ? 1.1f : 1.02f;
}

bool budget_take_report(Budget *budget, PoseReport report, RelayLink link,
                        uint32_t allowed_kbit_per_s, uint64_t now_us) {
    if (budget->report_us == 0) {
        budget->report = report;
        budget->report_us = now_us;
        budget->base_delay_s = (float)link.round_trip_ms / 1000.0f;
        return report.expected != report.opened;
    }
    int32_t expected = (int32_t)(report.expected - budget->report.expected);
    int32_t opened = (int32_t)(report.opened - budget->report.opened);
    if (expected <= 0 || opened <= 0 || now_us - budget->report_us < REPORT_GAP_MIN_US) {
        return false; // out of order, or too soon to give a rate
    }
    float elapsed_s = (float)(now_us - budget->report_us) / US_PER_S;
    // Until it covers only what was sent since a cut, a report shows the trouble already met.
    bool predates_cut =
        budget->adapted_bytes_per_s > 0 && (int32_t)(budget->report.expected - budget->cut_at) < 0;
    budget->report = report;
    budget->report_us = now_us;
    if (predates_cut) {
        budget->span_s = budget->datagrams_expected = budget->datagrams_lost = 0;
        return expected > opened;
    }

    note_loss(budget, expected, opened, elapsed_s);
    int32_t under_way = (int32_t)((uint32_t)link.datagrams_sent - report.expected);
    bool is_queueing = note_delay(budget, under_way);
    float rate = budget_bytes_per_s(budget, allowed_kbit_per_s);
    if (is_queueing || is_lossy(budget)) {
        cut(budget, rate);
        budget->cut_at = (uint32_t)link.datagrams_sent;
    } else if (budget->queue_s <= BUDGET_QUEUE_MAX_S) {
        grow(budget, rate);
    }
    budget->bytes_sent *= MEMORY;
    budget->datagrams_sent *= MEMORY;
    return expected > opened;
}
