// Scores the swing recogniser, for its tests and for bench/swings.c: on strokes that are made by
// inverse kinematics, and on motion capture. Poses arrive at 30 Hz, as a game sends them.
#pragma once

#include "base/error.h"
#include "gather/pose.h"

#include <stdint.h>

typedef enum {
    STROKE_OVERHEAD_CHOP,
    STROKE_DIAGONAL_CHOP,
    STROKE_SIDE_CHOP,
    STROKE_BACKHAND_CHOP,
    STROKE_MINING,
    STROKE_KIND_COUNT
} StrokeKind;

typedef struct {
    int strokes;
    int recognised;
    int seconds;      // of motion that is no stroke
    int struck_ahead; // those in which a swing landed on a tree ahead of the performer
    int struck_any;   // or on any tree of a ring around them
} SwingScore;

const char *stroke_kind_name(StrokeKind kind);

// Adds one stroke to the score. The seed draws the player's height and hand, the stroke's height,
// slant and speed, how far the body leans and steps into it, and the tracker's noise.
void score_made_stroke(StrokeKind kind, uint64_t seed, SwingScore *score);

// Adds a BVH file to the score, with a hatchet in this hand. The labels come from a rule: in a clip
// with "sword" in its name, a stroke is a peak of the right wrist's speed. No other clip has any.
bool score_clip(const char *path, GatherHand hand, SwingScore *score, Error *error);
