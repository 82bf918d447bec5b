// Where each bot belongs: in one crowd, or in groups on a square grid, out of each other's range.
#pragma once

#include "gatherbot/load/types.h"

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
