// Makes a frame of speech longer or shorter without changing its pitch, by repeating or leaving out
// one period of it. This is how the delay changes in mid-sentence, and how drift is made up.
#pragma once

#include "libgathervoice/audio.h"

enum {
    STRETCH_SAMPLES_MIN = FRAME_SAMPLES / 8, // the period of a pitch of 400 Hz
    STRETCH_SAMPLES_MAX = FRAME_SAMPLES / 2  // and of 100 Hz
};

// Changes the length by at most `wanted` samples, up or down, and returns the new one. Unless it is
// urgent, it leaves alone a frame in which the change could be heard.
uint32_t stretch_frame(float samples[FRAME_SAMPLES + STRETCH_SAMPLES_MAX], int64_t wanted,
                       bool is_urgent);
