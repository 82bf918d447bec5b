// Durations, counted in bins that are each 1% wider than the last. A zeroed one is empty.
#pragma once

#include "base/common.h"

enum {
    HISTOGRAM_BINS = 1800 // which reach a minute
};

typedef struct {
    uint64_t total;
    uint64_t bins[HISTOGRAM_BINS];
} Histogram;

void histogram_add(Histogram *histogram, uint64_t duration_us);

// The upper edge of the bin that holds this share of the durations; 0 if it is empty.
double histogram_quantile_ms(const Histogram *histogram, double share);
