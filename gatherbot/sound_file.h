// Reads the speech that bots play.
#pragma once

#include "base/error.h"
#include "base/memory.h"

enum {
    SOUND_RATE_HZ = 48000,
    SOUND_LENGTH_MAX_S = 600
};

// Mono, at SOUND_RATE_HZ. A zeroed one is empty, and its owner frees `items`.
typedef ARRAY(float) Sound;

// Appends a WAV file of any rate, depth and number of channels. A failure changes nothing.
bool sound_file_append(Sound *sound, const char *path, Error *error);
