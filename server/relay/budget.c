#include "server/relay/budget.h"

#include "server/relay/limits.h"

#include <math.h>

#define MEMORY 0.8f               // what each report leaves of the sums before it
#define DELAY_SAMPLE_MIN 4        // in one report
#define BASE_DELAY_DRIFT_S 0.001f // with each report, since a route can get longer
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
static void note_loss(Budget *budget, int32_t expected, int32_t opened) {
    budget->datagrams_expected = budget->datagrams_expected * MEMORY + (float)expected;
    budget->datagrams_lost = budget->datagrams_lost * MEMORY + (float)expected - (float)opened;
    float loss = budget->datagrams_lost / fmaxf(budget->datagrams_expected, 1);
    budget->loss = fminf(fmaxf(loss, 0), 1);
}

// The fewer the datagrams, the more of them chance alone can take.
static bool is_lossy(const Budget *budget) {
    float count = budget->datagrams_expected;
    return budget->datagrams_lost > BUDGET_LOSS_MAX * count + 0.7f * sqrtf(count) + 1;
}

// Returns how long datagrams wait in a queue on the way, once two reports have shown one. By
// Little's law, the delay is the number under way over the rate at which they arrive.
static float note_delay(Budget *budget, int32_t under_way, int32_t expected, float elapsed_s) {
    float queue_s = 0;
    if (expected >= DELAY_SAMPLE_MIN) {
        float delay_s = fmaxf((float)under_way, 0) * elapsed_s / (float)expected;
        budget->base_delay_s = fminf(budget->base_delay_s + BASE_DELAY_DRIFT_S, delay_s);
        queue_s = delay_s - budget->base_delay_s;
    }
    budget->queued_reports = queue_s > BUDGET_QUEUE_MAX_S ? budget->queued_reports + 1 : 0;
    return budget->queued_reports >= 2 ? queue_s : 0;
}

// To below what arrives, and the further the longer the queue that must drain.
static void cut(Budget *budget, float rate, float opened_per_s, float queue_s) {
    float datagram_size = budget->bytes_sent / fmaxf(budget->datagrams_sent, 1);
    budget->capacity_bytes_per_s = opened_per_s * datagram_size;
    float share = fmaxf(0.9f - queue_s / 2, 0.5f);
    budget->adapted_bytes_per_s = fmaxf(fminf(budget->capacity_bytes_per_s * share, rate),
                                        BUDGET_MIN_KBIT_PER_S * BYTES_PER_S_PER_KBIT);
}

// Gently around the rate at which the link was last full, and briskly elsewhere.
static void grow(Budget *budget, float rate) {
    if (budget->adapted_bytes_per_s == 0 || budget->adapted_bytes_per_s > rate) {
        budget->adapted_bytes_per_s = 0; // another limit is lower
        return;
    }
    float fullness = budget->adapted_bytes_per_s / budget->capacity_bytes_per_s;
    budget->adapted_bytes_per_s *= fullness > 0.8f && fullness < 1.25f ? 1.015f : 1.1f;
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
        budget->datagrams_expected = budget->datagrams_lost = 0;
        return expected > opened;
    }

    note_loss(budget, expected, opened);
    int32_t under_way = (int32_t)((uint32_t)link.datagrams_sent - report.expected);
    float queue_s = note_delay(budget, under_way, expected, elapsed_s);
    float rate = budget_bytes_per_s(budget, allowed_kbit_per_s);
    if (queue_s > 0 || is_lossy(budget)) {
        cut(budget, rate, (float)opened / elapsed_s, queue_s);
        budget->cut_at = (uint32_t)link.datagrams_sent;
    } else if (budget->queued_reports == 0) {
        grow(budget, rate);
    }
    budget->bytes_sent *= MEMORY;
    budget->datagrams_sent *= MEMORY;
    return expected > opened;
}
