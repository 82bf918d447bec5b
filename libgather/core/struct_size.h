// The structs that a game owns cross the API through these functions, and no other way.
//
// Each starts with its `size`, which says which release's header the game was built with. A size
// that no release has had is refused: the struct is neither read nor written. That holds for a
// larger one too, whose extra fields this library would ignore in silence.
#pragma once

#include "base/common.h"
#include "gather/gather.h"

#include <stdalign.h>
#include <string.h>

// What a struct's size was, on this platform, when `member` was its last.
#define SIZE_ENDING_WITH(Type, member)                                                             \
    ((offsetof(Type, member) + sizeof(((Type *)NULL)->member) + alignof(Type) - 1) /               \
     alignof(Type) * alignof(Type))

// A new field must lie past the released size, and not in the padding before it, where an old game
// leaves anything.
typedef struct {
    uint32_t released; // in 1.0.0
    uint32_t present;
} StructSizes;

#define STRUCT_SIZES(Type, last_released)                                                          \
    ((StructSizes){SIZE_ENDING_WITH(Type, last_released), sizeof(Type)})

#define CLIENT_DEF_SIZES STRUCT_SIZES(GatherClientDef, flags)
#define STATS_SIZES STRUCT_SIZES(GatherStats, body_sequence)
#define PRESENCE_SIZES STRUCT_SIZES(GatherPresence, drawn)
#define BODY_STATS_SIZES STRUCT_SIZES(GatherBodyStats, refusals)
#define BODY_POSE_SIZES STRUCT_SIZES(GatherBodyPose, grips)
#define HAND_POSE_SIZES STRUCT_SIZES(GatherHandPose, grips)

// Returns the size, or 0 for one that is not known and for NULL.
static inline uint32_t struct_size_of(const void *theirs, StructSizes sizes) {
    uint32_t size = theirs ? *(const uint32_t *)theirs : 0;
    return size == sizes.released || size == sizes.present ? size : 0;
}

static inline bool struct_size_is_known(const void *theirs, StructSizes sizes) {
    return struct_size_of(theirs, sizes) != 0;
}

// The fields that an older game lacks are zero, which is their default.
static inline bool struct_size_read(void *ours, const void *theirs, StructSizes sizes) {
    uint32_t size = struct_size_of(theirs, sizes);
    if (size == 0) {
        return false;
    }
    memcpy(ours, theirs, size);
    memset((char *)ours + size, 0, sizes.present - size);
    *(uint32_t *)ours = sizes.present;
    return true;
}

// Their `size` stays as it is.
static inline bool struct_size_write(void *theirs, const void *ours, StructSizes sizes) {
    uint32_t size = struct_size_of(theirs, sizes);
    if (size == 0) {
        return false;
    }
    memcpy(theirs, ours, size);
    *(uint32_t *)theirs = size;
    return true;
}
