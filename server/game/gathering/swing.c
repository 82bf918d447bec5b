#include "server/game/gathering/swing.h"

#include "base/humanoid.h"

#include <assert.h>
#include <cglm/cglm.h>
#include <string.h>

#define HEAD_SPEED_MIN_M_PER_S 1.3f
#define HEAD_RISE_MAX_M 0.3f // a stroke is level or falls; a runner's arm rises
#define HEAD_CLIMB_MAX 0.45f // as it lands: the sine of 27 degrees
#define BODY_SPEED_MAX_M_PER_S 0.7f
#define FOOT_SPEED_MAX_M_PER_S 3.0f
#define HAND_SPEED_MAX_M_PER_S 25.0f // faster than any arm: the tracking jumped
#define HEAD_TRAVEL_MIN_M 0.5f
#define HANGING_DROP_M 0.5f   // below the player's head
#define HANGING_REACH_M 0.15f // towards the target
#define HAND_TRAVEL_MIN_M 0.3f
#define ARM_REACH_M 1.1f    // from the head to the grip, of the standard figure
#define TARGET_DEPTH_M 0.3f // how far the target goes on below its base
#define PACKED_UNIT 4096.0f // of a metre or a quaternion

enum {
    STROKE_MS = 800,
    FOOT_SPAN_MS = 90,
    GAP_MAX_MS = 250, // between two poses of one stroke
    PATH_STEPS = 8    // points tried between two poses, as a fast head can pass right through
};

typedef struct {
    uint32_t time_ms;
    vec3 grip;
    vec3 arm; // from the player's head to the grip, so that walking adds nothing to it
    vec3 head;
} Sample;

static void pack(const float *values, int count, int16_t *packed) {
    for (int i = 0; i < count; i++) {
        packed[i] = (int16_t)glm_clamp(values[i] * PACKED_UNIT, INT16_MIN, INT16_MAX);
    }
}

static void unpack(const int16_t *packed, int count, float *values) {
    for (int i = 0; i < count; i++) {
        values[i] = (float)packed[i] / PACKED_UNIT;
    }
}

static PackedReach pack_reach(const Reach *reach) {
    PackedReach packed = {.time_ms = reach->time_ms};
    pack(reach->head, 3, packed.head);
    for (int side = 0; side < GATHER_HAND_COUNT; side++) {
        pack(reach->hands[side].position, 3, packed.hand_positions[side]);
        pack(reach->hands[side].rotation, 4, packed.hand_rotations[side]);
        pack(reach->feet[side], 3, packed.feet[side]);
    }
    return packed;
}

static Reach reach_at(const SwingTrack *track, uint32_t age) {
    assert(age < track->count);
    const PackedReach *packed =
        &track->recent[(track->newest + SWING_SAMPLES_MAX - age) % SWING_SAMPLES_MAX];
    Reach reach = {.time_ms = packed->time_ms};
    memcpy(reach.grips, track->grips, sizeof reach.grips);
    unpack(packed->head, 3, reach.head);
    for (int side = 0; side < GATHER_HAND_COUNT; side++) {
        unpack(packed->hand_positions[side], 3, reach.hands[side].position);
        unpack(packed->hand_rotations[side], 4, reach.hands[side].rotation);
        unpack(packed->feet[side], 3, reach.feet[side]);
    }
    return reach;
}

void swing_record(SwingTrack *track, const Reach *reach) {
    uint32_t gap_ms = reach->time_ms - track->recent[track->newest].time_ms;
    if (gap_ms > GAP_MAX_MS) {
        track->count = track->stroke_count = 0;
    }
    if (gap_ms > 0 || track->count == 0) {
        track->newest = (track->newest + 1) % SWING_SAMPLES_MAX;
        track->count = MIN_OF(track->count + 1, SWING_SAMPLES_MAX);
        track->stroke_count = MIN_OF(track->stroke_count + 1, SWING_SAMPLES_MAX);
        track->recent[track->newest] = pack_reach(reach);
        memcpy(track->grips, reach->grips, sizeof track->grips);
    }
}

void swing_restart(SwingTrack *track) {
    track->stroke_count = MIN_OF(track->stroke_count, 1);
}

static bool holds_tool(const GatherGrip *grip, const SwingTool *tool) {
    return grip->holds == GATHER_GRIP_TOOL ||
           (tool->is_weapon && grip->holds == GATHER_SLOT_WEAPON);
}

// Moves a point from inside the transform to outside it.
static void apply(const GatherTransform *transform, vec3 point) {
    versor rotation;
    memcpy(rotation, transform->rotation, sizeof rotation);
    glm_quat_rotatev(rotation, point, point);
    for (int axis = 0; axis < 3; axis++) {
        point[axis] += transform->position[axis];
    }
}

void swing_place_tool(const Reach *reach, const SwingTool *tool, float grip[3], float head[3]) {
    // A fist closed on a handle: the tool comes out on the side of the thumb.
    static const GatherTransform FIST = {.rotation = {GLM_SQRT1_2f, 0.0f, 0.0f, GLM_SQRT1_2f}};
    GatherHand hand = tool->left_handed ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT;
    GatherHand other = tool->left_handed ? GATHER_HAND_RIGHT : GATHER_HAND_LEFT;
    if (!holds_tool(&reach->grips[hand], tool) && holds_tool(&reach->grips[other], tool)) {
        hand = other;
    }
    const GatherTransform *offset =
        holds_tool(&reach->grips[hand], tool) ? &reach->grips[hand].offset : &FIST;
    glm_vec3_zero(grip);
    glm_vec3_copy((vec3){0.0f, tool->length_m, 0.0f}, head);
    apply(offset, grip);
    apply(offset, head);
    apply(&reach->hands[hand], grip);
    apply(&reach->hands[hand], head);
}

static Sample sample_at(const SwingTrack *track, const SwingTool *tool, uint32_t age) {
    Reach reach = reach_at(track, age);
    Sample sample = {.time_ms = reach.time_ms};
    swing_place_tool(&reach, tool, sample.grip, sample.head);
    glm_vec3_sub(sample.grip, reach.head, sample.arm);
    return sample;
}

static bool is_inside(const SwingTarget *target, const vec3 point) {
    float height_m = point[1] - target->base[1];
    return hypotf(point[0] - target->base[0], point[2] - target->base[2]) <=
               target->shape.radius_m &&
           height_m >= -TARGET_DEPTH_M && height_m <= target->shape.height_m;
}

static bool passes_through(const SwingTarget *target, vec3 from, vec3 to) {
    for (int step = 1; step <= PATH_STEPS; step++) {
        vec3 point;
        glm_vec3_lerp(from, to, (float)step / PATH_STEPS, point);
        if (is_inside(target, point)) {
            return true;
        }
    }
    return false;
}

static float scale_of(const SwingTool *tool) {
    return tool->body_height_m / HUMANOID_HEIGHT_M;
}

// A short avatar may be worn by a player of any size, so reach only grows with height.
static float arm_reach_m(const SwingTool *tool) {
    return ARM_REACH_M * MAX_OF(scale_of(tool), 1.0f);
}

float swing_shortfall_m(const Reach *reach, const SwingTool *tool, const SwingTarget *target) {
    float distance_m = hypotf(reach->head[0] - target->base[0], reach->head[2] - target->base[2]);
    return distance_m - target->shape.radius_m - tool->length_m - arm_reach_m(tool);
}

// Whether an arm could have gone from one to the other.
static bool is_human(const SwingTool *tool, Sample *from, Sample *to) {
    float seconds = (float)(to->time_ms - from->time_ms) / 1000.0f;
    float reach_m = arm_reach_m(tool);
    return glm_vec3_norm(from->arm) <= reach_m && glm_vec3_norm(to->arm) <= reach_m &&
           glm_vec3_distance(from->grip, to->grip) <= HAND_SPEED_MAX_M_PER_S * seconds;
}

// Looks back along the stroke for a pose that is outside the target, and far enough from the blow.
static bool was_wound_up(const SwingTrack *track, const SwingTool *tool, const SwingTarget *target,
                         Sample *blow) {
    float scale = MIN_OF(scale_of(tool), 1.0f);
    float head_travel_m = MIN_OF(HEAD_TRAVEL_MIN_M, HAND_TRAVEL_MIN_M + tool->length_m) * scale;
    Sample later = *blow;
    for (uint32_t age = 1; age < track->stroke_count; age++) {
        Sample sample = sample_at(track, tool, age);
        if (blow->time_ms - sample.time_ms > STROKE_MS || !is_human(tool, &sample, &later)) {
            return false;
        }
        if (!is_inside(target, sample.head) && blow->head[1] - sample.head[1] <= HEAD_RISE_MAX_M &&
            glm_vec3_distance(sample.head, blow->head) >= head_travel_m &&
            glm_vec3_distance(sample.arm, blow->arm) >= HAND_TRAVEL_MIN_M * scale) {
            return true;
        }
        later = sample;
    }
    return false;
}

// An arm that drops to the player's side brings a tool down fast, and is no blow.
static bool hangs(const SwingTool *tool, const SwingTarget *target, Sample *blow) {
    vec3 toward;
    glm_vec3_sub((float *)target->base, blow->grip, toward);
    toward[1] = 0.0f;
    glm_vec3_normalize(toward);
    return blow->arm[1] < -HANGING_DROP_M * scale_of(tool) &&
           glm_vec3_dot(blow->arm, toward) < HANGING_REACH_M * scale_of(tool);
}

static float speed_m_per_s(const float from[3], const float to[3], uint32_t span_ms) {
    return glm_vec3_distance((float *)from, (float *)to) * 1000.0f / (float)span_ms;
}

// Whoever chops stands their ground. An arm also swings, and just as fast, to balance a run, a leap
// or a kick; what gives those away is a body that travels, or a foot that flies.
static bool stands_firm(const SwingTrack *track) {
    Reach blow = reach_at(track, 0);
    Reach first = blow;
    Reach later = blow;
    for (uint32_t age = 1; age < track->count; age++) {
        Reach reach = reach_at(track, age);
        if (blow.time_ms - reach.time_ms > STROKE_MS) {
            break;
        }
        first = reach;
        // Over a few poses, so that one bad estimate of a leg spoils no stroke.
        uint32_t span_ms = later.time_ms - reach.time_ms;
        if (span_ms < FOOT_SPAN_MS) {
            continue;
        }
        for (size_t foot = 0; foot < COUNT_OF(reach.feet); foot++) {
            if (speed_m_per_s(reach.feet[foot], later.feet[foot], span_ms) >
                FOOT_SPEED_MAX_M_PER_S) {
                return false;
            }
        }
        later = reach;
    }
    float travel_m = hypotf(blow.head[0] - first.head[0], blow.head[2] - first.head[2]);
    uint32_t span_ms = MAX_OF(blow.time_ms - first.time_ms, STROKE_MS / 2);
    return travel_m <= BODY_SPEED_MAX_M_PER_S * (float)span_ms / 1000.0f;
}

bool swing_lands(const SwingTrack *track, const SwingTool *tool, const SwingTarget *target) {
    if (track->stroke_count < 2) {
        return false;
    }
    Sample blow = sample_at(track, tool, 0);
    Sample before = sample_at(track, tool, 1);
    float seconds = (float)(blow.time_ms - before.time_ms) / 1000.0f;
    float step_m = glm_vec3_distance(before.head, blow.head);
    return step_m >= HEAD_SPEED_MIN_M_PER_S * seconds &&
           blow.head[1] - before.head[1] <= HEAD_CLIMB_MAX * step_m &&
           passes_through(target, before.head, blow.head) && !hangs(tool, target, &blow) &&
           was_wound_up(track, tool, target, &blow) && stands_firm(track);
}
