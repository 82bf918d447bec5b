// One player as they are shown: libgather says what drives them, and libgatherrig poses their
// avatar and hangs their things on it.
#pragma once

#include "gather/gather.h"
#include "gatherview/show/animation.h"
#include "gatherview/show/casting.h"
#include "gatherview/show/frame.h"

// What all the actors of one frame share. It is borrowed.
typedef struct {
    GatherClient *client;
    const Assets *assets;
    const Casting *casting;
    const GatherRigSkeleton *figure;
    const double *origin;
    // The player at this end, of whom libgather presents nothing.
    GatherPresence self;
    const GatherHandPose *self_hands;
} Scene;

typedef struct {
    uint32_t player_id;
    int asset;    // the avatar file to show, or ASSET_NONE
    bool dressed; // clear it when their equipment, their tool or the catalog changes
    GatherRigAvatar *avatar;
    const GatherRigSkeleton *skeleton;
    GatherRigAvatarDef def;
    GatherRigOutfit *outfit;
    Animation animation;
    uint64_t shown_us;
    FrameThings things;
} ShownPlayer;

ShownPlayer actor_make(uint32_t player_id, const GatherRigSkeleton *figure);
void actor_free(ShownPlayer *actor);

// Poses them for the time of the last poll, and appends them to the frame.
void actor_show(ShownPlayer *actor, const GatherPlayer *player, const Scene *scene, Buffer *frame);
