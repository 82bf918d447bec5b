// Measures the swing recogniser on motion capture: strokes that it finds, and other motion that it
// takes for one. docs/gameplay.md has the figures.
//
// The labels come from a rule, and no person checked them. In a clip whose name has "sword" in it,
// a stroke is a peak of the right wrist's speed. Nothing in any other clip is one. The rule sees
// only the wrist, at the clip's own frame rate; the recogniser follows a tool's head at 30 Hz.
#include "base/humanoid.h"
#include "gatherrig/clip.h"
#include "platform/file.h"
#include "server/game/gathering/swing.h"

#include <cglm/cglm.h>
#include <stdio.h>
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

// In the clip's own space, which is the root space of a player who does not move their root.
typedef struct {
    Reach reach;
    vec3 hips;
    float yaw;
} Moment;

static Moment moment_at(const GatherRigClip *clip, double time_s) {
    GatherBodyPose pose = {.size = sizeof pose};
    GatherRigClipRoot root;
    gatherrig_clip_sample(clip, time_s, &pose, &root);
    Moment moment = {.reach.time_ms = (uint32_t)lround(time_s * 1000), .yaw = root.yaw};
    GatherTransform *hand = &moment.reach.hands[GATHER_HAND_RIGHT];

    const float *const from[] = {pose.hips, pose.head, pose.hands[GATHER_HAND_RIGHT]};
    float *const to[] = {moment.hips, moment.reach.head, hand->position};
    for (size_t i = 0; i < COUNT_OF(from); i++) {
        memcpy(to[i], from[i], sizeof(vec3));
        glm_vec3_rotate(to[i], root.yaw, GLM_YUP);
        glm_vec3_add(to[i], root.position, to[i]);
    }

    versor turned = GLM_QUAT_IDENTITY_INIT;
    versor parent;
    for (GatherBone bone = GATHER_BONE_RIGHT_HAND; bone != GATHER_BONE_NONE;
         bone = humanoid_bone(bone)->parent) {
        memcpy(parent, pose.rotations[bone], sizeof parent);
        glm_quat_mul(parent, turned, turned);
    }
    glm_quatv(parent, root.yaw, GLM_YUP);
    glm_quat_mul(parent, turned, turned);
    memcpy(hand->rotation, turned, sizeof turned);
    return moment;
}

static float *wrist_of(Moment *moment) {
    return moment->reach.hands[GATHER_HAND_RIGHT].position;
}

// Whether a swing lands on a tree there, between the two times.
static bool lands(const GatherRigClip *clip, const vec3 tree, double from_s, double to_s) {
    SwingTarget target = {{tree[0], 0.0f, tree[2]}, TRUNK};
    SwingTrack track = {0};
    // Poses keep one beat through the whole clip, wherever a label falls.
    for (int pose = (int)(fmax(from_s - LEAD_IN_S, 0) / POSE_INTERVAL_S);
         pose * POSE_INTERVAL_S < to_s; pose++) {
        Moment moment = moment_at(clip, pose * POSE_INTERVAL_S);
        swing_record(&track, &moment.reach);
        if (swing_lands(&track, &HATCHET, &target)) {
            if (pose * POSE_INTERVAL_S >= from_s) {
                return true;
            }
            swing_restart(&track);
        }
    }
    return false;
}

// --- Strokes. ---

static float wrist_speed(const GatherRigClip *clip, double time_s) {
    Moment before = moment_at(clip, time_s - SPEED_HALF_SPAN_S);
    Moment after = moment_at(clip, time_s + SPEED_HALF_SPAN_S);
    return glm_vec3_distance(wrist_of(&before), wrist_of(&after)) / (float)(2 * SPEED_HALF_SPAN_S);
}

static bool is_stroke(const GatherRigClip *clip, double frame_s, int frame) {
    float speed = wrist_speed(clip, frame * frame_s);
    int half = (int)(STROKE_HALF_S / frame_s);
    for (int other = frame - half; other <= frame + half && speed >= STROKE_SPEED_MIN_M_PER_S;
         other++) {
        if (wrist_speed(clip, other * frame_s) > speed) {
            return false;
        }
    }
    return speed >= STROKE_SPEED_MIN_M_PER_S;
}

// The performer had no target. A player aims, so the tree is put where the stroke takes the tool's
// head farthest from the hips.
static void plant_tree(const GatherRigClip *clip, double frame_s, int frame, vec3 tree) {
    float farthest_m = -1.0f;
    for (int later = frame; later <= frame + (int)(STROKE_HALF_S / frame_s); later++) {
        Moment moment = moment_at(clip, later * frame_s);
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

typedef struct {
    int strokes;
    int recognised;
    int seconds;      // of other motion
    int struck_ahead; // seconds in which a swing landed on the tree ahead
    int struck_any;   // on any tree of a ring around the performer
} Score;

static void score_strokes(const GatherRigClip *clip, const GatherRigClipInfo *info, Score *score) {
    for (int frame = 0; frame < info->frame_count; frame++) {
        if (is_stroke(clip, info->frame_s, frame)) {
            vec3 tree;
            plant_tree(clip, info->frame_s, frame, tree);
            double time_s = frame * info->frame_s;
            score->strokes++;
            score->recognised += lands(clip, tree, time_s - STROKE_HALF_S, time_s + STROKE_HALF_S);
        }
    }
}

// --- Other motion. ---

static void score_other(const GatherRigClip *clip, const GatherRigClipInfo *info, Score *score) {
    for (int second = 0; second < (int)info->duration_s; second++) {
        Moment start = moment_at(clip, second);
        bool any = false;
        for (int bearing = 0; bearing < BEARINGS; bearing++) {
            vec3 tree = {0.0f, 0.0f, TREE_FROM_HIPS_M};
            glm_vec3_rotate(tree, start.yaw + 2 * GLM_PIf * (float)bearing / BEARINGS, GLM_YUP);
            glm_vec3_add(tree, start.hips, tree);
            bool struck = lands(clip, tree, second, second + 1);
            score->struck_ahead += struck && bearing == 0;
            any |= struck;
        }
        score->seconds++;
        score->struck_any += any;
    }
}

static void print_score(const char *name, Score score) {
    printf("%-46s %7d %10d %7d %12d %10d\n", name, score.strokes, score.recognised, score.seconds,
           score.struck_ahead, score.struck_any);
}

static bool score_file(const char *path, Score *total) {
    Buffer bytes = {0};
    Error error;
    GatherRigError clip_error = {0};
    bool was_read = file_read(path, CLIP_SIZE_MAX, &bytes, &error);
    GatherRigClip *clip =
        was_read ? gatherrig_clip_read(bytes.data, bytes.size, 0, &clip_error) : NULL;
    buffer_free(&bytes);
    if (!clip) {
        fprintf(stderr, "%s: %s\n", path, was_read ? clip_error.message : error.message);
        return false;
    }
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    const char *name = basename(path);
    Score score = {0};
    (strstr(name, "sword") ? score_strokes : score_other)(clip, &info, &score);
    gatherrig_clip_destroy(clip);

    print_score(name, score);
    *total = (Score){total->strokes + score.strokes, total->recognised + score.recognised,
                     total->seconds + score.seconds, total->struck_ahead + score.struck_ahead,
                     total->struck_any + score.struck_any};
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2 || argv[1][0] == '-') {
        fputs("Usage: swings CLIP.bvh...\n", stderr);
        return 2;
    }
    printf("%-46s %7s %10s %7s %12s %10s\n", "clip", "strokes", "recognised", "other s",
           "struck ahead", "struck any");
    Score total = {0};
    for (int i = 1; i < argc; i++) {
        if (!score_file(argv[i], &total)) {
            return 1;
        }
    }
    print_score("total", total);
    return 0;
}
