#include "server/relay/scheduler/budget.h"

#include <math.h>

#define BUDGET_LOSS_MAX 0.06f // less than this is taken for a noisy link, not a full one
#define QUEUE_MAX_MS 6.0f     // beyond jitter

#define MEMORY 0.8f // what each report leaves of the sums before it
#define WINDOW_MIN_US (100 * US_PER_MS)
#define WINDOW_SAMPLES_MIN 3
#define JITTER_MEMORY 0.995f   // with each sample
#define BASE_DELAY_DRIFT 0.02f // towards a slightly longer delay, with each window
#define VAIN_CUTS_MAX 3        // after which the delay is taken for a longer route
#define DRAIN_MIN 0.03f        // seconds a second, by which a queue must shrink
#define HOLD_US (4 * US_PER_S) // just below the link's rate, after a cut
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
    budget->window.bytes_sent += (float)bytes;
}

// A datagram that is merely late counts as lost in one report and is taken back in the next.
static void note_loss(Budget *budget, int32_t expected, int32_t opened, float elapsed_s) {
    budget->span_s = budget->span_s * MEMORY + elapsed_s;
    budget->datagrams_expected = budget->datagrams_expected * MEMORY + (float)expected;
    budget->datagrams_lost = budget->datagrams_lost * MEMORY + (float)expected - (float)opened;
    float loss = budget->datagrams_lost / fmaxf(budget->datagrams_expected, 1);
    budget->loss = fminf(fmaxf(loss, 0), 1);
}

static float queue_max_ms(const Budget *budget) {
    return QUEUE_MAX_MS + budget->jitter_ms;
}

// The fewer the datagrams, the more of them chance alone can take. Loss behind a queue, though, is
// a full buffer.
static bool is_lossy(const Budget *budget) {
    float count = budget->datagrams_expected;
    bool has_queue = budget->queue_ms[0] > queue_max_ms(budget);
    return budget->datagrams_lost >
           (has_queue ? 0 : BUDGET_LOSS_MAX * count) + 0.7f * sqrtf(count) + 1;
}

// To below what the link carries, and the further the longer the queue that must drain.
static void cut(Budget *budget, float capacity, float rate, uint64_t now_us) {
    float share = fmaxf(0.92f - budget->queue_ms[0] / 1000, 0.5f);
    budget->capacity_bytes_per_s = capacity;
    budget->adapted_bytes_per_s =
        fmaxf(fminf(capacity * share, rate), BUDGET_MIN_KBIT_PER_S * BYTES_PER_S_PER_KBIT);
    budget->cut_us = now_us;
}

// Slowly around the rate at which the link was last full, since each step past it makes a queue.
// Briskly well below it, or well above it with nothing lost.
static void grow(Budget *budget, float rate, uint64_t now_us) {
    if (budget->adapted_bytes_per_s == 0 || budget->adapted_bytes_per_s > rate) {
        budget->adapted_bytes_per_s = 0; // another limit is lower
        return;
    }
    float fullness = budget->adapted_bytes_per_s / budget->capacity_bytes_per_s;
    bool has_room = fullness < 0.8f || (fullness > 1.3f && budget->datagrams_lost < 0.5f);
    bool is_close = fullness > 0.9f && fullness < 1.1f;
    if (fullness < 0.93f || now_us - budget->cut_us >= HOLD_US) {
        budget->adapted_bytes_per_s *= has_room ? 1.1f : is_close ? 1.007f : 1.025f;
    }
}

// A queue that grows by a tenth of a second each second is being sent a tenth too much. Delay that
// no cut shortens is not of our making.
static void end_window(Budget *budget, float rate, uint64_t now_us) {
    float window_s = (float)(now_us - budget->window.start_us) / US_PER_S;
    float span_s = window_s + budget->last_window_s;
    float queue_ms = fmaxf(budget->window.least_ms - budget->base_delay_ms, 0);
    float growth = (queue_ms - budget->queue_ms[1]) / 1000 / span_s;
    float most_ms = queue_max_ms(budget);
    bool is_confirmed = budget->queue_ms[0] > most_ms / 2 || queue_ms > 3 * most_ms;
    bool is_growing = queue_ms > most_ms && queue_ms > budget->queue_ms[0] && is_confirmed;
    bool is_standing = fminf(queue_ms, budget->queue_ms[0]) > 2 * most_ms && growth > -DRAIN_MIN;
    budget->queue_ms[1] = budget->queue_ms[0];
    budget->queue_ms[0] = queue_ms;
    if (queue_ms <= 2 * most_ms) {
        budget->base_delay_ms += queue_ms * BASE_DELAY_DRIFT;
        budget->vain_cuts = 0;
    }
    // Until both windows were sent after the last cut, they show the trouble already met.
    float since_cut_s = (float)(now_us - budget->cut_us) / US_PER_S;
    if ((is_growing || is_standing) && since_cut_s > span_s + budget->window.least_ms / 1000) {
        if (growth < DRAIN_MIN && ++budget->vain_cuts > VAIN_CUTS_MAX) {
            budget->base_delay_ms += queue_ms;
            budget->queue_ms[0] = budget->queue_ms[1] = 0;
        } else {
            float sent_per_s = (budget->window.bytes_sent + budget->last_window_bytes) / span_s;
            cut(budget, sent_per_s * (1 - fminf(fmaxf(growth, 0), 0.5f)), rate, now_us);
        }
    }
    budget->last_window_bytes = budget->window.bytes_sent;
    budget->last_window_s = window_s;
    budget->window = (DelayWindow){.start_us = now_us};
}

void budget_take_delay(Budget *budget, DelaySample delay, uint32_t allowed_kbit_per_s,
                       uint64_t now_us) {
    DelayWindow *window = &budget->window;
    float most_ms = (float)delay.at_most_ms;
    if (window->start_us == 0) {
        *window = (DelayWindow){.start_us = now_us};
        budget->base_delay_ms = most_ms;
    }
    budget->base_delay_ms = fminf(budget->base_delay_ms, most_ms);
    budget->jitter_ms = fmaxf(budget->jitter_ms * JITTER_MEMORY, budget->last_delay_ms - most_ms);
    budget->last_delay_ms = (float)delay.at_least_ms;
    float least_ms = (float)delay.at_least_ms;
    window->least_ms = window->samples++ == 0 ? least_ms : fminf(window->least_ms, least_ms);
    if (window->samples >= WINDOW_SAMPLES_MIN && now_us - window->start_us >= WINDOW_MIN_US) {
        end_window(budget, budget_bytes_per_s(budget, allowed_kbit_per_s), now_us);
    }
}

bool budget_take_report(Budget *budget, PoseReport report, RelayLink link,
                        uint32_t allowed_kbit_per_s, uint64_t now_us) {
    if (budget->report_us == 0) {
        budget->report = report;
        budget->report_us = now_us;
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
    float rate = budget_bytes_per_s(budget, allowed_kbit_per_s);
    if (is_lossy(budget)) {
        float opened_per_s = (budget->datagrams_expected - budget->datagrams_lost) / budget->span_s;
        cut(budget, opened_per_s * budget->bytes_sent / fmaxf(budget->datagrams_sent, 1), rate,
            now_us);
        budget->cut_at = (uint32_t)link.datagrams_sent;
    } else if (budget->queue_ms[0] <= queue_max_ms(budget)) {
        grow(budget, rate, now_us);
    }
    budget->bytes_sent *= MEMORY;
    budget->datagrams_sent *= MEMORY;
    return expected > opened;
}
