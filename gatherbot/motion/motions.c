#define CGLM_ALL_UNALIGNED

#include "gatherbot/motion/motions.h"

#include "base/humanoid.h"
#include "base/quaternion.h"
#include "base/text.h"
#include "gatherbot/process.h"
#include "gatherrig/clip.h"
#include "platform/file.h"
#include "protocol/pose/body.h"

#include <cglm/cglm.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define WALKING_CLIP_ERROR_MAX_M_PER_S 0.5
#define NOISE_M 0.0005f
#define NOISE_DEGREES 0.1f

enum {
    FADE_FRAMES = 8,
    BONES_PER_FINGER = 3,
    FINGER_BONES_PER_HAND = 5 * BONES_PER_FINGER
};

// Each finger opens and closes in its own time, so that none packs for free.
static void curl_fingers(GatherBodyPose *body, float phase) {
    body->parts |= GATHER_POSE_FINGERS;
    for (int i = 0; i < GATHER_HAND_COUNT * FINGER_BONES_PER_HAND; i++) {
        int finger = i / BONES_PER_FINGER;
        float curl = 0.6f + 0.4f * sinf(2 * GLM_PIf * phase + (float)finger);
        float side = i < FINGER_BONES_PER_HAND ? 1 : -1;
        float *rotation = body->rotations[GATHER_BONE_LEFT_THUMB_METACARPAL + i];
        if (i % FINGER_BONES_PER_HAND < BONES_PER_FINGER) {
            glm_quat(rotation, curl / 2, 0, side, 0);
        } else {
            glm_quat(rotation, curl, 0, 0, -side);
        }
    }
}

static Motion make_motion(double seconds) {
    uint32_t frame_count = (uint32_t)MAX_OF(lround(seconds * MOTION_HZ), 1);
    return (Motion){.frames = memory_alloc(frame_count, sizeof(GatherBodyPose)),
                    .frame_count = frame_count};
}

static Motion bake_action(Action action, bool fingers) {
    Motion motion = make_motion(action_seconds(action));
    motion.seamless = true;
    for (uint32_t frame = 0; frame < motion.frame_count; frame++) {
        float phase = (float)frame / (float)motion.frame_count;
        action_pose(action, phase, &motion.frames[frame]);
        if (fingers) {
            curl_fingers(&motion.frames[frame], phase);
        }
    }
    return motion;
}

static Motion bake_clip(const GatherRigClip *clip, bool fingers) {
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    Motion motion = make_motion(MIN_OF(info.duration_s, CLIP_SECONDS_MAX));
    GatherRigClipRoot root = {0};
    for (uint32_t frame = 0; frame < motion.frame_count; frame++) {
        GatherBodyPose *body = &motion.frames[frame];
        body->size = sizeof *body;
        gatherrig_clip_sample(clip, (double)frame / MOTION_HZ, body, &root);
        if (fingers) {
            curl_fingers(body, (float)frame / (2 * MOTION_HZ));
        }
    }
    motion.speed_m_per_s = glm_vec3_norm(root.position) * MOTION_HZ / (float)motion.frame_count;
    return motion;
}

static void add_clip(Motions *motions, const char *folder, const char *name, bool fingers) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder, name);
    Buffer bytes = {0};
    Error error;
    if (file_read(path, CLIP_FILE_SIZE_MAX, &bytes, &error)) {
        GatherRigError fault;
        GatherRigClip *clip = gatherrig_clip_read(buffer_text(&bytes), bytes.size, 0, &fault);
        if (clip) {
            ARRAY_PUSH(&motions->clips, bake_clip(clip, fingers));
            gatherrig_clip_destroy(clip);
        } else {
            process_complain("leaving out %s: %s", path, fault.message);
        }
    } else {
        process_complain("leaving out a clip: %s", error.message);
    }
    buffer_free(&bytes);
}

static int is_clip(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension && text_equal_nocase(extension, ".bvh");
}

static void choose_walking_clip(Motions *motions) {
    double least_error = WALKING_CLIP_ERROR_MAX_M_PER_S;
    for (size_t i = 0; i < motions->clips.count; i++) {
        double error = fabs(motions->clips.items[i].speed_m_per_s - WALK_SPEED_M_PER_S);
        if (error < least_error) {
            least_error = error;
            motions->walking_clip = &motions->clips.items[i];
        }
    }
}

bool motions_load(Motions *motions, const char *folder, bool fingers, Error *error) {
    *motions = (Motions){0};
    for (Action action = 0; action < ACTION_COUNT; action++) {
        motions->actions[action] = bake_action(action, fingers);
    }
    if (!folder) {
        return true;
    }
    struct dirent **entries;
    int count = scandir(folder, &entries, is_clip, alphasort);
    if (count < 0) {
        return error_set(error, "cannot read the folder %s: %s", folder, strerror(errno));
    }
    if (count > CLIPS_MAX) {
        process_complain("playing the first %d of the %d clips in %s", CLIPS_MAX, count, folder);
    }
    for (int i = 0; i < count; i++) {
        if (i < CLIPS_MAX) {
            add_clip(motions, folder, entries[i]->d_name, fingers);
        }
        free(entries[i]);
    }
    free(entries);
    choose_walking_clip(motions);
    return motions->clips.count > 0 ||
           error_set(error, "%s has no .bvh file that can be played", folder);
}

void motions_free(Motions *motions) {
    for (Action action = 0; action < ACTION_COUNT; action++) {
        free(motions->actions[action].frames);
    }
    for (size_t i = 0; i < motions->clips.count; i++) {
        free(motions->clips.items[i].frames);
    }
    free(motions->clips.items);
}

static void mix_in(const GatherBodyPose *old, float share, GatherBodyPose *body) {
    for (int bone = 0; bone <= GATHER_BONE_RIGHT_TOES; bone++) {
        glm_quat_nlerp(body->rotations[bone], (float *)old->rotations[bone], share,
                       body->rotations[bone]);
    }
    glm_vec3_lerp(body->hips, (float *)old->hips, share, body->hips);
    glm_vec3_lerp(body->head, (float *)old->head, share, body->head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        glm_vec3_lerp(body->hands[hand], (float *)old->hands[hand], share, body->hands[hand]);
    }
}

static void scale(GatherBodyPose *body, float factor) {
    glm_vec3_scale(body->hips, factor, body->hips);
    glm_vec3_scale(body->head, factor, body->head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        glm_vec3_scale(body->hands[hand], factor, body->hands[hand]);
    }
}

void motion_advance(MotionPlayer *player, const Motion *motion, uint32_t start) {
    bool changes = motion != player->motion;
    player->motion = motion;
    player->frame = (changes ? start : player->frame + 1) % motion->frame_count;
    player->fade_frames_left -= player->fade_frames_left > 0;
    if (player->shown && (changes || (player->frame == 0 && !motion->seamless))) {
        player->fading = player->shown;
        player->fade_frames_left = FADE_FRAMES;
    }
    player->shown = &motion->frames[player->frame];
}

void motion_pose(const MotionPlayer *player, float height_m, GatherBodyPose *body) {
    *body = *player->shown;
    if (player->fade_frames_left > 0) {
        mix_in(player->fading, glm_smooth((float)player->fade_frames_left / (FADE_FRAMES + 1)),
               body);
    }
    scale(body, height_m / HUMANOID_HEIGHT_M);
}

// Each axis is the sum of four uniform draws, which is near enough to a normal one.
static void add_noise(float vector[3], float deviation, Random *random) {
    for (int axis = 0; axis < 3; axis++) {
        uint64_t bits = random_next(random);
        uint32_t sum = (uint16_t)bits + (uint16_t)(bits >> 16) + (uint16_t)(bits >> 32) +
                       (uint16_t)(bits >> 48);
        vector[axis] += ((float)sum / UINT16_MAX - 2) * sqrtf(3) * deviation;
    }
}

void motion_add_noise(GatherBodyPose *body, Random *random) {
    float *places[] = {body->hips, body->head, body->hands[0], body->hands[1]};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        add_noise(places[i], NOISE_M, random);
    }
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        if ((pose_part_of(bone) & ~body->parts) == 0) {
            versor turn = GLM_QUAT_IDENTITY_INIT;
            add_noise(turn, glm_rad(NOISE_DEGREES) / 2, random);
            quaternion_multiply(body->rotations[bone], turn, body->rotations[bone]);
        }
    }
}

static void place_joints(const GatherBodyPose *body, float height_m,
                         vec3 joints[GATHER_BONE_COUNT]) {
    versor turns[GATHER_BONE_COUNT];
    memcpy(turns, body->rotations, sizeof turns);
    memcpy(joints[GATHER_BONE_HIPS], body->hips, sizeof(vec3));
    for (int bone = GATHER_BONE_SPINE; bone < GATHER_BONE_COUNT; bone++) {
        const HumanoidBone *link = humanoid_bone((GatherBone)bone);
        glm_vec3_scale((float *)link->offset_m, height_m / HUMANOID_HEIGHT_M, joints[bone]);
        glm_quat_rotatev(turns[link->parent], joints[bone], joints[bone]);
        glm_vec3_add(joints[link->parent], joints[bone], joints[bone]);
        quaternion_multiply(turns[link->parent], turns[bone], turns[bone]);
    }
}

float motion_worst_joint_m(const GatherBodyPose *a, const GatherBodyPose *b, float height_m) {
    vec3 joints[2][GATHER_BONE_COUNT];
    place_joints(a, height_m, joints[0]);
    place_joints(b, height_m, joints[1]);
    float worst_m = glm_vec3_distance((float *)a->head, (float *)b->head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        worst_m =
            fmaxf(worst_m, glm_vec3_distance((float *)a->hands[hand], (float *)b->hands[hand]));
    }
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        worst_m = fmaxf(worst_m, glm_vec3_distance(joints[0][bone], joints[1][bone]));
    }
    return worst_m;
}
