// What a bot that decodes everything learns of how well it is served. Its subjects are the other
// bots, whose true places and sending times are known in this process.
#pragma once

#include "gatherbot/load/types.h"

typedef struct {
    bool in_range; // at the last review
    bool near;     // and among the nearest
    uint64_t in_range_us;
    uint64_t sent_at_review;
    uint64_t expected; // poses that it sent while in range
    uint64_t received;
} Subject;

typedef struct {
    uint64_t reviewed_us;
    uint64_t near_us; // summed over the nearest
    uint64_t near_received;
    Subject subjects[]; // by the bots' index
} Observer;

// A rate is negative where there was nobody to measure it by.
typedef struct {
    double nearest_hz;
    double farthest_hz;
    uint64_t expected;
    uint64_t received;
} ObserverFigures;

// Release it with free.
Observer *observer_create(uint32_t bot_count);

// Counts the time since the last review, if it was measured, and looks at who is in range now.
void observer_review(const Swarm *swarm, Bot *bot);

// Counts, times and checks a body that has just come out of the library.
void observer_take_body(Swarm *swarm, Bot *bot, const GatherEvent *event);

ObserverFigures observer_figures(const Swarm *swarm, const Observer *observer, uint64_t window_us);
