#include "gatherbot/load/habits.h"

#include "gatherbot/load/state.h"

#include <math.h>
#include <string.h>

#define STROLL_M 2.5
#define REACH_M 3.0 // of a bank or a door, with a margin
#define RUN_MAX_M 30.0
#define FIRST_SPACE 1

void habits_rest(const Swarm *swarm, Bot *bot, double min_s, double max_s) {
    double seconds = min_s + (max_s - min_s) * random_unit(&bot->random);
    bot->rest_until_us = swarm->now_us + (uint64_t)(seconds * US_PER_S);
}

void habits_hurry(const Swarm *swarm, Bot *bot, const double goal[3]) {
    bool far = walker_distance_m(bot->walker.position, goal) > RUN_MAX_M;
    walker_go(&bot->walker, bot->client, swarm->now_us, goal,
              far || !bot->in_place ? INFINITY : RUN_SPEED_M_PER_S);
}

const GatherFixture *habits_find_fixture(const Bot *bot, const char *type) {
    const GatherFixture *nearest = NULL;
    double nearest_m = INFINITY;
    for (uint32_t i = 0; i < gather_fixture_count(bot->client); i++) {
        const GatherFixture *fixture = gather_fixture_at(bot->client, i);
        double distance_m = walker_distance_m(bot->walker.position, fixture->position);
        if (distance_m < nearest_m && strcmp(fixture->type, type) == 0) {
            nearest = fixture;
            nearest_m = distance_m;
        }
    }
    return nearest;
}

bool habits_approach(const Swarm *swarm, Bot *bot, const GatherFixture *fixture) {
    if (walker_distance_m(bot->walker.position, fixture->position) <= REACH_M) {
        bot->walker.goal_yaw = walker_bearing(bot->walker.position, fixture->position);
        return true;
    }
    double side = walker_bearing(fixture->position, bot->walker.position);
    double spot[3];
    walker_point_near(fixture->position, side + random_unit(&bot->random) - 0.5, REACH_M * 0.6,
                      spot);
    habits_hurry(swarm, bot, spot);
    return false;
}

// Returns false if there is no door to make for.
static bool take_door(Swarm *swarm, Bot *bot) {
    const GatherFixture *door = habits_find_fixture(bot, "door");
    if (door && habits_approach(swarm, bot, door)) {
        gather_use_door(bot->client, door->id);
        habits_rest(swarm, bot, 1, 2);
    }
    return door != NULL;
}

void habits_take_place(Swarm *swarm, Bot *bot) {
    if (bot->space != FIRST_SPACE || bot->corrections >= CORRECTIONS_MAX || bot->has_home) {
        // It has walked as near as it can, or somebody has put it out of the way.
        memcpy(bot->home, bot->walker.position, sizeof bot->home);
        bot->has_home = bot->in_place = true;
    } else if (swarm->formation.has_centre) {
        formation_home(&swarm->formation, bot->index, bot->home);
        bot->has_home = true;
        habits_hurry(swarm, bot, bot->home);
    }
}

static void stroll(Swarm *swarm, Bot *bot) {
    double spot[3];
    walker_point_near(bot->home, 2 * M_PI * random_unit(&bot->random), STROLL_M, spot);
    double site[3];
    formation_site(&swarm->formation, bot->index, site);
    double radius_m = swarm->formation.radius_m;
    bool leaves_group =
        walker_distance_m(site, bot->home) <= radius_m && walker_distance_m(site, spot) > radius_m;
    walker_go(&bot->walker, bot->client, swarm->now_us, leaves_group ? bot->home : spot,
              WALK_SPEED_M_PER_S);
}

void habits_mingle(Swarm *swarm, Bot *bot) {
    uint32_t choice = random_below(&bot->random, 10);
    bot->act = choice == 0 ? ACT_WAVE : ACT_IDLE;
    if (choice == 1 && swarm->plan->bot_count <= SMALL_SWARM_MAX) {
        bot->drawn = !bot->drawn;
        gather_set_drawn(bot->client, bot->drawn);
    }
    // The first bot marks the centre for the next run.
    if (choice >= 5 && bot->index > 0) {
        bot->clip++;
        stroll(swarm, bot);
    }
    habits_rest(swarm, bot, 2, bot->act == ACT_WAVE ? 3 : 8);
}

void habits_roam(Swarm *swarm, Bot *bot) {
    bool likes_doors = bot->index % 2 == 1;
    if (!likes_doors || !take_door(swarm, bot)) {
        habits_mingle(swarm, bot);
    }
}

static void put_on_cosmetic(Bot *bot) {
    uint32_t count = gather_catalog_count(bot->client, GATHER_TABLE_COSMETICS);
    uint32_t number = count > 0 ? 1 + random_below(&bot->random, count) : 0;
    const GatherCosmetic *cosmetic = gather_cosmetic(bot->client, number);
    if (cosmetic && cosmetic->owned) {
        gather_equip_cosmetic(bot->client, number);
    }
}

void habits_dress(Bot *bot) {
    const GatherPlayer *self = gather_self(bot->client);
    if (self->equipment_count > 0 || self->cosmetic_count > 0) {
        return;
    }
    put_on_cosmetic(bot);
    put_on_cosmetic(bot);
    bool wants[] = {
        [GATHER_SLOT_WEAPON] = bot->index % 3 != 2, [GATHER_SLOT_SHIELD] = bot->index % 3 == 0};
    uint32_t count;
    const GatherStack *bag = gather_bag(bot->client, &count);
    for (uint32_t i = 0; i < count; i++) {
        const GatherItem *item = gather_item(bot->client, bag[i].item);
        if (item && item->slot < COUNT_OF(wants) && wants[item->slot] && !*item->tool_category) {
            wants[item->slot] = false;
            gather_equip(bot->client, bag[i].item);
        }
    }
}
