#include "gatherbot/load/walker.h"

#include <math.h>
#include <string.h>

#define SPEED_SHARE 0.95      // of the server's limit
#define STEP_SECONDS_MAX 0.25 // a longer stall is not made up for, lest it look like a leap
#define TURN_RADIANS_PER_S 7.0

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
