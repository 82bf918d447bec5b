// The form of sound inside the library, and how it passes from one thread to another.
#pragma once

#include "base/common.h"
#include "gather/voice.h"

#include <stdatomic.h>

enum {
    CODEC_RATE_HZ = 48000,
    FRAME_SAMPLES = CODEC_RATE_HZ / 1000 * GATHER_VOICE_FRAME_MS,
    FRAME_DURATION_US = GATHER_VOICE_FRAME_MS * 1000,
    DEVICE_RATE_MIN_HZ = 8000,
    DEVICE_RATE_MAX_HZ = 192000,
    RESAMPLER_QUALITY = 4 // of speexdsp's 0 to 10
};

// The counters of a ring with one writer and one reader, whose capacity is a power of two. Each
// side raises its own, after it has finished with the items.
typedef struct {
    _Atomic uint32_t written;
    _Atomic uint32_t read;
} RingCounters;

static inline uint32_t ring_count(const RingCounters *ring) {
    return ring->written - ring->read;
}

static inline float audio_energy(const float *samples, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += samples[i] * samples[i];
    }
    return sum;
}
