// Shared objects: the things that players pick up, hand over and throw.
//
// An object has at most one owner. The owner's game moves it, by hand or by its own physics, and
// every other game shows what gather_present_object gives. Wait for GATHER_EVENT_OBJECT_OWNED with
// your own id before you take one over, and stop when it comes with another's.
#ifndef GATHER_OBJECTS_H
#define GATHER_OBJECTS_H

#include "gather/client.h"
#include "gather/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GatherObject {
    uint32_t size;
    uint32_t id;
    const char *kind;     // as content, a script or an operator named it
    bool can_be_snatched; // from another's hand, with no offer
    // An object with an owner that is not held has been thrown, and anyone may catch it.
    bool held;
    uint32_t owner_id; // or 0
    // While it is held: the hand, and the object in the space of that palm (see GatherHandPose).
    GatherHand hand;
    GatherTransform grip;
    // The newest that the server has told, in the world. To draw it, use gather_present_object.
    float rotation[4];
    double position[3];
} GatherObject;

// Those in range. A look-up gives NULL for one that is not there.
GATHER_API uint32_t gather_object_count(const GatherClient *client);
GATHER_API const GatherObject *gather_object_at(const GatherClient *client, uint32_t index);
GATHER_API const GatherObject *gather_object(const GatherClient *client, uint32_t object_id);

// Where to draw an object at the time of the last poll; false if it is not in range. While its
// holder is tracked, that is in the palm that gather_present gives, whatever the stream has lost.
// Otherwise its motion is smoothed. If your avatar's hand is elsewhere, as under an animation,
// attach the object to it by `grip`.
GATHER_API bool gather_present_object(GatherClient *client, uint32_t object_id, double position[3],
                                      float rotation[4]);

// Takes one that is in reach and free, thrown, offered to you or can be snatched. `grip` may be
// NULL, for the middle of the palm. Its holder may call it again, to change the hand or the grip.
// A player owns at most 8.
GATHER_API GatherResult gather_grab_object(GatherClient *client, uint32_t object_id,
                                           GatherHand hand, const GatherTransform *grip);

// Says where an object that you own is now. Call it in each frame in which it has moved: it sends
// 30 a second, and gives GATHER_SKIPPED for the others, and for an object that is not yours.
GATHER_API GatherResult gather_move_object(GatherClient *client, uint32_t object_id,
                                           const double position[3], const float rotation[4]);

// It leaves your hand, and stays yours to move until you release it or someone catches it.
GATHER_API GatherResult gather_throw_object(GatherClient *client, uint32_t object_id);

// Gives it up, where gather_move_object last had it.
GATHER_API GatherResult gather_release_object(GatherClient *client, uint32_t object_id);

// For 10 s, that player may grab it from your hand. They get GATHER_EVENT_OBJECT_OFFERED.
GATHER_API GatherResult gather_offer_object(GatherClient *client, uint32_t object_id,
                                            uint32_t player_id);

#ifdef __cplusplus
}
#endif

#endif
