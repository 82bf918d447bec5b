// Chopping and mining strokes. The wrist is led along an arc, two-bone inverse kinematics finds the
// elbow, and the tool follows the forearm, cocked by a wrist that opens as the blow lands.
#include "base/humanoid.h"
#include "base/random.h"
#include "server/game/gathering/swing.h"
#include "tests/swings/trials.h"

#include <cglm/cglm.h>

#define ARM_BONE_M 0.27f // the upper arm, and the forearm with the palm, of the standard figure
#define NOISE_M 0.003f
#define POSE_INTERVAL_S (1.0f / 30)

// The slant is that of the stroke's plane: 0 comes from overhead, and 90 from the hand's own side.
// The pitch is how far above level the arm points as the blow lands.
static const struct {
    const char *name;
    float slant_degrees[2];
    float pitch_degrees[2];
    ContentShape shape; // of the built-in tree or rock
    float length_m;     // of the built-in tool
} KINDS[STROKE_KIND_COUNT] = {
    {"overhead chop", {-10, 25}, {-45, 5}, {0.5f, 2.5f}, 0.5f},
    {"diagonal chop", {25, 65}, {-55, 5}, {0.5f, 2.5f}, 0.5f},
    {"side chop", {65, 100}, {-55, 5}, {0.5f, 2.5f}, 0.5f},
    {"backhand chop", {-95, -30}, {-50, 0}, {0.5f, 2.5f}, 0.5f},
    {"mining", {-15, 35}, {-75, -45}, {0.7f, 1.3f}, 0.5f},
};

typedef struct {
    SwingTool tool;
    float scale;
    float side; // +1 for the left hand, as +X is to the left
    vec3 blow;  // the arm's direction as the blow lands
    vec3 back;  // at right angles to that, towards the wind-up
    float arc_radians;
    float raise_s, hold_s, stroke_s;
    float lean_m, crouch_m, step_m;
} Stroke;

static float between(Random *random, float least, float most) {
    return glm_lerp(least, most, (float)random_unit(random));
}

static Stroke draw_stroke(StrokeKind kind, Random *random) {
    Stroke stroke = {.tool.length_m = KINDS[kind].length_m};
    stroke.tool.left_handed = random_below(random, 2);
    stroke.tool.body_height_m = between(random, 1.2f, 2.0f);
    stroke.scale = stroke.tool.body_height_m / HUMANOID_HEIGHT_M;
    stroke.side = stroke.tool.left_handed ? 1.0f : -1.0f;

    const float *slants = KINDS[kind].slant_degrees;
    const float *pitches = KINDS[kind].pitch_degrees;
    float slant = glm_rad(between(random, slants[0], slants[1]));
    float pitch = glm_rad(between(random, pitches[0], pitches[1]));
    glm_vec3_copy((vec3){0, sinf(pitch), cosf(pitch)}, stroke.blow);
    glm_vec3_scale((vec3){0, cosf(pitch), -sinf(pitch)}, cosf(slant), stroke.back);
    stroke.back[0] = stroke.side * sinf(slant);

    stroke.arc_radians = glm_rad(between(random, 60, 140));
    stroke.raise_s = between(random, 0.4f, 1.0f);
    stroke.hold_s = between(random, 0, 0.4f);
    stroke.stroke_s = between(random, 0.15f, 0.7f);
    stroke.lean_m = between(random, 0, 0.25f) * stroke.scale;
    stroke.crouch_m = between(random, 0, kind == STROKE_MINING ? 0.4f : 0.2f) * stroke.scale;
    stroke.step_m = random_below(random, 4) == 0 ? between(random, 0.1f, 0.4f) * stroke.scale : 0;
    return stroke;
}

// 1 at the top of the wind-up, 0 at the blow. The arm rises smoothly, and speeds up as it falls.
static float wound_at(const Stroke *stroke, float time_s) {
    float fallen = (time_s - stroke->raise_s - stroke->hold_s) / stroke->stroke_s;
    return fallen < 0 ? glm_smoothstep(0, stroke->raise_s, time_s)
                      : 1 - glm_pow2(glm_min(fallen, 1));
}

static void direction_in_plane(const Stroke *stroke, float radians, vec3 direction) {
    glm_vec3_scale((float *)stroke->blow, cosf(radians), direction);
    glm_vec3_muladds((float *)stroke->back, sinf(radians), direction);
}

static Reach pose_at(const Stroke *stroke, float time_s) {
    float wound = wound_at(stroke, time_s);
    float scale = stroke->scale;
    float stepped = glm_smoothstep(stroke->raise_s - 0.2f,
                                   stroke->raise_s + stroke->hold_s + stroke->stroke_s, time_s);
    Reach reach = {
        .time_ms = (uint32_t)lroundf(time_s * 1000),
        .head = {0, 1.46f * scale - stroke->crouch_m * (1 - wound),
                 stroke->lean_m * (1 - wound) + stroke->step_m * stepped / 2},
        .feet = {{0.1f, 0, stroke->step_m * stepped}, {-0.1f, 0, 0}},
    };

    // The wrist is nearer to the shoulder at the top. With two bones of one length, the forearm
    // leaves the line from shoulder to wrist by the angle whose cosine is their extension.
    float extension = glm_lerp(0.92f, 0.6f, wound);
    float arm_radians = stroke->arc_radians * wound;
    float forearm_radians = arm_radians + acosf(extension);
    GatherHand hand = stroke->tool.left_handed ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT;
    GatherTransform *wrist = &reach.hands[hand];
    vec3 direction;
    direction_in_plane(stroke, arm_radians, direction);
    glm_vec3_add(reach.head, (vec3){0.16f * scale * stroke->side, -0.17f * scale, 0},
                 wrist->position);
    glm_vec3_muladds(direction, 2 * ARM_BONE_M * scale * extension, wrist->position);

    versor turned;
    direction_in_plane(stroke, forearm_radians + glm_rad(glm_lerp(20, 70, wound)), direction);
    glm_quat_from_vecs(GLM_YUP, direction, turned);
    glm_vec4_ucopy(turned, wrist->rotation);
    reach.grips[hand] = (GatherGrip){GATHER_GRIP_TOOL, {.rotation = {0, 0, 0, 1}}};
    return reach;
}

static void add_noise(Random *random, float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] += between(random, -NOISE_M, NOISE_M);
    }
}

const char *stroke_kind_name(StrokeKind kind) {
    return KINDS[kind].name;
}

void score_made_stroke(StrokeKind kind, uint64_t seed, SwingScore *score) {
    Random random = {seed * STROKE_KIND_COUNT + kind};
    Stroke stroke = draw_stroke(kind, &random);
    float blow_s = stroke.raise_s + stroke.hold_s + stroke.stroke_s;

    // A player aims, so the target stands where the tool's head bites into it. A rock is struck
    // from above, so its top is there too.
    Reach blow = pose_at(&stroke, blow_s);
    vec3 grip;
    vec3 head;
    swing_place_tool(&blow, &stroke.tool, grip, head);
    SwingTarget target = {.shape = KINDS[kind].shape};
    float bite_m = between(&random, 0.05f, 0.3f);
    target.base[0] = head[0];
    target.base[1] = glm_max(0, head[1] + bite_m - target.shape.height_m);
    target.base[2] = head[2] + target.shape.radius_m - bite_m;

    SwingTrack track = {0};
    bool landed = false;
    float first_s = between(&random, 0, POSE_INTERVAL_S);
    for (int pose = 0; !landed && (float)pose * POSE_INTERVAL_S < blow_s + 0.2f; pose++) {
        float time_s = first_s + (float)pose * POSE_INTERVAL_S;
        Reach reach = pose_at(&stroke, time_s);
        add_noise(&random, reach.head);
        add_noise(&random, reach.hands[GATHER_HAND_LEFT].position);
        add_noise(&random, reach.hands[GATHER_HAND_RIGHT].position);
        swing_record(&track, &reach);
        if (swing_lands(&track, &stroke.tool, &target)) {
            // One that lands while the tool is being raised is not this stroke.
            landed = time_s > stroke.raise_s;
            swing_restart(&track);
        }
    }
    score->strokes++;
    score->recognised += landed;
}
