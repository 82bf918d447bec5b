#include "client/view/walker.h"

#include <math.h>
#include <string.h>

#define SPEED_M_PER_S 3.6
#define SPEED_SHARE 0.8 // of the server's limit, which leaves room for jitter
#define TURN_PER_S 14.0
#define ELAPSED_MAX_S 0.1 // a stall is not made up for with a leap

// Each is well within the server's own reach.
#define REACH_RESOURCE_M 1.15
#define REACH_FISHING_M 3.4
#define REACH_GROUND_ITEM_M 0.7
#define REACH_FIXTURE_M 1.5

void walker_place(Walker *walker, const double position[3], float yaw) {
    memcpy(walker->position, position, sizeof walker->position);
    walker->yaw = yaw;
    walker->errand = ERRAND_NONE;
}

void walker_steer(Walker *walker, double x, double z) {
    double length = hypot(x, z);
    walker->heading[0] = x / fmax(length, 1.0);
    walker->heading[2] = z / fmax(length, 1.0);
    if (length > 0) {
        walker->errand = ERRAND_NONE;
    }
}

static void set_out(Walker *walker, Errand errand, uint32_t target_id, const double goal[3],
                    double reach_m) {
    walker->errand = errand;
    walker->target_id = target_id;
    walker->reach_m = reach_m;
    memcpy(walker->goal, goal, sizeof walker->goal);
}

void walker_walk_to(Walker *walker, double x, double z) {
    set_out(walker, ERRAND_WALK, 0, (double[]){x, walker->position[1], z}, 0);
}

bool walker_gather(Walker *walker, const GatherClient *client, uint32_t resource_id) {
    const GatherResource *resource = gather_resource(client, resource_id);
    const GatherKind *kind = resource ? gather_kind(client, resource->kind) : NULL;
    if (kind) {
        bool from_the_bank = strcmp(kind->type, "fishing_spot") == 0;
        set_out(walker, ERRAND_GATHER, resource_id, resource->position,
                from_the_bank ? REACH_FISHING_M : REACH_RESOURCE_M);
    }
    return kind;
}

bool walker_pick_up(Walker *walker, const GatherClient *client, uint32_t ground_item_id) {
    const GatherGroundItem *item = gather_ground_item(client, ground_item_id);
    if (item) {
        set_out(walker, ERRAND_PICK_UP, ground_item_id, item->position, REACH_GROUND_ITEM_M);
    }
    return item;
}

bool walker_use_fixture(Walker *walker, const GatherClient *client, uint32_t fixture_id) {
    const GatherFixture *fixture = gather_fixture(client, fixture_id);
    if (fixture) {
        set_out(walker, strcmp(fixture->type, "door") == 0 ? ERRAND_DOOR : ERRAND_BANK, fixture_id,
                fixture->position, REACH_FIXTURE_M);
    }
    return fixture;
}

static double length_of(const double vector[3]) {
    return hypot(hypot(vector[0], vector[2]), vector[1]);
}

static void face(Walker *walker, const double direction[3], double share) {
    if (!walker->keeps_yaw && hypot(direction[0], direction[2]) > 0) {
        double turn = remainder(atan2(direction[0], direction[2]) - walker->yaw, 2 * M_PI);
        walker->yaw = (float)remainder(walker->yaw + turn * fmin(share, 1.0), 2 * M_PI);
    }
}

// Returns whether the bounds of the space let it take the whole step.
static bool advance(Walker *walker, const GatherSpace *space, const double direction[3],
                    double distance_m, double elapsed_s) {
    double scale = distance_m > 0 ? distance_m / length_of(direction) : 0;
    bool whole = true;
    for (int axis = 0; axis < 3; axis++) {
        double wanted = walker->position[axis] + direction[axis] * scale;
        double allowed = fmin(fmax(wanted, space->min[axis]), space->max[axis]);
        walker->velocity[axis] = (float)((allowed - walker->position[axis]) / elapsed_s);
        walker->position[axis] = allowed;
        whole &= allowed == wanted;
    }
    return whole;
}

static Errand finish(Walker *walker, GatherClient *client) {
    Errand errand = walker->errand;
    walker->errand = ERRAND_NONE;
    if (errand == ERRAND_GATHER) {
        gather_start_gathering(client, walker->target_id);
    } else if (errand == ERRAND_PICK_UP) {
        gather_pick_up(client, walker->target_id);
    } else if (errand == ERRAND_DOOR) {
        gather_use_door(client, walker->target_id);
    }
    return errand;
}

Errand walker_step(Walker *walker, GatherClient *client, double elapsed_s) {
    const GatherSession *session = gather_session(client);
    const GatherSpace *space = gather_space(client, session->space);
    if (session->state != GATHER_STATE_SYNCED || !space || elapsed_s <= 0) {
        return ERRAND_NONE;
    }
    elapsed_s = fmin(elapsed_s, ELAPSED_MAX_S);
    double stride_m = fmin(SPEED_M_PER_S, session->speed_max_m_per_s * SPEED_SHARE) * elapsed_s;
    bool on_errand = walker->errand != ERRAND_NONE;
    double direction[3];
    for (int axis = 0; axis < 3; axis++) {
        direction[axis] =
            on_errand ? walker->goal[axis] - walker->position[axis] : walker->heading[axis];
    }
    double wanted_m =
        on_errand ? length_of(direction) - walker->reach_m : length_of(direction) * stride_m;
    bool free = advance(walker, space, direction, fmin(wanted_m, stride_m), elapsed_s);
    bool arrived = on_errand && (wanted_m <= stride_m || !free);
    face(walker, direction, arrived ? 1.0 : TURN_PER_S * elapsed_s);
    gather_move(client, walker->position, walker->yaw);
    return arrived ? finish(walker, client) : ERRAND_NONE;
}
