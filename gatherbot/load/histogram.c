#include "gatherbot/load/histogram.h"

#include <math.h>

#define GROWTH 1.01

void histogram_add(Histogram *histogram, uint64_t duration_us) {
    double bin = ceil(log((double)MAX_OF(duration_us, 1)) / log(GROWTH));
    histogram->bins[(size_t)MIN_OF(bin, HISTOGRAM_BINS - 1)]++;
    histogram->total++;
}

double histogram_quantile_ms(const Histogram *histogram, double share) {
    uint64_t below = 0;
    for (int bin = 0; bin < HISTOGRAM_BINS && histogram->total > 0; bin++) {
        below += histogram->bins[bin];
        if ((double)below >= share * (double)histogram->total) {
            return pow(GROWTH, bin) / US_PER_MS;
        }
    }
    return 0;
}
