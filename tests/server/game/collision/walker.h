// An honest player in the level: a character controller like a game's, and someone who steers it.
// It works from the level's shapes, and shares no code with the server's checks.
//
// It tours the house, its stairs and roof, the fence, the wall and the hill, and now and then runs
// off at random. On the way it jumps, and in VR it hops by teleport.
#pragma once

#include "base/random.h"
#include "protocol/root.h"
#include "tests/server/game/collision/level.h"

enum {
    WALKER_FRAME_US = 16667
};

// What it has done, to show that a test covered it.
typedef struct {
    uint32_t tours;
    uint32_t stairs; // steps up
    uint32_t jumps;
    uint32_t falls; // of over 2.5 m
    uint32_t hops;
} WalkerFeats;

typedef struct {
    Random random;
    float speed_m_per_s;
    bool is_in_vr;
    vec3s feet;
    float rising_m_per_s;
    float highest; // since it left the ground
    bool is_grounded;
    size_t waypoint;
    float heading;
    int frames_astray; // for which it keeps its heading
    int frames_resting;
    int frames_on_leg; // of the tour
    WalkerFeats feats;
} Walker;

// It starts at the origin. The seed picks its speed, of up to 8 m/s, and all that it does.
Walker walker_create(uint64_t seed, bool is_in_vr);

void walker_run_frame(Walker *walker);
Position walker_position(const Walker *walker);
