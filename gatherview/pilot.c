#include "gatherview/pilot.h"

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

void pilot_place(Pilot *pilot, const double position[3], float yaw) {
    memcpy(pilot->position, position, sizeof pilot->position);
    pilot->yaw = yaw;
    pilot->errand = ERRAND_NONE;
}

void pilot_steer(Pilot *pilot, double x, double z) {
    double length = hypot(x, z);
    pilot->heading[0] = x / fmax(length, 1.0);
    pilot->heading[2] = z / fmax(length, 1.0);
    if (length > 0) {
        pilot->errand = ERRAND_NONE;
    }
}

static void set_out(Pilot *pilot, PilotTask errand, uint32_t target_id, const double goal[3],
                    double reach_m) {
    pilot->errand = errand;
    pilot->target_id = target_id;
    pilot->reach_m = reach_m;
    memcpy(pilot->goal, goal, sizeof pilot->goal);
}

void pilot_walk_to(Pilot *pilot, double x, double z) {
    set_out(pilot, ERRAND_WALK, 0, (double[]){x, pilot->position[1], z}, 0);
}

bool pilot_gather(Pilot *pilot, const GatherClient *client, uint32_t resource_id) {
    const GatherResource *resource = gather_resource(client, resource_id);
    const GatherKind *kind = resource ? gather_kind(client, resource->kind) : NULL;
    if (kind) {
        bool from_the_bank = strcmp(kind->type, "fishing_spot") == 0;
        set_out(pilot, ERRAND_GATHER, resource_id, resource->position,
                from_the_bank ? REACH_FISHING_M : REACH_RESOURCE_M);
    }
    return kind;
}

bool pilot_pick_up(Pilot *pilot, const GatherClient *client, uint32_t ground_item_id) {
    const GatherGroundItem *item = gather_ground_item(client, ground_item_id);
    if (item) {
        set_out(pilot, ERRAND_PICK_UP, ground_item_id, item->position, REACH_GROUND_ITEM_M);
    }
    return item;
}

bool pilot_use_fixture(Pilot *pilot, const GatherClient *client, uint32_t fixture_id) {
    const GatherFixture *fixture = gather_fixture(client, fixture_id);
    if (fixture) {
        set_out(pilot, strcmp(fixture->type, "door") == 0 ? ERRAND_DOOR : ERRAND_BANK, fixture_id,
                fixture->position, REACH_FIXTURE_M);
    }
    return fixture;
}

static double length_of(const double vector[3]) {
    return hypot(hypot(vector[0], vector[2]), vector[1]);
}

static void face(Pilot *pilot, const double direction[3], double share) {
    if (!pilot->keeps_yaw && hypot(direction[0], direction[2]) > 0) {
        double turn = remainder(atan2(direction[0], direction[2]) - pilot->yaw, 2 * M_PI);
        pilot->yaw = (float)remainder(pilot->yaw + turn * fmin(share, 1.0), 2 * M_PI);
    }
}

// Returns whether the bounds of the space let it take the whole step.
static bool advance(Pilot *pilot, const GatherSpace *space, const double direction[3],
                    double distance_m, double elapsed_s) {
    double scale = distance_m > 0 ? distance_m / length_of(direction) : 0;
    bool whole = true;
    for (int axis = 0; axis < 3; axis++) {
        double wanted = pilot->position[axis] + direction[axis] * scale;
        double allowed = fmin(fmax(wanted, space->min[axis]), space->max[axis]);
        pilot->velocity[axis] = (float)((allowed - pilot->position[axis]) / elapsed_s);
        pilot->position[axis] = allowed;
        whole &= allowed == wanted;
    }
    return whole;
}

static PilotTask finish(Pilot *pilot, GatherClient *client) {
    PilotTask errand = pilot->errand;
    pilot->errand = ERRAND_NONE;
    if (errand == ERRAND_GATHER) {
        gather_start_gathering(client, pilot->target_id);
    } else if (errand == ERRAND_PICK_UP) {
        gather_pick_up(client, pilot->target_id);
    } else if (errand == ERRAND_DOOR) {
        gather_use_door(client, pilot->target_id);
    }
    return errand;
}

PilotTask pilot_step(Pilot *pilot, GatherClient *client, double elapsed_s) {
    const GatherSession *session = gather_session(client);
    const GatherSpace *space = gather_space(client, session->space);
    if (session->state != GATHER_STATE_SYNCED || !space || elapsed_s <= 0) {
        return ERRAND_NONE;
    }
    elapsed_s = fmin(elapsed_s, ELAPSED_MAX_S);
    double stride_m = fmin(SPEED_M_PER_S, session->speed_max_m_per_s * SPEED_SHARE) * elapsed_s;
    bool on_errand = pilot->errand != ERRAND_NONE;
    double direction[3];
    for (int axis = 0; axis < 3; axis++) {
        direction[axis] =
            on_errand ? pilot->goal[axis] - pilot->position[axis] : pilot->heading[axis];
    }
    double wanted_m =
        on_errand ? length_of(direction) - pilot->reach_m : length_of(direction) * stride_m;
    bool free = advance(pilot, space, direction, fmin(wanted_m, stride_m), elapsed_s);
    bool arrived = on_errand && (wanted_m <= stride_m || !free);
    face(pilot, direction, arrived ? 1.0 : TURN_PER_S * elapsed_s);
    gather_move(client, pilot->position, pilot->yaw);
    return arrived ? finish(pilot, client) : ERRAND_NONE;
}
