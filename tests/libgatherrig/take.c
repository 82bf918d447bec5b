#include "tests/libgatherrig/take.h"

#include "base/humanoid.h"
#include "tests/libgatherrig/fixtures.h"

static void write_joint(Buffer *text, GatherBone part, RigTake take, GatherBone *order,
                        int *count) {
    const HumanoidBone *bone = humanoid_bone(part);
    vec3s offset = glms_vec3_scale(vec3_load(bone->offset_m), 1 / 0.0254f);
    if (take.arms_down && (strstr(bone->name, "LowerArm") || strstr(bone->name, "Hand"))) {
        offset = vec3_of(0, -fabsf(offset.x), 0);
    }
    buffer_printf(text, "%s %s\n{\nOFFSET %f %f %f\nCHANNELS %s Yrotation Zrotation\n",
                  part ? "JOINT" : "ROOT", bone->name, offset.x, offset.y, offset.z,
                  part ? "2" : "3 Xposition");
    order[(*count)++] = part;
    for (GatherBone child = 0; child < TAKE_JOINTS; child++) {
        if (humanoid_bone(child)->parent == part) {
            write_joint(text, child, take, order, count);
        }
    }
    buffer_append_text(text, "}\n");
}

GatherRigClip *rig_fixture_clip(RigTake take, float height_m) {
    Buffer text = {0};
    GatherBone order[TAKE_JOINTS];
    int count = 0;
    buffer_append_text(&text, "HIERARCHY\n");
    write_joint(&text, GATHER_BONE_HIPS, take, order, &count);
    buffer_printf(&text, "MOTION\nFrames: %d\nFrame Time: %f\n", TAKE_FRAMES + take.lead_in,
                  TAKE_FRAME_S);
    for (int frame = -take.lead_in; frame < TAKE_FRAMES; frame++) {
        buffer_printf(&text, "%f %d 0", frame * TAKE_FRAME_S / 0.0254, frame < 0 ? 0 : 90);
        for (int i = 1; i < count; i++) {
            int lowered = (order[i] == GATHER_BONE_RIGHT_UPPER_ARM) -
                          (order[i] == GATHER_BONE_LEFT_UPPER_ARM);
            buffer_printf(&text, " 0 %d", frame < 0 || take.arms_down ? 0 : 90 * lowered);
        }
        buffer_append_text(&text, "\n");
    }
    GatherRigError error = {""};
    GatherRigClip *clip = gatherrig_clip_read(text.data, text.size, height_m, &error);
    ck_assert_msg(clip, "%s", error.message);
    buffer_free(&text);
    return clip;
}
