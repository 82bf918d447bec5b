// The messages about shared objects, and the limits on them that both ends know.
#pragma once

#include "protocol/root.h"

enum {
    OBJECTS_PER_OWNER_MAX = 8,
    OBJECT_SEND_INTERVAL_MS = 33, // what an owner keeps to, for each object
    OBJECT_GRIP_MAX_MM = 2000     // of an object from the palm that holds it, on each axis
};

typedef struct {
    Position position;
    Rotation rotation;
} ObjectTransform;

// From the owner, and to everyone else. The server makes an object's times rise, so they also say
// which of two messages that took different paths is the newer.
typedef struct {
    uint32_t object_id;
    uint32_t time_ms; // on the pose clock
    ObjectTransform transform;
} ObjectMovedMessage;

typedef struct {
    ObjectMovedMessage at;
    uint32_t player_id;   // 0 for nobody
    const char *hand;     // left or right; empty unless it is held
    ObjectTransform grip; // the object in the space of that palm
} ObjectOwnedMessage;

typedef struct {
    ObjectOwnedMessage state;
    const char *kind; // an id that means something to the game
    bool can_be_snatched;
} ObjectEnteredMessage;

typedef struct {
    uint32_t object_id;
    const char *hand; // empty for the player's main hand
    ObjectTransform grip;
} GrabObjectMessage;
