// Anchors: named places on a skeleton, for things that move as a whole.
//
// Every humanoid has one for each of its bones, by the VRM name ("head", "leftFoot"), with the
// units of model space and the axes of the T-pose. It also has "leftGrip", "rightGrip", "leftHip",
// "rightHip" and "back", where an item's origin goes, with its +Y along the handle. One that you
// define by such a name replaces the built-in one.
#ifndef GATHERRIG_ANCHOR_H
#define GATHERRIG_ANCHOR_H

#include "gatherrig/avatar.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GATHERRIG_ANCHOR_BONES_MAX 8

typedef struct GatherRigWeight {
    int32_t bone;
    float weight; // above 0; the weights need not add up to 1
} GatherRigWeight;

// Defines an anchor at `offset` in a bone's own space; NULL is the bone itself. The name must be
// new and not empty. Define anchors before other threads use the skeleton.
GATHER_API bool gatherrig_anchor_define(GatherRigSkeleton *skeleton, const char *name, int32_t bone,
                                        const float offset[16], GatherRigError *error);

// Defines one that moves as a skinned vertex would. `rest` is its place in model space.
GATHER_API bool gatherrig_anchor_define_weighted(GatherRigSkeleton *skeleton, const char *name,
                                                 const GatherRigWeight *weights, int32_t count,
                                                 const float rest[16], GatherRigError *error);

// Where the anchor is now, relative to `origin`, which may be NULL. A worn part's anchors are named
// "part/anchor". Returns false if the avatar has none by that name.
GATHER_API bool gatherrig_anchor_matrix(GatherRigAvatar *avatar, const char *name,
                                        const double origin[3], float matrix[16]);

// `matrix` is NULL while the avatar has no such anchor. A callback may bind and unbind, itself too,
// but must not destroy the avatar.
typedef void GatherRigAnchorCallback(void *user, const char *name, const float *matrix);

// Binds by name, so the binding outlasts a swap. Binding the same three again changes nothing.
GATHER_API bool gatherrig_anchor_bind(GatherRigAvatar *avatar, const char *name,
                                      GatherRigAnchorCallback *callback, void *user,
                                      GatherRigError *error);

// Returns whether it was bound.
GATHER_API bool gatherrig_anchor_unbind(GatherRigAvatar *avatar, const char *name,
                                        GatherRigAnchorCallback *callback, void *user);

// Calls each binding once. Do it after the frame's last change to the pose.
GATHER_API void gatherrig_anchor_publish(GatherRigAvatar *avatar, const double origin[3]);

#ifdef __cplusplus
}
#endif

#endif
