#include "gatherbot/load/figures.h"

#include "gatherbot/load/state.h"

#include <stdlib.h>

typedef ARRAY(double) Rates;

static int compare_rates(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

// It frees them.
static double take_median(Rates *rates) {
    double median = 0;
    if (rates->count > 0) {
        qsort(rates->items, rates->count, sizeof *rates->items, compare_rates);
        median = (rates->items[(rates->count - 1) / 2] + rates->items[rates->count / 2]) / 2;
    }
    free(rates->items);
    return median;
}

static void add_rate(Rates *rates, double rate_hz) {
    if (rate_hz >= 0) {
        ARRAY_PUSH(rates, rate_hz);
    }
}

Figures figures_of(const Swarm *swarm) {
    uint64_t end_us = MIN_OF(swarm->window_end_us, swarm->now_us);
    uint64_t window_us = end_us - MIN_OF(swarm->window_start_us, end_us);
    uint64_t join_us = MAX_OF(swarm->last_synced_us, swarm->started_us) - swarm->started_us;
    Figures figures = {.seconds = (double)window_us / US_PER_S,
                       .join_seconds = (double)join_us / US_PER_S,
                       .age_p50_ms = histogram_quantile_ms(&swarm->nearest_ages, 0.5),
                       .age_p99_ms = histogram_quantile_ms(&swarm->nearest_ages, 0.99)};
    Rates nearest = {0};
    Rates farthest = {0};
    for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
        const Bot *bot = &swarm->bots[i];
        figures.connected += bot->player_id != 0 && bot->state != BOT_DROPPED;
        if (bot->observer) {
            ObserverFigures seen = observer_figures(swarm, bot->observer, window_us);
            add_rate(&nearest, seen.nearest_hz);
            add_rate(&farthest, seen.farthest_hz);
            figures.sample_expected += seen.expected;
            figures.sample_received += seen.received;
        }
    }
    figures.nearest_hz = take_median(&nearest);
    figures.farthest_hz = take_median(&farthest);
    if (figures.connected > 0 && window_us > 0) {
        figures.bytes_per_client_per_s =
            (double)swarm->totals.bytes_received / figures.connected / figures.seconds;
    }
    return figures;
}
