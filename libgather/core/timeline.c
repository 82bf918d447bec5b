#include "libgather/core/timeline.h"

#include <assert.h>
#include <math.h>

#define SMOOTHING 0.125
#define JITTER_MARGIN 2.5
#define SPEED_CHANGE_MAX 0.25 // how much faster or slower than life it plays, to change the delay

static double clamp(double value, double limit) {
    return MAX_OF(-limit, MIN_OF(value, limit));
}

uint32_t timeline_newest(const Timeline *timeline) {
    return (timeline->added - 1) % TIMELINE_SAMPLES;
}

static void learn(Timeline *timeline, double interval_ms, double need_ms) {
    if (timeline->interval_ms == 0) {
        timeline->interval_ms = interval_ms;
        timeline->delay_ms = timeline->need_ms = need_ms;
        return;
    }
    timeline->interval_ms += (interval_ms - timeline->interval_ms) * SMOOTHING;
    timeline->jitter_ms += (fabs(need_ms - timeline->need_ms) - timeline->jitter_ms) * SMOOTHING;
    timeline->need_ms += (need_ms - timeline->need_ms) * SMOOTHING;
}

uint32_t timeline_add(Timeline *timeline, double now_ms, double time_ms) {
    double newest_ms = timeline->times_ms[timeline_newest(timeline)];
    if (timeline->added > 0 && time_ms > newest_ms) {
        learn(timeline, time_ms - newest_ms, clamp(now_ms - newest_ms, DELAY_MAX_MS));
    } else {
        *timeline = (Timeline){.played_ms = now_ms};
    }
    timeline->arrived_ms = now_ms;
    timeline->added++;
    timeline->times_ms[timeline_newest(timeline)] = time_ms;
    return timeline_newest(timeline);
}

void timeline_hold(Timeline *timeline, double now_ms, double time_ms) {
    double *newest_ms = &timeline->times_ms[timeline_newest(timeline)];
    *newest_ms = MAX_OF(*newest_ms, time_ms);
    timeline->arrived_ms = now_ms;
}

static void follow_need(Timeline *timeline, double now_ms) {
    double wanted_ms =
        MIN_OF(timeline->need_ms + JITTER_MARGIN * timeline->jitter_ms, DELAY_MAX_MS);
    wanted_ms = MAX_OF(wanted_ms, timeline->delay_min_ms);
    double step_max_ms = MAX_OF(now_ms - timeline->played_ms, 0) * SPEED_CHANGE_MAX;
    timeline->delay_ms += clamp(wanted_ms - timeline->delay_ms, step_max_ms);
    timeline->played_ms = now_ms;
}

TimelineCursor timeline_play(Timeline *timeline, double now_ms, double extrapolation_max_ms) {
    assert(timeline->added > 0);
    follow_need(timeline, now_ms);
    const double *times_ms = timeline->times_ms;
    uint32_t to = timeline_newest(timeline);
    double shown_ms = MIN_OF(now_ms - timeline->delay_ms, times_ms[to] + extrapolation_max_ms);
    for (uint32_t older = MIN_OF(timeline->added, TIMELINE_SAMPLES) - 1; older > 0; older--) {
        uint32_t from = (to + TIMELINE_SAMPLES - 1) % TIMELINE_SAMPLES;
        if (times_ms[from] <= shown_ms) {
            // Two samples close together say little about speed, so go at most as far again.
            double span_ms = times_ms[to] - times_ms[from];
            double fraction = (shown_ms - times_ms[from]) / span_ms;
            return (TimelineCursor){from, to, MIN_OF(fraction, 2), span_ms};
        }
        to = from;
    }
    return (TimelineCursor){.from = to, .to = to};
}
