#include "tests/server/game/collision/walker.h"

#define FRAME_S (WALKER_FRAME_US / 1e6F)
#define RADIUS_M 0.2F
#define HEIGHT_M 1.7F
#define STEP_M 0.35F
#define GRAVITY_M_PER_S2 9.81F
#define JUMP_M_PER_S 5.2F // to 1.4 m
#define HOP_MAX_M 10.0F

static const vec2s TOUR[] = {{{3.5F, 0}},    {{6.5F, 0}},      {{9, -4.35F}},    {{11, -4.35F}},
                             {{13, 0}},      {{11, -4.35F}},   {{9, -4.35F}},    {{5.8F, 2.5F}},
                             {{5.8F, 4.2F}}, {{13, 4.2F}},     {{12, -3}},       {{3, -7}},
                             {{0.7F, -12}},  {{-8, -6}},       {{-20, 0}},       {{-24, 13}},
                             {{-3.5F, 15}},  {{-3.5F, 20.3F}}, {{-2.5F, 20.3F}}, {{-2.5F, 12}},
                             {{0, 0}}};

static float between(Walker *walker, float low, float high) {
    return low + (high - low) * (float)random_unit(&walker->random);
}

static bool is_over(const LevelBox *box, vec3s point, float radius_m) {
    return point.x > box->min.x - radius_m && point.x < box->max.x + radius_m &&
           point.z > box->min.z - radius_m && point.z < box->max.z + radius_m;
}

// Whether an upright body, or a point, is clear of every box.
static bool fits(vec3s feet, float radius_m, float height_m) {
    size_t count;
    const LevelBox *boxes = level_boxes(&count);
    for (size_t i = 0; i < count; i++) {
        if (is_over(&boxes[i], feet, radius_m) && feet.y < boxes[i].max.y &&
            feet.y + height_m > boxes[i].min.y) {
            return false;
        }
    }
    return MAX_OF(fabsf(feet.x), fabsf(feet.z)) < LEVEL_RADIUS_M - 1;
}

// The highest floor that is at most `above_m` over the feet.
static float floor_at(vec3s feet, float radius_m, float above_m) {
    size_t count;
    const LevelBox *boxes = level_boxes(&count);
    float floor = level_ground_height(feet.x, feet.z);
    for (size_t i = 0; i < count; i++) {
        if (is_over(&boxes[i], feet, radius_m) && boxes[i].max.y <= feet.y + above_m) {
            floor = MAX_OF(floor, boxes[i].max.y);
        }
    }
    return floor;
}

Walker walker_create(uint64_t seed, bool is_in_vr) {
    Walker walker = {.random = {seed}, .is_in_vr = is_in_vr, .is_grounded = true};
    walker.speed_m_per_s = fminf(between(&walker, 2, 11), 8);
    return walker;
}

Position walker_position(const Walker *walker) {
    return position_from_metres((double[]){walker->feet.x, walker->feet.y, walker->feet.z});
}

static void steer(Walker *walker) {
    vec2s goal = TOUR[walker->waypoint];
    vec2s way = {{goal.x - walker->feet.x, goal.y - walker->feet.z}};
    if (glms_vec2_norm(way) < 0.25F || ++walker->frames_on_leg > 600) {
        walker->waypoint = (walker->waypoint + 1) % COUNT_OF(TOUR);
        walker->feats.tours += walker->waypoint == 0;
        walker->frames_on_leg = 0;
    }
    if (walker->frames_astray > 0) {
        walker->frames_astray--;
    } else if (random_below(&walker->random, 300) == 0) {
        walker->frames_astray = (int)random_below(&walker->random, 60);
        walker->heading = between(walker, 0, 2 * GLM_PIf);
    } else {
        walker->heading = atan2f(way.x, way.y);
    }
}

// One axis at a time, so that it slides along walls.
static void slide(Walker *walker, int axis, float distance_m) {
    vec3s next = walker->feet;
    next.raw[axis] += distance_m;
    next.y = MAX_OF(next.y, floor_at(next, RADIUS_M, STEP_M));
    if (fits(next, RADIUS_M, HEIGHT_M)) {
        walker->feats.stairs += next.y > walker->feet.y + 0.15F;
        walker->feet = next;
    }
}

static void rise_or_fall(Walker *walker) {
    if (walker->is_grounded && random_below(&walker->random, 90) == 0) {
        walker->rising_m_per_s = JUMP_M_PER_S;
        walker->feats.jumps++;
    }
    walker->rising_m_per_s -= GRAVITY_M_PER_S2 * FRAME_S;
    float floor = floor_at(walker->feet, RADIUS_M, 0);
    vec3s next = walker->feet;
    next.y = MAX_OF(next.y + walker->rising_m_per_s * FRAME_S, floor);
    walker->is_grounded = next.y <= floor;
    bool is_free = fits(next, RADIUS_M, HEIGHT_M);
    walker->feet = is_free ? next : walker->feet;
    walker->highest = MAX_OF(walker->highest, walker->feet.y);
    if (walker->is_grounded || !is_free) {
        walker->rising_m_per_s = 0;
    }
    if (walker->is_grounded) {
        walker->feats.falls += walker->highest - floor > 2.5F;
        walker->highest = floor;
    }
}

// Throws an arc from the hand, and goes where it lands if there is room to stand there.
static void hop(Walker *walker) {
    vec3s point = walker->feet;
    for (int i = 0; i < 2; i++) {
        point.x += between(walker, -0.2F, 0.2F);
        point.z += between(walker, -0.2F, 0.2F);
        point.y += between(walker, 0.45F, 0.75F);
        if (!fits(point, 0.1F, 0)) {
            return;
        }
    }
    float heading = walker->heading + between(walker, -0.5F, 0.5F);
    float pitch = between(walker, -0.5F, GLM_PI_4f);
    vec3s velocity = {{sinf(heading) * cosf(pitch), sinf(pitch), cosf(heading) * cosf(pitch)}};
    velocity = glms_vec3_scale(velocity, 9);
    while (point.y > floor_at(point, 0, 0) + 0.05F) {
        velocity.y -= GRAVITY_M_PER_S2 * 0.002F;
        point = glms_vec3_muladds(velocity, 0.002F, point);
        if (!fits(point, 0.08F, 0)) {
            return;
        }
    }
    point.y = floor_at(point, 0, 0);
    float distance_m = glms_vec3_distance(point, walker->feet);
    if (distance_m <= HOP_MAX_M && fits(point, RADIUS_M, HEIGHT_M)) {
        walker->feet = point;
        walker->highest = point.y;
        walker->frames_resting = (int)ceilf(distance_m / 8 / FRAME_S); // to keep to the top speed
        walker->feats.hops++;
    }
}

void walker_run_frame(Walker *walker) {
    if (walker->frames_resting > 0) {
        walker->frames_resting--;
        return;
    }
    steer(walker);
    float stride_m = walker->speed_m_per_s * FRAME_S;
    slide(walker, 0, sinf(walker->heading) * stride_m);
    slide(walker, 2, cosf(walker->heading) * stride_m);
    rise_or_fall(walker);
    if (walker->is_in_vr && walker->is_grounded && random_below(&walker->random, 40) == 0) {
        hop(walker);
    }
}
