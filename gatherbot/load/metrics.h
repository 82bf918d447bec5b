// Measures how well the bots are served. A sample of them, the observers, decode everything; their
// subjects are the other bots, whose true places and sending times are known in this process.
// docs/bots.md defines the metrics.
#pragma once

#include "gatherbot/load/swarm.h"

#define REVIEW_US 250000 // how often an observer looks at who is in range

void histogram_add(Histogram *histogram, uint64_t micros);

// The upper edge of the bin that holds this share of the values, in milliseconds or millimetres; 0
// if it is empty.
double histogram_quantile(const Histogram *histogram, double share);

// A rate is negative where there was nobody to measure it by.
typedef struct {
    double nearest_hz;
    double farthest_hz;
    uint64_t expected;
    uint64_t received;
} ObserverMetrics;

// Release it with free.
Observer *observer_create(uint32_t bot_count);

// Counts the time since the last review, if it was measured, and looks at who is in range now.
void observer_review(const Swarm *swarm, Bot *bot);

// Counts, times and checks a body that has just come out of the library.
void observer_take_body(Swarm *swarm, Bot *bot, const GatherEvent *event);

// Has the library show a few bodies, as of the poll that began at `polled_us`, and compares each
// with the truth at the moment that it shows.
void observer_show_bodies(Swarm *swarm, Bot *bot, uint64_t polled_us);

// Where a band of distances ends. The last has no end.
double error_band_end_m(unsigned band);

ObserverMetrics observer_metrics(const Swarm *swarm, const Observer *observer, uint64_t window_us);

typedef struct {
    uint32_t connected;
    double seconds;
    double join_seconds;
    double nearest_hz;
    double farthest_hz;
    double age_p50_ms;
    double age_p99_ms;
    double bytes_per_client_per_s;
    uint64_t sample_expected;
    uint64_t sample_received;
} Metrics;

Metrics metrics_of(const Swarm *swarm);
