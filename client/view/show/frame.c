#include "client/view/show/frame.h"

#include "client/view/assets.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "frames are copied out as they lie");

void frame_append_body(Buffer *frame, FrameBody body, GatherRigAvatar *avatar,
                       const GatherRigSkeleton *skeleton, const double origin[3],
                       const FrameThings *things) {
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(skeleton, &info);
    float matrix[16];
    gatherrig_avatar_bone_matrix(avatar, gatherrig_skeleton_humanoid(skeleton, GATHER_BONE_HEAD),
                                 origin, matrix);
    memcpy(body.head, &matrix[12], sizeof body.head);
    body.bone_count = body.asset == ASSET_NONE ? FRAME_FIGURE_BONES : (uint32_t)info.bone_count;
    body.thing_count = (uint32_t)things->count;
    buffer_append(frame, &body, sizeof body);

    if (body.asset == ASSET_NONE) {
        for (int bone = 0; bone < FRAME_FIGURE_BONES; bone++) {
            gatherrig_avatar_bone_matrix(avatar, bone, origin, matrix);
            buffer_append(frame, matrix, sizeof matrix);
        }
    } else {
        gatherrig_avatar_scene_matrix(avatar, origin, matrix);
        buffer_append(frame, matrix, sizeof matrix);
        buffer_append(frame, gatherrig_avatar_locals(avatar),
                      body.bone_count * sizeof(GatherRigLocal));
    }
    for (size_t index = 0; index < things->count; index++) {
        buffer_append(frame, &things->items[index], sizeof(FrameThing));
    }
}
