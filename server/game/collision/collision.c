#include "server/game/collision/collision.h"

#include "server/game/collision/route.h"

#include <assert.h>
#include <stdlib.h>

#define BODY_RADIUS_M 0.6F     // how far past an edge a player can still be standing on it
#define STANDING_HEIGHT_M 0.3F // over a floor; a capsule rides up to this high on a slope
#define CHEST_HEIGHT_M 1.4F
#define REACH_SHARE_OF_JUMP 0.75F // the rest of the jump height is a margin, and is air
#define THING_RADIUS_MAX_M 1.5F   // of a solid that is taken for the thing inside it
#define THING_SKIN_M 0.05F        // a door may be placed on its wall, or just in it

#define HOP_MIN_M 1.0F       // anything shorter is a step
#define VERTICAL_COST 0.125F // so that jumps are free, and a fall can have 8 times the top speed
#define TAKE_OFF_RADIUS_MAX_M 8.0F
#define FALL_OUT_DEPTH_M 10.0F // below the whole mesh

// The time that one move is taken to stand for, at least and at most.
#define MOVE_SPAN_MIN_S 0.15F
#define MOVE_SPAN_MAX_S 0.5F

// The slowest fall that passes. It begins after a second for the jump and two for late moves.
#define HANG_US (3 * US_PER_S)
#define GRAVITY_M_PER_S2 3.0F
#define SINK_MAX_M_PER_S 6.0F

// What searches may cost, in rays. Each player has a share, and so has the world. When the world's
// has gone, a search is cut down to what a corner takes.
static const RateLimit PLAYER_WORK = {.interval_us = 500, .burst = 60000};
static const RateLimit WORLD_WORK = {.interval_us = 4, .burst = 120000};

enum {
    CORNER_WORK = 500,
    LIFTS_MAX = 16 // surfaces that are tried, over a place that is not free
};

static const vec3s UP = {{0, 1, 0}};
static const vec3s DOWN = {{0, -1, 0}};

static vec3s knee_at(const Collider *collider, Position position) {
    assert(collider->mesh);
    return point_raised(mesh_point(collider->mesh, position), KNEE_HEIGHT_M);
}

static float seconds_between(uint64_t earlier_us, uint64_t later_us) {
    return later_us > earlier_us ? (float)(later_us - earlier_us) / US_PER_S : 0;
}

// The height of a floor that is at most `depth_m` under the feet, or -INFINITY.
static float floor_under(Tracer *tracer, vec3s knee, float depth_m) {
    vec3s feet = point_raised(knee, -KNEE_HEIGHT_M);
    float floor = knee.y - mesh_cast(tracer, knee, DOWN, KNEE_HEIGHT_M + depth_m).distance_m;
    if (feet.y - floor <= STANDING_HEIGHT_M) {
        return floor;
    }
    return fmaxf(floor,
                 mesh_find_ledge(tracer, feet, BODY_RADIUS_M, STANDING_HEIGHT_M, KNEE_HEIGHT_M));
}

// --- Moving. ---

void collision_place(const Collider *collider, Footing *footing, Position position,
                     uint64_t now_us) {
    footing->apex = mesh_point(collider->mesh, position).y + collider->jump_m;
    // A client may load a level before it lets the player fall.
    footing->took_off_us = NEVER_US;
    footing->doubt_m = 0;
    footing->doubt_ends_us = now_us + HANG_US;
    footing->moved_us = now_us;
}

static float height_allowed(const Footing *footing, uint64_t now_us) {
    float aloft_s = seconds_between(footing->took_off_us, now_us);
    float falling_s = MAX_OF(aloft_s - (float)HANG_US / US_PER_S, 0);
    return footing->apex - falling_s * MIN_OF(GRAVITY_M_PER_S2 * falling_s / 2, SINK_MAX_M_PER_S);
}

// Whether a jump or a fall can have brought the player here. A floor that they may have left unseen
// is looked for only when nothing else explains their height, since that search is a wide one.
static bool keep_footing(Tracer *tracer, const Collider *collider, Footing *footing, vec3s knee,
                         uint64_t now_us) {
    vec3s feet = point_raised(knee, -KNEE_HEIGHT_M);
    float allowed = height_allowed(footing, now_us);
    float floor = floor_under(&(Tracer){collider->mesh, 0}, knee, collider->jump_m);
    if (feet.y - floor <= STANDING_HEIGHT_M) {
        footing->doubt_m = 0;
        footing->doubt_ends_us = now_us + HANG_US;
    } else if (isinf(floor) && feet.y > allowed && now_us < footing->doubt_ends_us) {
        float radius_m = MIN_OF(BODY_RADIUS_M + footing->doubt_m, TAKE_OFF_RADIUS_MAX_M);
        float below_m = MIN_OF(collider->jump_m, TAKE_OFF_RADIUS_MAX_M);
        floor = fminf(mesh_find_ledge(tracer, feet, radius_m, below_m, radius_m), feet.y);
        footing->doubt_m = 0;
        footing->doubt_ends_us = 0;
    }
    if (isinf(floor)) {
        footing->took_off_us = MIN_OF(footing->took_off_us, now_us);
        return feet.y <= allowed;
    }
    // They may still be rising from a higher floor than the one that is under them now.
    footing->apex = MAX_OF(floor + collider->jump_m, MIN_OF(allowed, feet.y + collider->jump_m));
    footing->took_off_us = now_us;
    return true;
}

// How far the player may have gone, besides the straight line, while moves were lost.
static float missed_distance(const Footing *footing, const Stride *stride) {
    if (stride->moves_missed == 0) {
        return 0;
    }
    // Either may be too short: the last move can have come late, and the client can send seldom.
    float by_count_s = (float)(stride->moves_missed + 1) * MOVE_SPAN_MIN_S;
    float by_clock_s = seconds_between(footing->moved_us, stride->now_us);
    return stride->speed_m_per_s * MAX_OF(by_count_s, by_clock_s);
}

static uint32_t work_left(const Rate *rate, RateLimit limit, uint64_t now_us) {
    uint64_t owed = (MAX_OF(rate->paid_until_us, now_us) - now_us) / limit.interval_us;
    return limit.burst - (uint32_t)MIN_OF(owed, limit.burst);
}

// The world's debt has a ceiling, so that honest players do not pay for a flood long after it.
static void charge_search(Footing *footing, const Stride *stride, uint32_t work) {
    uint32_t world_work = work_left(stride->all_searches, WORLD_WORK, stride->now_us);
    rate_charge(&footing->searches, work * PLAYER_WORK.interval_us, stride->now_us);
    rate_charge(stride->all_searches, MIN_OF(work, world_work) * WORLD_WORK.interval_us,
                stride->now_us);
}

static RouteLimits route_limits(const Collider *collider, const Footing *footing,
                                const Stride *stride, float straight_m) {
    float missed_m = missed_distance(footing, stride);
    uint32_t world_work = work_left(stride->all_searches, WORLD_WORK, stride->now_us);
    uint32_t own_work = work_left(&footing->searches, PLAYER_WORK, stride->now_us);
    RouteLimits limits = {.climb_m = collider->jump_m,
                          .jump_m = collider->jump_m,
                          .work_max = MIN_OF(own_work, MAX_OF(world_work, CORNER_WORK))};
    if (missed_m > 0) {
        limits.walk_m = MIN_OF(straight_m + missed_m, stride->allowance_m);
        limits.climb_m = MAX_OF(limits.climb_m, stride->hop_m);
    } else {
        // With nothing lost, a move only clips a corner. It does not stand for a walk to the door.
        float span_s = glm_clamp(seconds_between(footing->moved_us, stride->now_us),
                                 MOVE_SPAN_MIN_S, MOVE_SPAN_MAX_S);
        limits.walk_m = MIN_OF(1.2F * straight_m + 0.4F, stride->speed_m_per_s * span_s);
    }
    limits.may_hop = straight_m >= HOP_MIN_M && stride->hop_m >= HOP_MIN_M;
    return limits;
}

// Only what goes beyond the few rays that every move takes is left on `tracer`, to be charged.
static StrideVerdict judge(Tracer *tracer, const Collider *collider, Footing *footing,
                           const Stride *stride, double *cost_m) {
    vec3s from = knee_at(collider, stride->from);
    vec3s to = knee_at(collider, stride->to);
    float rise_m = to.y - from.y;
    float ground_m = point_ground_distance(from, to);
    if (MAX_OF(hypotf(ground_m, rise_m * VERTICAL_COST), rise_m) > stride->allowance_m) {
        return STRIDE_TOO_LONG;
    }
    RouteLimits limits = route_limits(collider, footing, stride, glms_vec3_distance(from, to));
    Tracer uncharged = *tracer;
    float route_m = route_is_direct(&uncharged, from, to, &limits)
                        ? ground_m
                        : route_find(tracer, from, to, &limits);
    if (isinf(route_m)) {
        return STRIDE_BLOCKED;
    }
    if (to.y < mesh_bottom(collider->mesh) - FALL_OUT_DEPTH_M) {
        return STRIDE_FELL_OUT;
    }
    footing->doubt_m += stride->moves_missed > 0 ? limits.walk_m : MIN_OF(ground_m, limits.walk_m);
    if (stride->moves_missed > 0 && tracer->work < limits.work_max) {
        footing->doubt_ends_us = stride->now_us + HANG_US;
    }
    if (!keep_footing(tracer, collider, footing, to, stride->now_us)) {
        return STRIDE_FLYING;
    }
    *cost_m = MIN_OF(hypotf(route_m, rise_m * VERTICAL_COST), stride->allowance_m);
    return STRIDE_ALLOWED;
}

StrideVerdict collision_judge(const Collider *collider, Footing *footing, const Stride *stride,
                              double *cost_m) {
    Tracer tracer = {collider->mesh, 0};
    StrideVerdict verdict = judge(&tracer, collider, footing, stride, cost_m);
    charge_search(footing, stride, tracer.work);
    footing->moved_us = stride->now_us;
    return verdict;
}

// --- Standing. ---

bool collision_drop(const Collider *collider, Position *position) {
    Tracer tracer = {collider->mesh, 0};
    vec3s knee = knee_at(collider, *position);
    float floor = floor_under(&tracer, knee, INFINITY);
    if (isinf(floor)) {
        return false;
    }
    int32_t floor_mm = mesh_position(collider->mesh, (vec3s){{0, floor, 0}}).mm[1];
    position->mm[1] = MIN_OF(position->mm[1], floor_mm);
    return true;
}

PlaceKind collision_classify(const Collider *collider, Position position, uint32_t *work) {
    Tracer tracer = {collider->mesh, 0};
    vec3s knee = knee_at(collider, position);
    PlaceKind kind = PLACE_FREE;
    if (isinf(floor_under(&tracer, knee, INFINITY))) {
        kind = PLACE_NO_FLOOR;
    } else if (mesh_touches(&tracer, knee) ||
               (!collider->has_hollow_solids && mesh_covers(&tracer, knee) &&
                !route_leads_outside(&tracer, knee))) {
        kind = PLACE_ENCLOSED;
    }
    *work += tracer.work;
    return kind;
}

bool collision_lift(const Collider *collider, Position *position) {
    Tracer tracer = {collider->mesh, 0};
    vec3s point = point_raised(knee_at(collider, *position), -2 * THING_SKIN_M);
    for (int i = 0; i < LIFTS_MAX; i++) {
        float distance_m = mesh_cast(&tracer, point, UP, INFINITY).distance_m;
        if (isinf(distance_m)) {
            return false;
        }
        vec3s surface = point_raised(point, distance_m);
        vec3s knee = point_raised(surface, KNEE_HEIGHT_M);
        point = point_raised(surface, THING_SKIN_M);
        if (mesh_is_clear(&tracer, point, knee) && !mesh_touches(&tracer, knee) &&
            !mesh_covers(&tracer, knee)) {
            position->mm[1] = mesh_position(collider->mesh, surface).mm[1];
            return true;
        }
    }
    return false;
}

float collision_headroom(const Collider *collider, Position position) {
    Tracer tracer = {collider->mesh, 0};
    return KNEE_HEIGHT_M + mesh_cast(&tracer, knee_at(collider, position), UP, INFINITY).distance_m;
}

// --- Reaching. ---

static bool sees(Tracer *tracer, vec3s eye, vec3s thing) {
    float length_m = glms_vec3_distance(eye, thing);
    if (length_m <= THING_SKIN_M) {
        return mesh_is_clear(tracer, eye, thing);
    }
    vec3s ahead = glms_vec3_divs(glms_vec3_sub(thing, eye), length_m);
    RayHit first = mesh_cast(tracer, eye, ahead, length_m - THING_SKIN_M);
    if (isinf(first.distance_m)) {
        return true;
    }
    // The line may enter one small solid, if the thing is inside it: the next triangle is then the
    // solid's far side, and lies beyond the thing.
    float depth_m = length_m - first.distance_m;
    if (first.from_behind || depth_m > THING_RADIUS_MAX_M) {
        return false;
    }
    RayHit back = mesh_cast(tracer, thing, glms_vec3_negate(ahead), length_m);
    return fabsf(back.distance_m - depth_m) < THING_SKIN_M / 2 &&
           mesh_cast(tracer, thing, ahead, THING_RADIUS_MAX_M).from_behind;
}

// The chest, so as to reach over a counter; or the knee, where the chest would be through a floor.
static vec3s chest_over(Tracer *tracer, vec3s knee) {
    vec3s chest = point_raised(knee, CHEST_HEIGHT_M - KNEE_HEIGHT_M);
    return mesh_is_clear(tracer, knee, chest) ? chest : knee;
}

ReachVerdict collision_reach(const Collider *collider, Position player, Position thing) {
    if (!collider->mesh) {
        bool is_level = llabs((int64_t)player.mm[1] - thing.mm[1]) <= REACH_HEIGHT_MM;
        return is_level ? REACH_CLEAR : REACH_OFF_LEVEL;
    }
    Tracer tracer = {collider->mesh, 0};
    vec3s knee = knee_at(collider, player);
    vec3s low = knee_at(collider, thing);
    if (isinf(floor_under(&tracer, knee, REACH_SHARE_OF_JUMP * collider->jump_m))) {
        return REACH_FROM_AIR;
    }
    if (sees(&tracer, knee, low)) {
        return REACH_CLEAR;
    }
    vec3s chest = chest_over(&tracer, knee);
    bool is_seen = sees(&tracer, chest, low) || sees(&tracer, chest, chest_over(&tracer, low));
    return is_seen ? REACH_CLEAR : REACH_BLOCKED;
}
