// Turns every frame of a BVH file into a humanoid pose when it is read, so that sampling is a
// blend.
#include "gatherrig/clip.h"
#include "base/humanoid.h"
#include "libgatherrig/check.h"
#include "libgatherrig/pose/control_rig.h"
#include "libgatherrig/sides.h"
#include "libgatherrig/skeleton/bvh.h"

#include <assert.h>
#include <stdlib.h>

#define LEAD_IN_MAX_S 0.25
#define BRISK_SPEED_M_S 1.0f
#define ROOT_LAG_S 0.15
#define GROUNDED_SHARE 0.25 // a foot is on the floor in at least this many of the frames

typedef struct {
    versors rotations[GATHER_BONE_COUNT];
    vec3s joints[GATHER_BONE_COUNT];
    vec3s root;
    float yaw; // it does not wrap, so it can be blended
} ClipFrame;

struct GatherRigClip {
    GatherRigSkeleton *skeleton;
    ARRAY(ClipFrame) frames;
    int32_t skipped;
    double frame_s;
    float scale; // from the skeleton's 1.6 m to the performer
    uint32_t parts;
};

static void store_frame(const GatherRigClip *clip, const mat4s *matrices, ClipFrame *frame) {
    versors turns[GATHER_BONE_COUNT];
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        GatherBone parent = humanoid_bone(part)->parent;
        versors above = parent == GATHER_BONE_NONE ? glms_quat_identity() : turns[parent];
        int32_t bone = clip->skeleton->humanoid[part];
        if (bone == NO_BONE) {
            turns[part] = above;
            frame->joints[part] = frame->joints[parent];
        } else {
            versors tpose = mat4_rotation(clip->skeleton->bones[bone].tpose);
            turns[part] = glms_quat_mul(mat4_rotation(matrices[bone]), quat_inverse(tpose));
            frame->joints[part] = glms_vec3_scale(mat4_position(matrices[bone]), clip->scale);
        }
        frame->rotations[part] = glms_quat_normalize(quat_relative(above, turns[part]));
    }
}

static bool read_frames(GatherRigClip *clip, Bvh *bvh, GatherRigError *error) {
    const GatherRigSkeleton *skeleton = clip->skeleton;
    if (!skeleton->rig) {
        return skeleton_fail_unposable(skeleton, error);
    }
    if (bvh->frame_count == 0 || bvh->channels.count == 0) {
        return rig_fail(error, "the file has no frames of motion");
    }
    clip->frame_s = bvh->frame_count > 1 ? bvh->frame_s : 1;
    mat4s *matrices = rig_allocate(skeleton->count, sizeof *matrices, error);
    bool read = matrices != NULL;
    while (read && bvh->frames_read < bvh->frame_count) {
        read = bvh_next_frame(bvh, error) &&
               (ARRAY_TRY_RESERVE(&clip->frames, clip->frames.count + 1) || rig_fail_memory(error));
        if (read) {
            skeleton_evaluate(skeleton, bvh->locals, skeleton->file_to_model, matrices);
            store_frame(clip, matrices, &clip->frames.items[clip->frames.count++]);
        }
    }
    free(matrices);
    return read;
}

static bool is_tpose(const ClipFrame *frame) {
    bool straight = true;
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        vec3s arm = glms_vec3_sub(frame->joints[sided(GATHER_BONE_LEFT_HAND, side)],
                                  frame->joints[sided(GATHER_BONE_LEFT_UPPER_ARM, side)]);
        straight &= glms_vec3_normalize(arm).x * outward(side) > 0.95f;
    }
    return straight;
}

// How far the fastest joint moved to get to this frame.
static float step_to(const ClipFrame *frame) {
    float step_m = 0;
    for (GatherBone part = 0; part < BODY_JOINTS; part++) {
        step_m = glm_max(step_m, glms_vec3_distance(frame->joints[part], frame[-1].joints[part]));
    }
    return step_m;
}

// Converters put a T-pose first, and either jump from it or blend out of it within a few frames.
// Both are much faster than the motion that follows.
static void skip_lead_in(GatherRigClip *clip) {
    ClipFrame *frames = clip->frames.items;
    size_t last = MIN_OF((size_t)ceil(LEAD_IN_MAX_S / clip->frame_s), clip->frames.count - 1);
    float usual_m = BRISK_SPEED_M_S * clip->scale * (float)clip->frame_s;
    for (size_t i = last + 1; i <= 2 * last && i < clip->frames.count; i++) {
        usual_m = glm_max(usual_m, step_to(&frames[i]));
    }
    for (size_t i = 1; i <= last && is_tpose(&frames[0]); i++) {
        if (step_to(&frames[i]) > 2 * usual_m) {
            clip->skipped = (int32_t)i;
        }
    }
    clip->frames.count -= clip->skipped;
    memmove(frames, frames + clip->skipped, clip->frames.count * sizeof *frames);
}

static int compare_floats(const void *a, const void *b) {
    float first = *(const float *)a;
    float second = *(const float *)b;
    return (first > second) - (first < second);
}

static bool find_floor(const GatherRigClip *clip, float *floor_m, GatherRigError *error) {
    size_t count = clip->frames.count;
    float *soles = rig_allocate(count, sizeof *soles, error);
    if (!soles) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        soles[i] =
            control_rig_sole_height(clip->skeleton->rig, clip->scale, clip->frames.items[i].joints);
    }
    qsort(soles, count, sizeof *soles, compare_floats);
    *floor_m = soles[(size_t)((double)count * GROUNDED_SHARE)];
    free(soles);
    return true;
}

// A running mean of the root, in one direction. It spans fewer frames towards the ends of the clip,
// so that the root starts and ends under the hips.
static void smooth_root(GatherRigClip *clip, bool backwards) {
    size_t count = clip->frames.count;
    for (size_t step = 1; step < count; step++) {
        ClipFrame *frame = &clip->frames.items[backwards ? count - 1 - step : step];
        const ClipFrame *before = backwards ? frame + 1 : frame - 1;
        float span =
            (float)fmin(ROOT_LAG_S / clip->frame_s, (double)MIN_OF(step, count - 1 - step) / 4);
        frame->root = glms_vec3_lerp(frame->root, before->root, span / (span + 1));
        frame->yaw = glm_lerp(frame->yaw, before->yaw, span / (span + 1));
    }
}

// The root is the hips' track on the floor, smoothed both ways so that it neither lags nor sways.
static void trace_root(GatherRigClip *clip, float floor_m) {
    ClipFrame *frames = clip->frames.items;
    float yaw = 0;
    for (size_t i = 0; i < clip->frames.count; i++) {
        vec3s hips = frames[i].joints[GATHER_BONE_HIPS];
        yaw += remainderf(quat_heading(frames[i].rotations[GATHER_BONE_HIPS]) - yaw, 2 * GLM_PIf);
        frames[i].root = vec3_of(hips.x, floor_m, hips.z);
        frames[i].yaw = yaw;
    }
    smooth_root(clip, false);
    smooth_root(clip, true);
}

static void split_off_root(GatherRigClip *clip) {
    vec3s start = clip->frames.items[0].root;
    float start_yaw = clip->frames.items[0].yaw;
    for (size_t i = 0; i < clip->frames.count; i++) {
        ClipFrame *frame = &clip->frames.items[i];
        versors back = quat_about_y(-frame->yaw);
        frame->rotations[GATHER_BONE_HIPS] =
            glms_quat_mul(back, frame->rotations[GATHER_BONE_HIPS]);
        for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
            frame->joints[part] =
                quat_rotate(back, glms_vec3_sub(frame->joints[part], frame->root));
        }
        frame->root = quat_rotate(quat_about_y(-start_yaw), glms_vec3_sub(frame->root, start));
        frame->yaw -= start_yaw;
    }
}

static uint32_t parts_of(const GatherRigSkeleton *skeleton) {
    uint32_t parts = 0;
    for (GatherBone part = GATHER_BONE_LEFT_TOES; part < GATHER_BONE_COUNT; part++) {
        parts |= skeleton->humanoid[part] != NO_BONE ? pose_group_of(part) : 0;
    }
    return parts;
}

static bool read_clip(GatherRigClip *clip, const char *text, GatherRigError *error) {
    if (!bvh_is_one(text)) {
        return rig_fail(error, "the file is not BVH: it does not start with HIERARCHY");
    }
    Bvh bvh;
    bool read = bvh_open(&bvh, text, clip->skeleton, error) && read_frames(clip, &bvh, error);
    bvh_close(&bvh);
    if (!read) {
        return false;
    }
    clip->parts = parts_of(clip->skeleton);
    skip_lead_in(clip);
    float floor_m;
    if (!find_floor(clip, &floor_m, error)) {
        return false;
    }
    trace_root(clip, floor_m);
    split_off_root(clip);
    return true;
}

GatherRigClip *gatherrig_clip_read(const void *bytes, size_t size, float height_m,
                                   GatherRigError *error) {
    GatherRigClip *clip =
        rig_check_height(height_m, error) ? rig_allocate(1, sizeof *clip, error) : NULL;
    if (!clip) {
        return NULL;
    }
    clip->scale = height_m > 0 ? height_m / HUMANOID_HEIGHT_M : 1;
    clip->skeleton = skeleton_create(error);
    char *text = clip->skeleton ? rig_read_text(bytes, size, error) : NULL;
    if (!text || !read_clip(clip, text, error)) {
        gatherrig_clip_destroy(clip);
        clip = NULL;
    }
    free(text);
    return clip;
}

void gatherrig_clip_destroy(GatherRigClip *clip) {
    if (clip) {
        gatherrig_skeleton_destroy(clip->skeleton);
        free(clip->frames.items);
        free(clip);
    }
}

void gatherrig_clip_info(const GatherRigClip *clip, GatherRigClipInfo *info) {
    if (!RIG_CHECK_SIZE(GatherRigClipInfo, info, NULL)) {
        return;
    }
    *info = (GatherRigClipInfo){.size = sizeof *info,
                                .frame_count = (int32_t)clip->frames.count,
                                .skipped_frames = clip->skipped,
                                .frame_s = clip->frame_s,
                                .duration_s = (double)(clip->frames.count - 1) * clip->frame_s};
}

const GatherRigSkeleton *gatherrig_clip_skeleton(const GatherRigClip *clip) {
    return clip->skeleton;
}

typedef struct {
    const ClipFrame *from;
    const ClipFrame *to;
    float share;
} FrameBlend;

static FrameBlend blend_at(const GatherRigClip *clip, double time_s) {
    assert(clip->frames.count > 0 && clip->frame_s > 0);
    size_t last = clip->frames.count - 1;
    double place = fmin(fmax(time_s / clip->frame_s, 0), (double)last);
    size_t index = (size_t)place;
    return (FrameBlend){&clip->frames.items[index], &clip->frames.items[MIN_OF(index + 1, last)],
                        (float)(place - (double)index)};
}

static void blend_joint(FrameBlend blend, GatherBone part, float position[3]) {
    vec3_store(glms_vec3_lerp(blend.from->joints[part], blend.to->joints[part], blend.share),
               position);
}

void gatherrig_clip_sample(const GatherRigClip *clip, double time_s, GatherBodyPose *pose,
                           GatherRigClipRoot *root) {
    if (!RIG_CHECK_SIZE(GatherBodyPose, pose, NULL)) {
        return;
    }
    FrameBlend blend = blend_at(clip, time_s);
    pose->parts = clip->parts;
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        quat_store(
            glms_quat_nlerp(blend.from->rotations[part], blend.to->rotations[part], blend.share),
            pose->rotations[part]);
    }
    blend_joint(blend, GATHER_BONE_HIPS, pose->hips);
    blend_joint(blend, GATHER_BONE_HEAD, pose->head);
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        blend_joint(blend, sided(GATHER_BONE_LEFT_HAND, side), pose->hands[side]);
        pose->grips[side] = (GatherGrip){.offset.rotation = {0, 0, 0, 1}};
    }
    if (root) {
        vec3_store(glms_vec3_lerp(blend.from->root, blend.to->root, blend.share), root->position);
        root->yaw = remainderf(glm_lerp(blend.from->yaw, blend.to->yaw, blend.share), 2 * GLM_PIf);
    }
}

void gatherrig_clip_joints(const GatherRigClip *clip, double time_s,
                           float positions[GATHER_BONE_COUNT][3]) {
    FrameBlend blend = blend_at(clip, time_s);
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        blend_joint(blend, part, positions[part]);
    }
}
