#include "gatherview/show/frame.h"

#include "base/humanoid.h"
#include "gatherview/assets.h"

#include <cglm/vec3.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "frames are copied out as they lie");

// Heads differ greatly in size, so a name goes over the top of the model and not over its joint.
static void place_crown(GatherRigAvatar *avatar, const GatherRigSkeleton *skeleton,
                        float file_to_model, const double origin[3], float crown[3]) {
    int32_t index = gatherrig_skeleton_humanoid(skeleton, GATHER_BONE_HEAD);
    GatherRigBone head = {.size = sizeof head};
    gatherrig_skeleton_bone(skeleton, index, &head);
    float matrix[16];
    gatherrig_avatar_scene_matrix(avatar, origin, matrix);
    float scale = glm_vec3_norm(matrix) / file_to_model;
    gatherrig_avatar_bone_matrix(avatar, index, origin, matrix);
    glm_vec3_copy(&matrix[12], crown);
    crown[1] += (HUMANOID_HEIGHT_M - head.position[1]) * scale;
}

void frame_append_body(Buffer *frame, FrameBody body, GatherRigAvatar *avatar,
                       const GatherRigSkeleton *skeleton, const double origin[3],
                       const FrameThings *things) {
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(skeleton, &info);
    float matrix[16];
    place_crown(avatar, skeleton, info.scale, origin, body.crown);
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
