// The avatar in one tab's fitting room, 1.6 m tall, which plays a clip on the spot.
#pragma once

#include "gatherview/show/animation.h"
#include "gatherview/show/frame.h"

// A zeroed one is not there.
typedef struct {
    int asset;
    const GatherRigSkeleton *skeleton; // borrowed
    GatherRigAvatar *avatar;
    GatherBone bone; // that the item hangs from
    size_t clip;
    Animation animation;
    uint64_t shown_us;
} Mannequin;

// The clips are idle, walk, guard, swing, fish and rest. Returns false for any other.
bool mannequin_set(Mannequin *mannequin, int asset, const GatherRigSkeleton *skeleton,
                   const char *slot, const char *clip);
void mannequin_free(Mannequin *mannequin);

// Appends it to the frame. Its one thing is the place that a fitting is measured from.
void mannequin_show(Mannequin *mannequin, uint64_t now_us, Buffer *frame);
