// The inside of a face rig. An expression is anything that a face gives a weight, and a bind says
// how much of that weight one morph target takes.
#pragma once

#include "base/memory.h"
#include "gatherrig/face.h"

// Expressions are numbered: first as GatherExpression, then these.
enum {
    EXPRESSION_BLINK = GATHER_EXPRESSION_COUNT, // of both eyes
    EXPRESSION_LOOK_LEFT,
    EXPRESSION_LOOK_RIGHT,
    EXPRESSION_LOOK_DOWN,
    EXPRESSION_LOOK_UP,
    EXPRESSION_FIRST_ARKIT,
    EXPRESSION_COUNT = EXPRESSION_FIRST_ARKIT + GATHER_ARKIT_COUNT,

    FACE_BINDS_MAX = 4096
};

// What an expression may hold back while it shows.
typedef enum {
    FACE_PART_MOUTH,
    FACE_PART_BLINK,
    FACE_PART_GAZE,
    FACE_PART_COUNT
} FacePart;

typedef enum {
    OVERRIDE_NONE,
    OVERRIDE_BLEND,
    OVERRIDE_BLOCK
} Override;

typedef struct {
    bool is_bound;
    bool is_binary;
    Override overrides[FACE_PART_COUNT];
} Expression;

typedef struct {
    int expression;
    size_t morph;
    float weight;
} MorphBind;

typedef enum {
    GAZE_INNER,
    GAZE_OUTER,
    GAZE_DOWN,
    GAZE_UP,
    GAZE_MAP_COUNT
} GazeDirection;

// A gaze of `input_max_deg` or more gives `output`: degrees of an eye bone, or a weight.
typedef struct {
    float input_max_deg;
    float output;
} GazeMap;

struct GatherRigFace {
    Expression expressions[EXPRESSION_COUNT];
    ARRAY(MorphBind) binds;
    ARRAY(GatherRigMorph) morphs;
    bool has_arkit;
    bool looks_by_expression;
    GazeMap gaze[GAZE_MAP_COUNT];
};
