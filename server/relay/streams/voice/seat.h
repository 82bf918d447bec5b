// What the host decides about a player's voice, and what the voice stream counts.
#pragma once

#include "base/common.h"

// A player joins with a zeroed one.
typedef struct {
    bool is_muted;
    bool is_on_stage;
    uint64_t party; // any number that its members share; 0 for none
} VoiceSeat;

// In frames, since the start.
typedef struct {
    uint64_t accepted;
    uint64_t delivered; // repeats aside
    uint64_t refused;   // not valid, too frequent or muted
} VoiceCounters;
