// Recognises a swing of a tool in a player's poses. It knows nothing of the rest of the game.
//
// A swing is one stroke that brings the tool's head from outside the target into it, fast, after a
// wind-up that the arm made and not the wrist alone, by a player who stands their ground.
// Everything is in root space, so turning on the spot sweeps nothing.
#pragma once

#include "protocol/reach.h"
#include "server/game/content/content.h"

enum {
    SWING_SAMPLES_MAX = 48 // a whole stroke, at the highest rate of poses
};

typedef struct {
    float length_m;   // from the grip to the head; 0 for a bare hand
    bool is_weapon;   // so a grip on the weapon slot holds it too
    bool left_handed; // which hand holds it if no grip does
    float body_height_m;
} SwingTool;

typedef struct {
    float base[3];
    ContentShape shape;
} SwingTarget;

// A Reach without its grips, in fixed point: a crowd among trees keeps tens of thousands.
typedef struct {
    uint32_t time_ms;
    int16_t head[3];
    int16_t hand_positions[GATHER_HAND_COUNT][3];
    int16_t hand_rotations[GATHER_HAND_COUNT][4];
    int16_t feet[2][3];
} PackedReach;

// A zeroed one has seen nothing.
typedef struct {
    PackedReach recent[SWING_SAMPLES_MAX]; // a ring
    GatherGrip grips[GATHER_HAND_COUNT];   // the newest, so that a change of grip is no stroke
    uint32_t newest;
    uint32_t count;
    uint32_t stroke_count; // those of them that came after the last swing
} SwingTrack;

void swing_record(SwingTrack *track, const Reach *reach);

// Whether the newest pose ends a swing.
bool swing_lands(const SwingTrack *track, const SwingTool *tool, const SwingTarget *target);

// Forgets the stroke that landed, so that the next swing needs a wind-up of its own.
void swing_restart(SwingTrack *track);

// By how much the tool, at the end of an outstretched arm, would miss the target sideways. It is
// negative where the target is within reach.
float swing_shortfall_m(const Reach *reach, const SwingTool *tool, const SwingTarget *target);

// Where the hand holds the tool, and where its head is.
void swing_place_tool(const Reach *reach, const SwingTool *tool, float grip[3], float head[3]);
