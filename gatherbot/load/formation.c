#include "gatherbot/load/formation.h"

#include "base/memory.h"
#include "gatherbot/load/limits.h"
#include "gatherbot/load/walker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GOLDEN_ANGLE 2.399963229728653
#define ROOM_M 1.3 // a crowd's radius is this much for each square root of its size
// A player stays in view a little past the range, so groups keep this much farther apart.
#define BORDER_SHARE 0.15
#define BORDER_MIN_M 3.0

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
