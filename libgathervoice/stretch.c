#include "libgathervoice/stretch.h"

#include <math.h>
#include <string.h>

#define LIKENESS_MIN 0.9f
#define QUIET_POWER 1e-5f // 50 dB below full scale

enum {
    SEARCH_STRIDE = 4 // pitch lies far below a quarter of the rate
};

// The normalized correlation of the first `period` samples with the next.
static float likeness(const float *samples, uint32_t period) {
    float product = 0;
    float energy = 1e-9f;
    for (uint32_t i = 0; i < period; i += SEARCH_STRIDE) {
        float first = samples[i];
        float second = samples[period + i];
        product += first * second;
        energy += first * first + second * second;
    }
    return 2 * product / energy;
}

// `out` may be either of the two.
static void cross_fade(float *out, const float *from, const float *to, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        out[i] = from[i] + (to[i] - from[i]) * (float)i / (float)count;
    }
}

uint32_t stretch_frame(float samples[FRAME_SAMPLES + STRETCH_SAMPLES_MAX], int64_t wanted,
                       bool is_urgent) {
    uint32_t longest = (uint32_t)MIN_OF(wanted < 0 ? -wanted : wanted, STRETCH_SAMPLES_MAX);
    if (longest < STRETCH_SAMPLES_MIN) {
        return FRAME_SAMPLES;
    }
    uint32_t period = longest;
    if (audio_energy(samples, FRAME_SAMPLES) > QUIET_POWER * FRAME_SAMPLES) {
        float best = -INFINITY;
        for (uint32_t tried = STRETCH_SAMPLES_MIN; tried <= longest; tried++) {
            float score = likeness(samples, tried);
            period = score > best ? tried : period;
            best = fmaxf(best, score);
        }
        if (best < LIKENESS_MIN && !is_urgent) {
            return FRAME_SAMPLES;
        }
    }
    float *second = samples + period;
    float *third = second + period;
    if (wanted < 0) {
        cross_fade(samples, samples, second, period);
        memmove(second, third, (FRAME_SAMPLES - 2 * period) * sizeof *samples);
        return FRAME_SAMPLES - period;
    }
    // The new period starts as the second does and ends as the first does, so both joins are
    // smooth.
    memmove(third, second, (FRAME_SAMPLES - period) * sizeof *samples);
    cross_fade(second, second, samples, period);
    return FRAME_SAMPLES + period;
}
