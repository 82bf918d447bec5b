#include "gatherview/show/mannequin.h"

#include "base/humanoid.h"
#include "gather/gather.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    CannedAction action;
    float speed_m_per_s;
    bool at_rest;
} CLIPS[] = {
    {"idle", ACTION_IDLE, 0, false},   {"walk", ACTION_IDLE, 2, false},
    {"guard", ACTION_GUARD, 0, false}, {"swing", ACTION_SWING, 0, false},
    {"fish", ACTION_FISH, 0, false},   {"rest", ACTION_IDLE, 0, true},
};

bool mannequin_set(Mannequin *mannequin, int asset, const GatherRigSkeleton *skeleton,
                   const char *slot, const char *clip) {
    size_t index = 0;
    while (index < COUNT_OF(CLIPS) && strcmp(CLIPS[index].name, clip) != 0) {
        index++;
    }
    if (index == COUNT_OF(CLIPS)) {
        return false;
    }
    GatherRigAvatarDef def = {.size = sizeof def, .without_ik = true, .allow_partial_skin = true};
    gatherrig_avatar_destroy(mannequin->avatar);
    mannequin->avatar = gatherrig_avatar_create(skeleton, &def, NULL);
    memory_require(mannequin->avatar);
    mannequin->asset = asset;
    mannequin->skeleton = skeleton;
    mannequin->bone = gatherrig_slot_bone(slot);
    mannequin->clip = index;
    return true;
}

void mannequin_free(Mannequin *mannequin) {
    gatherrig_avatar_destroy(mannequin->avatar);
    *mannequin = (Mannequin){0};
}

void mannequin_show(Mannequin *mannequin, uint64_t now_us, Buffer *frame) {
    float elapsed_s = fminf((float)(now_us - mannequin->shown_us) / (float)US_PER_S, 1.0f);
    mannequin->shown_us = now_us;
    animation_advance(&mannequin->animation, CLIPS[mannequin->clip].action,
                      CLIPS[mannequin->clip].speed_m_per_s, elapsed_s);
    GatherBodyPose pose;
    if (CLIPS[mannequin->clip].at_rest) {
        humanoid_rest_pose(&pose);
    } else {
        animation_pose(&mannequin->animation, HUMANOID_HEIGHT_M, false, &pose);
    }
    gatherrig_avatar_pose(mannequin->avatar, &pose, NULL);

    FrameThing hold = {.table = GATHER_TABLE_ITEMS, .carry = GATHERRIG_CARRY_HELD};
    bool has_bone = gatherrig_anchor_matrix(
        mannequin->avatar, gatherrig_humanoid_name(mannequin->bone), NULL, hold.matrix);
    frame_append_body(frame, (FrameBody){.player_id = FRAME_MANNEQUIN, .asset = mannequin->asset},
                      mannequin->avatar, mannequin->skeleton, NULL,
                      &(FrameThings){.items = &hold, .count = has_bone});
}
