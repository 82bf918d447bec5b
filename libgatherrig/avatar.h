// The inside of an avatar, which anchors and outfits read.
#pragma once

#include "libgatherrig/attach/part.h"
#include "libgatherrig/pose/retarget.h"

typedef struct {
    char name[GATHERRIG_NAME_SIZE];
    GatherRigAnchorCallback *callback; // NULL once unbound, until it can be removed
    void *user;
} AnchorBinding;

// All that a swap replaces.
typedef struct {
    const GatherRigSkeleton *skeleton;
    Sizing sizing;
    bool allow_partial_skin;
    bool body_hidden;
    GatherRigLocal *locals;
    bool animated;   // the game has set bones that poses do not drive
    mat4s *matrices; // in model space
    bool matrices_current;
    int32_t unskinned; // the bone for which poses are refused, or NO_BONE
} AvatarBody;

struct GatherRigAvatar {
    // These come first, to share a cache line with what a pose reads of the body.
    double position[3];
    float yaw;
    AvatarBody body;
    ARRAY(Part) parts;
    ARRAY(AnchorBinding) bindings;
    int publishing; // how many calls of gatherrig_anchor_publish are under way
};

// A bone's matrix in model space, for the present pose.
mat4s avatar_bone(GatherRigAvatar *avatar, int32_t bone);

// Takes a matrix from model space to the world, less `origin`.
mat4s avatar_to_world(const GatherRigAvatar *avatar, const double origin[3], mat4s in_model);
