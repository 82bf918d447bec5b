// Takes a bot over the ground in a straight line, by moves that the server allows.
#pragma once

#include "gatherbot/load/types.h"

typedef struct {
    double position[3];
    float yaw;
    bool walking;
    double goal[3];
    float goal_yaw; // which it turns to, wherever it is
    double speed_m_per_s;
    uint64_t stepped_us;
} Walker;

double walker_distance_m(const double a[3], const double b[3]);

// The point this far from `centre`, in the direction of `yaw`.
void walker_point_near(const double centre[3], double yaw, double distance_m, double point[3]);

// The yaw of someone at `from` who faces `to`.
float walker_bearing(const double from[3], const double to[3]);

// Stands where the server has put it.
void walker_place(Walker *walker, const double position[3], float yaw);

// The goal is brought within the bounds of the space, and the speed within the server's limit.
void walker_go(Walker *walker, const GatherClient *client, uint64_t now_us, const double goal[3],
               double speed_m_per_s);

void walker_step(Walker *walker, GatherClient *client, uint64_t now_us);
