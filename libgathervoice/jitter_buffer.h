// One speaker's frames that wait to be played, and how long after its capture each should be.
//
// A frame's transit is the time from its capture until the playing thread first has it. That one
// figure holds the path's delay, its jitter, the wait for a repeat, and both games' frame rates.
// The delay aimed for is one that nearly every recent transit was within.
#pragma once

#include "libgathervoice/audio.h"

enum {
    JITTER_FRAMES_MAX = 32,
    JITTER_TRANSITS = 256, // five seconds of speech
    JITTER_TRANSIT_MAX_US = 1000000
};

typedef struct {
    uint32_t player_id;
    uint16_t sequence;
    bool is_last;
    uint8_t size;
    int64_t captured_us;
    uint8_t opus[GATHER_VOICE_BYTES_MAX];
} JitterFrame;

// A zeroed one is empty.
typedef struct {
    int64_t delay_us;
    uint32_t count;
    JitterFrame frames[JITTER_FRAMES_MAX]; // in the order of their sequence
    uint32_t transit_count;
    int32_t transits_us[JITTER_TRANSITS];
} JitterBuffer;

void jitter_buffer_learn(JitterBuffer *buffer, int64_t transit_us);

// When it is full, the oldest frame gives way.
void jitter_buffer_add(JitterBuffer *buffer, const JitterFrame *frame);

// NULL if it is empty.
const JitterFrame *jitter_buffer_first(const JitterBuffer *buffer);
void jitter_buffer_remove_first(JitterBuffer *buffer);
