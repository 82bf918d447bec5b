// Where each bot belongs, in one crowd or in groups on a square grid, out of each other's range;
// and how it walks there, in a straight line, by moves that the server allows.
#pragma once

#include "base/common.h"
#include "gather/gather.h"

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

typedef struct {
    int32_t x;
    int32_t z;
} GridPoint;

typedef struct {
    uint32_t bot_count;
    uint32_t group_count;
    double radius_m;  // of a group
    GridPoint *sites; // of the groups, the nearest to the centre first
    // Where the first bot stands. It stays there, so a later run finds everyone in place.
    bool has_centre;
    double centre[3];
    double pitch_m;
} Formation;

void formation_init(Formation *formation, uint32_t bot_count, bool in_groups);
void formation_free(Formation *formation);

void formation_set_centre(Formation *formation, const double centre[3], float view_range_m);

// Both need the centre.
void formation_site(const Formation *formation, uint32_t bot_index, double site[3]);
void formation_home(const Formation *formation, uint32_t bot_index, double home[3]);
