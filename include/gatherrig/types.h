// What all of libgatherrig has in common.
//
// Units are metres and radians, Y is up and the axes are right-handed, as in glTF. Rotations are
// quaternions [x, y, z, w]. Matrices are 16 floats, column by column, with no need of alignment.
//
// A struct with a `size` may grow in later releases: zero it, and set `size` to its sizeof. Do so
// also where the library fills it in. Zero is each field's default. A size that the library does
// not know is refused: the call fails, or does nothing if it has no result, and the struct is left
// as it was.
//
// Text is UTF-8, and is copied. Every `destroy` accepts NULL. Any number of threads may read a
// handle through const pointers, while none changes it.
#ifndef GATHERRIG_TYPES_H
#define GATHERRIG_TYPES_H

#include "gather/api.h"
#include "gather/pose.h"

#include <stddef.h>

// The longest name of an anchor, an item or a part, with its final zero.
#define GATHERRIG_NAME_SIZE 128

// Why a call returned false or NULL. Every function accepts NULL in its place. The message may
// quote names from a file, so escape it as you would those.
typedef struct GatherRigError {
    char message[512];
} GatherRigError;

// A bone relative to its parent.
typedef struct GatherRigLocal {
    float position[3];
    float rotation[4];
    float scale[3];
} GatherRigLocal;

#endif
