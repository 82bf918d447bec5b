// The times of a stream's last few samples, and how far behind them to play it.
//
// To interpolate, a sample must be here before the one ahead of it is played. So each arrival shows
// what delay would just have done: the age of the sample before it. That one figure holds the
// sender's rate, the path's delay and its jitter. Times are milliseconds on the server's clock.
#pragma once

#include "base/common.h"
#include "libgather/core/client_limits.h"

// A zeroed one is empty.
typedef struct {
    double times_ms[TIMELINE_SAMPLES];
    uint32_t added;      // a sample's place is its number modulo TIMELINE_SAMPLES
    double arrived_ms;   // of the newest
    double played_ms;    // when the delay was last moved
    double interval_ms;  // between samples, smoothed; 0 until there are two
    double need_ms;      // the delay that would just do, smoothed
    double jitter_ms;    // its mean deviation
    double delay_ms;     // in use; it follows the two above slowly, so that motion never jumps
    double delay_min_ms; // its owner may ask for more than it needs, to keep in step with a voice
} Timeline;

// Between two places. A fraction over 1 is past the newest sample.
typedef struct {
    uint32_t from;
    uint32_t to;
    double fraction;
    double span_ms; // 0 where there is nothing to blend
} TimelineCursor;

// Returns the place of the new sample. One that is not the latest replaces all the others.
uint32_t timeline_add(Timeline *timeline, double now_ms, double time_ms);

// The newest sample still held at this time. It teaches nothing about the delay.
void timeline_hold(Timeline *timeline, double now_ms, double time_ms);

// The place of the newest sample of a timeline that is not empty.
uint32_t timeline_newest(const Timeline *timeline);

// What to show now, of a timeline that is not empty.
TimelineCursor timeline_play(Timeline *timeline, double now_ms, double extrapolation_max_ms);
