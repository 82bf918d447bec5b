#include "gatherbot/load/movement.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SPEED_SHARE 0.95      // of the server's limit
#define STEP_SECONDS_MAX 0.25 // a longer stall is not made up for, lest it look like a leap
#define TURN_RADIANS_PER_S 7.0

#define CROWD_RADIUS_M 19.5
#define GROUP_RADIUS_M 5.0
#define GROUP_SIZE 20
#define GOLDEN_ANGLE 2.399963229728653
#define ROOM_M 1.3 // a crowd's radius is this much for each square root of its size
// A player stays in view a little past the range, so groups keep this much farther apart.
#define BORDER_SHARE 0.15
#define BORDER_MIN_M 3.0

double walker_distance_m(const double a[3], const double b[3]) {
    double x = a[0] - b[0];
    double y = a[1] - b[1];
    double z = a[2] - b[2];
    return sqrt(x * x + y * y + z * z);
}

void walker_point_near(const double centre[3], double yaw, double distance_m, double point[3]) {
    point[0] = centre[0] + distance_m * sin(yaw);
    point[1] = centre[1];
    point[2] = centre[2] + distance_m * cos(yaw);
}

float walker_bearing(const double from[3], const double to[3]) {
    return (float)atan2(to[0] - from[0], to[2] - from[2]);
}

void walker_place(Walker *walker, const double position[3], float yaw) {
    *walker = (Walker){.yaw = yaw, .goal_yaw = yaw};
    memcpy(walker->position, position, sizeof walker->position);
}

void walker_go(Walker *walker, const GatherClient *client, uint64_t now_us, const double goal[3],
               double speed_m_per_s) {
    const GatherSession *session = gather_session(client);
    const GatherSpace *space = gather_space(client, session->space);
    for (int axis = 0; axis < 3; axis++) {
        walker->goal[axis] =
            space ? fmax(space->min[axis], fmin(goal[axis], space->max[axis])) : goal[axis];
    }
    walker->speed_m_per_s = fmin(speed_m_per_s, session->speed_max_m_per_s * SPEED_SHARE);
    walker->walking = true;
    walker->goal_yaw = walker_bearing(walker->position, walker->goal);
    walker->stepped_us = now_us;
}

void walker_step(Walker *walker, GatherClient *client, uint64_t now_us) {
    double seconds = fmin((double)(now_us - walker->stepped_us) / US_PER_S, STEP_SECONDS_MAX);
    walker->stepped_us = now_us;
    if (!walker->walking && walker->yaw == walker->goal_yaw) {
        return;
    }
    double turn = remainder(walker->goal_yaw - walker->yaw, 2 * M_PI);
    double turn_max = TURN_RADIANS_PER_S * seconds;
    walker->yaw =
        fabs(turn) <= turn_max ? walker->goal_yaw : (float)(walker->yaw + copysign(turn_max, turn));
    if (walker->walking) {
        double left_m = walker_distance_m(walker->position, walker->goal);
        double step_m = walker->speed_m_per_s * seconds;
        walker->walking = step_m < left_m;
        for (int axis = 0; axis < 3; axis++) {
            double rest = walker->goal[axis] - walker->position[axis];
            walker->position[axis] += walker->walking ? rest * step_m / left_m : rest;
        }
    }
    gather_move(client, walker->position, walker->yaw);
}

static int compare_sites(const void *first, const void *second) {
    const GridPoint *a = first;
    const GridPoint *b = second;
    int32_t farther = a->x * a->x + a->z * a->z - b->x * b->x - b->z * b->z;
    if (farther != 0) {
        return farther;
    }
    return a->x != b->x ? a->x - b->x : a->z - b->z;
}

void formation_init(Formation *formation, uint32_t bot_count, bool in_groups) {
    *formation = (Formation){
        .bot_count = bot_count,
        .group_count = in_groups ? MAX_OF((bot_count + GROUP_SIZE / 2) / GROUP_SIZE, 1) : 1,
        .radius_m = in_groups ? GROUP_RADIUS_M : fmin(ROOM_M * sqrt(bot_count), CROWD_RADIUS_M)};
    int32_t reach = (int32_t)sqrt(formation->group_count);
    int32_t side = 2 * reach + 1;
    formation->sites = memory_alloc((size_t)side * side, sizeof *formation->sites);
    for (int32_t i = 0; i < side * side; i++) {
        formation->sites[i] = (GridPoint){i % side - reach, i / side - reach};
    }
    qsort(formation->sites, (size_t)side * side, sizeof *formation->sites, compare_sites);
}

void formation_free(Formation *formation) {
    free(formation->sites);
}

void formation_set_centre(Formation *formation, const double centre[3], float view_range_m) {
    formation->has_centre = true;
    memcpy(formation->centre, centre, sizeof formation->centre);
    double border_m = fmax(view_range_m * BORDER_SHARE, BORDER_MIN_M);
    formation->pitch_m = view_range_m + border_m + 2 * GROUP_RADIUS_M;
}

static uint32_t group_of(const Formation *formation, uint32_t bot_index) {
    return bot_index * formation->group_count / formation->bot_count;
}

static uint32_t first_of(const Formation *formation, uint32_t group) {
    return (group * formation->bot_count + formation->group_count - 1) / formation->group_count;
}

void formation_site(const Formation *formation, uint32_t bot_index, double site[3]) {
    GridPoint point = formation->sites[group_of(formation, bot_index)];
    site[0] = formation->centre[0] + point.x * formation->pitch_m;
    site[1] = formation->centre[1];
    site[2] = formation->centre[2] + point.z * formation->pitch_m;
}

// As the seeds of a sunflower, which fill a disc evenly.
void formation_home(const Formation *formation, uint32_t bot_index, double home[3]) {
    uint32_t group = group_of(formation, bot_index);
    uint32_t first = first_of(formation, group);
    double share = (double)(bot_index - first) / (first_of(formation, group + 1) - first);
    double site[3];
    formation_site(formation, bot_index, site);
    walker_point_near(site, GOLDEN_ANGLE * (bot_index - first), formation->radius_m * sqrt(share),
                      home);
}
