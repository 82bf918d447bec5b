// The part of speexdsp's resampler that libgathervoice uses, as a windowed sinc. Debian has none
// for WebAssembly, and some browsers give a microphone only at the sound card's own rate.
#include "base/common.h"

#include <math.h>
#include <speex/speex_resampler.h>
#include <stdlib.h>
#include <string.h>

#define PASSBAND 0.9 // of the lower of the two Nyquist frequencies

enum {
    TAPS = 48,
    PHASES = 128 // between two input samples; it blends the two nearest
};

struct SpeexResamplerState_ {
    uint32_t in_hz;
    uint32_t out_hz;
    uint32_t ahead; // how far the next output is past the newest input; `out_hz` is one sample
    float history[TAPS];
    float kernels[][TAPS]; // PHASES + 1 of them, unless the rates are equal
};

static void make_kernel(float kernel[TAPS], double phase, double cutoff) {
    for (int tap = 0; tap < TAPS; tap++) {
        double x = M_PI * (tap + 1 - TAPS / 2.0 - phase);
        double blackman = 0.42 + 0.5 * cos(2 * x / TAPS) + 0.08 * cos(4 * x / TAPS);
        kernel[tap] = (float)(blackman * (x == 0 ? cutoff : sin(cutoff * x) / x));
    }
}

SpeexResamplerState *speex_resampler_init(spx_uint32_t nb_channels, spx_uint32_t in_rate,
                                          spx_uint32_t out_rate, int quality, int *err) {
    (void)nb_channels, (void)quality, (void)err;
    size_t kernel_count = in_rate == out_rate ? 0 : PHASES + 1;
    SpeexResamplerState *st = calloc(1, sizeof *st + kernel_count * sizeof *st->kernels);
    if (!st) {
        return NULL;
    }
    st->in_hz = in_rate;
    st->out_hz = out_rate;
    for (size_t i = 0; i < kernel_count; i++) {
        make_kernel(st->kernels[i], (double)i / PHASES,
                    PASSBAND * fmin((double)out_rate / in_rate, 1));
    }
    return st;
}

void speex_resampler_destroy(SpeexResamplerState *st) {
    free(st);
}

int speex_resampler_reset_mem(SpeexResamplerState *st) {
    memset(st->history, 0, sizeof st->history);
    return RESAMPLER_ERR_SUCCESS;
}

static float filter(const SpeexResamplerState *st) {
    uint32_t phase = st->ahead * PHASES / st->out_hz;
    float share = (float)(st->ahead * PHASES % st->out_hz) / (float)st->out_hz;
    float before = 0;
    float after = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        before += st->history[tap] * st->kernels[phase][tap];
        after += st->history[tap] * st->kernels[phase + 1][tap];
    }
    return before + (after - before) * share;
}

int speex_resampler_process_float(SpeexResamplerState *st, spx_uint32_t channel_index,
                                  const float *in, spx_uint32_t *in_len, float *out,
                                  spx_uint32_t *out_len) {
    (void)channel_index;
    if (st->in_hz == st->out_hz) {
        *in_len = *out_len = MIN_OF(*in_len, *out_len);
        memcpy(out, in, *in_len * sizeof *in);
        return RESAMPLER_ERR_SUCCESS;
    }
    uint32_t taken = 0;
    uint32_t made = 0;
    while (made < *out_len && (st->ahead < st->out_hz || taken < *in_len)) {
        if (st->ahead < st->out_hz) {
            out[made++] = filter(st);
            st->ahead += st->in_hz;
        } else {
            memmove(st->history, st->history + 1, sizeof st->history - sizeof *st->history);
            st->history[TAPS - 1] = in[taken++];
            st->ahead -= st->out_hz;
        }
    }
    *in_len = taken;
    *out_len = made;
    return RESAMPLER_ERR_SUCCESS;
}
