// Motion capture, played to the recogniser. The rule that labels strokes sees only the wrist, at
// the clip's own frame rate; the recogniser follows a tool's head.
#include "base/humanoid.h"
#include "base/quaternion.h"
#include "gatherrig/clip.h"
#include "platform/file.h"
#include "server/game/gathering/swing.h"
#include "tests/swings/trials.h"

#include <cglm/cglm.h>
#include <string.h>

#define POSE_INTERVAL_S 0.033
#define LEAD_IN_S 1.0
#define STROKE_SPEED_MIN_M_PER_S 1.5f // of the wrist
#define STROKE_HALF_S 0.3             // a peak is the fastest moment this far either side
#define SPEED_HALF_SPAN_S 0.025
#define BITE_M 0.2f // how far into the trunk a stroke is aimed
#define TREE_FROM_HIPS_M 1.2f

enum {
    CLIP_SIZE_MAX = 64 << 20,
    BEARINGS = 8
};

// The built-in hatchet and tree.
static const SwingTool HATCHET = {.length_m = 0.5f, .body_height_m = HUMANOID_HEIGHT_M};
static const ContentShape TRUNK = {.radius_m = 0.5f, .height_m = 2.5f};

// A clip, with the hatchet in one of its hands.
typedef struct {
    const GatherRigClip *clip;
    GatherHand hand;
} Take;

// In the clip's own space, which is the root space of a player who does not move their root.
typedef struct {
    Reach reach;
    vec3 hips;
    float yaw;
} Moment;

static Moment moment_at(const Take *take, double time_s) {
    GatherBodyPose pose = {.size = sizeof pose};
    GatherRigClipRoot root;
    gatherrig_clip_sample(take->clip, time_s, &pose, &root);
    Moment moment = {.reach.time_ms = (uint32_t)lround(time_s * 1000), .yaw = root.yaw};
    GatherTransform *hand = &moment.reach.hands[take->hand];

    glm_vec3_copy(pose.hips, moment.hips);
    glm_vec3_copy(pose.head, moment.reach.head);
    glm_vec3_copy(pose.hands[take->hand], hand->position);
    humanoid_position_in_root_space(&pose, GATHER_BONE_LEFT_FOOT, moment.reach.feet[0]);
    humanoid_position_in_root_space(&pose, GATHER_BONE_RIGHT_FOOT, moment.reach.feet[1]);
    float *const points[] = {moment.hips, moment.reach.head, hand->position, moment.reach.feet[0],
                             moment.reach.feet[1]};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        glm_vec3_rotate(points[i], root.yaw, GLM_YUP);
        glm_vec3_add(points[i], root.position, points[i]);
    }

    versor turned;
    versor facing;
    humanoid_rotation_in_root_space(
        &pose, take->hand == GATHER_HAND_LEFT ? GATHER_BONE_LEFT_HAND : GATHER_BONE_RIGHT_HAND,
        turned);
    glm_quatv(facing, root.yaw, GLM_YUP);
    quaternion_multiply(facing, turned, turned);
    memcpy(hand->rotation, turned, sizeof turned);
    return moment;
}

static float *wrist_of(Moment *moment) {
    return moment->reach.hands[GATHER_HAND_RIGHT].position;
}

// Whether a swing lands on a tree there, between the two times.
static bool lands(const Take *take, const vec3 tree, double from_s, double to_s) {
    SwingTarget target = {{tree[0], 0.0f, tree[2]}, TRUNK};
    SwingTrack track = {0};
    SwingTool tool = HATCHET;
    tool.left_handed = take->hand == GATHER_HAND_LEFT;
    // Poses keep one beat through the whole clip, wherever a label falls.
    for (int pose = (int)(fmax(from_s - LEAD_IN_S, 0) / POSE_INTERVAL_S);
         pose * POSE_INTERVAL_S < to_s; pose++) {
        Moment moment = moment_at(take, pose * POSE_INTERVAL_S);
        swing_record(&track, &moment.reach);
        if (swing_lands(&track, &tool, &target)) {
            if (pose * POSE_INTERVAL_S >= from_s) {
                return true;
            }
            swing_restart(&track);
        }
    }
    return false;
}

// --- Strokes. ---

static float wrist_speed(const Take *take, double time_s) {
    Moment before = moment_at(take, time_s - SPEED_HALF_SPAN_S);
    Moment after = moment_at(take, time_s + SPEED_HALF_SPAN_S);
    return glm_vec3_distance(wrist_of(&before), wrist_of(&after)) / (float)(2 * SPEED_HALF_SPAN_S);
}

static bool is_stroke(const Take *take, double frame_s, int frame) {
    float speed = wrist_speed(take, frame * frame_s);
    int half = (int)(STROKE_HALF_S / frame_s);
    for (int other = frame - half; other <= frame + half && speed >= STROKE_SPEED_MIN_M_PER_S;
         other++) {
        if (wrist_speed(take, other * frame_s) > speed) {
            return false;
        }
    }
    return speed >= STROKE_SPEED_MIN_M_PER_S;
}

// The performer had no target. A player aims, so the tree is put where the stroke takes the tool's
// head farthest from the hips.
static void plant_tree(const Take *take, double frame_s, int frame, vec3 tree) {
    float farthest_m = -1.0f;
    for (int later = frame; later <= frame + (int)(STROKE_HALF_S / frame_s); later++) {
        Moment moment = moment_at(take, later * frame_s);
        vec3 grip;
        vec3 head;
        vec3 out;
        swing_place_tool(&moment.reach, &HATCHET, grip, head);
        glm_vec3_sub(head, moment.hips, out);
        out[1] = 0.0f;
        if (glm_vec3_norm(out) > farthest_m) {
            farthest_m = glm_vec3_norm(out);
            glm_vec3_scale_as(out, TRUNK.radius_m - BITE_M, out);
            glm_vec3_add(head, out, tree);
        }
    }
}

static void score_strokes(const Take *take, const GatherRigClipInfo *info, SwingScore *score) {
    for (int frame = 0; frame < info->frame_count; frame++) {
        if (is_stroke(take, info->frame_s, frame)) {
            vec3 tree;
            plant_tree(take, info->frame_s, frame, tree);
            double time_s = frame * info->frame_s;
            score->strokes++;
            score->recognised += lands(take, tree, time_s - STROKE_HALF_S, time_s + STROKE_HALF_S);
        }
    }
}

// --- Other motion. ---

static void score_other(const Take *take, const GatherRigClipInfo *info, SwingScore *score) {
    for (int second = 0; second < (int)info->duration_s; second++) {
        Moment start = moment_at(take, second);
        bool any = false;
        for (int bearing = 0; bearing < BEARINGS; bearing++) {
            vec3 tree = {0.0f, 0.0f, TREE_FROM_HIPS_M};
            glm_vec3_rotate(tree, start.yaw + 2 * GLM_PIf * (float)bearing / BEARINGS, GLM_YUP);
            glm_vec3_add(tree, start.hips, tree);
            bool struck = lands(take, tree, second, second + 1);
            score->struck_ahead += struck && bearing == 0;
            any |= struck;
        }
        score->seconds++;
        score->struck_any += any;
    }
}

bool score_clip(const char *path, GatherHand hand, SwingScore *score, Error *error) {
    Buffer bytes = {0};
    GatherRigError why = {0};
    bool was_read = file_read(path, CLIP_SIZE_MAX, &bytes, error);
    GatherRigClip *clip = was_read ? gatherrig_clip_read(bytes.data, bytes.size, 0, &why) : NULL;
    buffer_free(&bytes);
    if (!clip) {
        return was_read && error_set(error, "%s", why.message);
    }
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    Take take = {clip, hand};
    if (!strstr(basename(path), "sword")) {
        score_other(&take, &info, score);
    } else if (hand == GATHER_HAND_RIGHT) {
        score_strokes(&take, &info, score);
    }
    gatherrig_clip_destroy(clip);
    return true;
}
