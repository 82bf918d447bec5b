// How libgather's public structs look in JavaScript. One table serves to make the objects, and to
// write their TypeScript types.
#pragma once

#include "base/common.h"
#include "gathervoice/gathervoice.h"

typedef enum {
    MEMBER_BOOL,
    MEMBER_U32,
    MEMBER_FLOAT,
    MEMBER_DOUBLE,
    MEMBER_TEXT,
    MEMBER_JSON,
    MEMBER_KEY,
    MEMBER_CATALOG,  // a number in `table`, shown as its id
    MEMBER_POSITION, // three doubles
    MEMBER_OFFSET,   // three floats
    MEMBER_ROTATION, // four floats
    MEMBER_STRUCT
} MemberType;

typedef struct Shape Shape;

typedef struct {
    const char *name;
    MemberType type;
    size_t offset;
    GatherTable table;
    const Shape *shape; // of a struct
    // A list has a stride, and a uint32_t count. Its elements are at `offset`, or pointed to from
    // it.
    size_t stride;
    size_t count_offset;
    bool is_pointer;
} Member;

struct Shape {
    const char *name;
    const Member *members; // up to one without a name
};

typedef enum {
    SHAPE_STACK,
    SHAPE_WORN,
    SHAPE_AMOUNT,
    SHAPE_WARE,
    SHAPE_OFFER,
    SHAPE_SESSION,
    SHAPE_PLAYER,
    SHAPE_RESOURCE,
    SHAPE_GROUND_ITEM,
    SHAPE_FIXTURE,
    SHAPE_OBJECT,
    SHAPE_TRADE,
    SHAPE_SHOP,
    SHAPE_VOICE_STATE,
    SHAPE_VOICE_STATS,
    SHAPE_SPEAKER,
    SHAPE_GAME,
    SHAPE_SKILL,
    SHAPE_SPACE,
    SHAPE_ITEM,
    SHAPE_KIND,
    SHAPE_COSMETIC,
    SHAPE_STATION,
    SHAPE_RECIPE,
    SHAPE_COUNT
} ShapeId;

extern const Shape SHAPES[SHAPE_COUNT];
