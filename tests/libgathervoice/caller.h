// A simulated player with libgathervoice, a sound card and a game that runs at 90 frames a second.
#pragma once

#include "gatherbot/sound_file.h"
#include "gathervoice/gathervoice.h"
#include "tests/sim/player.h"

enum {
    CALLER_BLOCK = SOUND_RATE_HZ / 100 // samples that the sound card takes or gives at once
};

typedef struct {
    SimPlayer *player;
    GatherVoice *voice;
    SimConditions link;
    double card_speed; // 1 for a sound card that keeps time
    double block_us;
    uint64_t frame_us;
    const Sound *says; // from its start when `said` is 0, and silence after it
    size_t said;
    Sound ears[2]; // sample N was played when `says` would have had sample N captured
} Caller;

// Joins over this link. Destroy it ahead of the simulation, which owns its player.
Caller *caller_join(Sim *sim, const char *name, SimConditions link);
void caller_destroy(Caller *caller);

// `callers` ends with NULL.
void callers_run(Caller *const *callers, double seconds);

GatherVoiceStats caller_stats(const Caller *caller);

// Appends recordings of read speech, from Debian's pocketsphinx-testdata: 25 s for all five.
void caller_load_speech(Sound *sound, size_t recordings);
