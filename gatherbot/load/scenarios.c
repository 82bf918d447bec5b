#include "gatherbot/load/scenarios.h"

#include "gatherbot/load/checks.h"

#include <math.h>
#include <string.h>

#define STROLL_M 2.5
#define REACH_M 3.0 // of a bank or a door, with a margin
#define RUN_MAX_M 30.0
#define FIRST_SPACE 1
#define CORRECTIONS_MAX 5 // after which a bot gives up on its place, and stays where it is

void scenario_rest(const Swarm *swarm, Bot *bot, double min_s, double max_s) {
    bot->rest_until_us = swarm_draw_time_us(swarm, bot, min_s, max_s);
}

// Runs if the goal is near, and goes as fast as it may if it is far.
static void hurry(const Swarm *swarm, Bot *bot, const double goal[3]) {
    bool far = walker_distance_m(bot->walker.position, goal) > RUN_MAX_M;
    walker_go(&bot->walker, bot->client, swarm->now_us, goal,
              far || !bot->in_place ? INFINITY : RUN_SPEED_M_PER_S);
}

const GatherFixture *scenario_find_fixture(const Bot *bot, const char *type) {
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

bool scenario_approach(const Swarm *swarm, Bot *bot, const double place[3]) {
    if (walker_distance_m(bot->walker.position, place) <= REACH_M) {
        bot->walker.goal_yaw = walker_bearing(bot->walker.position, place);
        return true;
    }
    double side = walker_bearing(place, bot->walker.position);
    double spot[3];
    walker_point_near(place, side + random_unit(&bot->random) - 0.5, REACH_M * 0.6, spot);
    hurry(swarm, bot, spot);
    return false;
}

// Returns false if there is no door to make for.
static bool take_door(Swarm *swarm, Bot *bot) {
    const GatherFixture *door = scenario_find_fixture(bot, "door");
    if (door && scenario_approach(swarm, bot, door->position)) {
        gather_use_door(bot->client, door->id);
        scenario_rest(swarm, bot, 1, 2);
    }
    return door != NULL;
}

// Walks to its place in the formation, and sets `in_place` there.
static void take_place(Swarm *swarm, Bot *bot) {
    if (bot->space != FIRST_SPACE || bot->corrections >= CORRECTIONS_MAX || bot->has_home) {
        // It has walked as near as it can, or somebody has put it out of the way.
        memcpy(bot->home, bot->walker.position, sizeof bot->home);
        bot->has_home = bot->in_place = true;
    } else if (swarm->formation.has_centre) {
        formation_home(&swarm->formation, bot->index, bot->home);
        bot->has_home = true;
        hurry(swarm, bot, bot->home);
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

static void mingle(Swarm *swarm, Bot *bot) {
    uint32_t choice = random_below(&bot->random, 10);
    bot->action = choice == 0 ? ACTION_WAVE : ACTION_IDLE;
    if (choice == 1 && swarm->options->bot_count <= SMALL_SWARM_MAX) {
        bot->drawn = !bot->drawn;
        gather_set_drawn(bot->client, bot->drawn);
    }
    // The first bot marks the centre for the next run.
    if (choice >= 5 && bot->index > 0) {
        bot->clip++;
        stroll(swarm, bot);
    }
    scenario_rest(swarm, bot, 2, bot->action == ACTION_WAVE ? 3 : 8);
}

static void roam(Swarm *swarm, Bot *bot) {
    bool likes_doors = bot->index % 2 == 1;
    if (!likes_doors || !take_door(swarm, bot)) {
        mingle(swarm, bot);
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

void scenario_dress(Bot *bot) {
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

// --- Gathering: some bots swing, and the rest ask ---

#define FISHING_DISTANCE_M 3.6
#define CHOICE_SPREAD_M 25.0 // resources that differ by less in distance all have a chance
#define OTHER_SKILL_M 60.0   // how much farther it goes for the skill that it prefers
#define SAME_KIND_M 50.0
#define NO_TOOL_M 10000.0

enum {
    SKILL_FAMILIES = 3,
    SWINGER_EVERY = 4,
    FIRST_LOAD = 2, // items; it grows with each trip, so that a short run banks too
    LOAD_MAX = 12
};

static Action action_for(const GatherKind *kind) {
    if (strstr(kind->type, "fish")) {
        return ACTION_FISH;
    }
    return strcmp(kind->type, "tree") == 0 ? ACTION_CHOP : ACTION_MINE;
}

static bool is_tool_for(const GatherClient *client, uint32_t number, const GatherKind *kind) {
    const GatherItem *item = gather_item(client, number);
    return item &&
           (strcmp(item->tool_category, kind->tool) == 0 || strcmp(item->id, kind->tool) == 0);
}

static bool has_tool(const GatherClient *client, const GatherKind *kind) {
    bool has = *kind->tool == '\0';
    uint32_t count;
    const GatherStack *bag = gather_bag(client, &count);
    for (uint32_t i = 0; i < count && !has; i++) {
        has = is_tool_for(client, bag[i].item, kind);
    }
    const GatherPlayer *self = gather_self(client);
    for (uint32_t i = 0; i < self->equipment_count && !has; i++) {
        has = is_tool_for(client, self->equipment[i].item, kind);
    }
    return has;
}

static uint64_t kind_bit(uint32_t kind) {
    return UINT64_C(1) << kind % 64;
}

// As a distance. Without the tool it still tries, since an operator may hand one over.
static double reluctance_m(Bot *bot, const GatherResource *resource) {
    const GatherKind *kind = gather_kind(bot->client, resource->kind);
    const GatherSkill *skill = kind ? gather_skill(bot->client, kind->skill) : NULL;
    if (!skill || skill->level < kind->level || resource->depleted) {
        return INFINITY;
    }
    Action preferred = ACTION_CHOP + (bot->index + bot->worker.setbacks) % SKILL_FAMILIES;
    return walker_distance_m(bot->home, resource->position) +
           CHOICE_SPREAD_M * random_unit(&bot->random) +
           (action_for(kind) == preferred ? 0 : OTHER_SKILL_M) +
           (bot->worker.worked & kind_bit(resource->kind) ? SAME_KIND_M : 0) +
           (has_tool(bot->client, kind) ? 0 : NO_TOOL_M);
}

static const GatherResource *choose_resource(const Swarm *swarm, Bot *bot) {
    double roam_m = swarm->options->in_groups ? swarm->formation.pitch_m / 2 : INFINITY;
    const GatherResource *best = NULL;
    double best_m = INFINITY;
    for (uint32_t i = 0; i < gather_resource_count(bot->client); i++) {
        const GatherResource *resource = gather_resource_at(bot->client, i);
        bool is_local = walker_distance_m(bot->home, resource->position) <= roam_m;
        double cost_m = is_local ? reluctance_m(bot, resource) : INFINITY;
        if (cost_m < best_m) {
            best = resource;
            best_m = cost_m;
        }
    }
    return best;
}

static void set_out(Swarm *swarm, Bot *bot) {
    const GatherResource *resource = choose_resource(swarm, bot);
    if (!resource) {
        bot->in_place = true;
        scenario_rest(swarm, bot, 1, 3);
        return;
    }
    bool fishes = action_for(gather_kind(bot->client, resource->kind)) == ACTION_FISH;
    double side = walker_bearing(resource->position, bot->home) +
                  (random_unit(&bot->random) - 0.5) * (fishes ? 1.5 : 5);
    double spot[3];
    walker_point_near(resource->position, side, fishes ? FISHING_DISTANCE_M : SWING_DISTANCE_M,
                      spot);
    hurry(swarm, bot, spot);
    bot->worker.state = WORKER_ARRIVING;
    bot->worker.resource_id = resource->id;
}

static void start(Swarm *swarm, Bot *bot) {
    Worker *worker = &bot->worker;
    bot->in_place = true;
    const GatherResource *resource = gather_resource(bot->client, worker->resource_id);
    if (!resource || resource->depleted) {
        worker->state = WORKER_CHOOSING;
        return;
    }
    const GatherKind *kind = gather_kind(bot->client, resource->kind);
    bot->walker.goal_yaw = walker_bearing(bot->walker.position, resource->position);
    worker->state = WORKER_STARTING;
    worker->swings = bot->index % SWINGER_EVERY == 0 && kind->accepts_swings &&
                     action_for(kind) != ACTION_FISH && has_tool(bot->client, kind) &&
                     !gather_session(bot->client)->use_legacy_hand_pose;
    if (worker->swings) {
        bot->action = action_for(kind);
    } else {
        gather_start_gathering(bot->client, resource->id);
    }
    scenario_rest(swarm, bot, 4, 5);
}

void worker_start_trip(Worker *worker) {
    *worker = (Worker){.trips = worker->trips + 1, .setbacks = worker->setbacks + 1};
}

static void bank(Swarm *swarm, Bot *bot) {
    const GatherFixture *fixture = scenario_find_fixture(bot, "bank");
    if (fixture && !scenario_approach(swarm, bot, fixture->position)) {
        return;
    }
    if (fixture) {
        gather_deposit_all(bot->client);
        swarm->totals.bank_trips++;
    } else {
        checks_drop_gains(bot);
    }
    worker_start_trip(&bot->worker);
    scenario_rest(swarm, bot, 0.5, 1.5);
}

static void worker_decide(Swarm *swarm, Bot *bot) {
    Worker *worker = &bot->worker;
    bot->action = ACTION_IDLE;
    switch (worker->state) {
    case WORKER_CHOOSING:
        set_out(swarm, bot);
        break;
    case WORKER_ARRIVING:
        start(swarm, bot);
        break;
    case WORKER_STARTING:
    case WORKER_WORKING:
        // Nothing has come of it for too long.
        worker->state = WORKER_CHOOSING;
        worker->setbacks++;
        break;
    case WORKER_BANKING:
        bank(swarm, bot);
        break;
    }
}

static void turn_to(Swarm *swarm, Bot *bot, WorkerState state, double rest_s) {
    if (bot->worker.state == WORKER_STARTING || bot->worker.state == WORKER_WORKING) {
        bot->worker.state = state;
        bot->action = ACTION_IDLE;
        scenario_rest(swarm, bot, rest_s, 2 * rest_s);
    }
}

static void take_start(Swarm *swarm, Bot *bot, uint32_t resource_id) {
    const GatherResource *resource = gather_resource(bot->client, resource_id);
    const GatherKind *kind = resource ? gather_kind(bot->client, resource->kind) : NULL;
    if (kind && bot->worker.state == WORKER_STARTING) {
        bot->worker.state = WORKER_WORKING;
        bot->action = action_for(kind);
        scenario_rest(swarm, bot, 60, 90);
    }
}

// Recipes take several things, so a bot of `market` goes for one of each.
static void take_gain(Swarm *swarm, Bot *bot) {
    Worker *worker = &bot->worker;
    const GatherResource *resource = gather_resource(bot->client, worker->resource_id);
    bool varies = swarm->options->scenario == SCENARIO_MARKET;
    if (++worker->carried >= MIN_OF(FIRST_LOAD * (worker->trips + 1) + varies, LOAD_MAX)) {
        turn_to(swarm, bot, WORKER_BANKING, 0.2);
    } else if (varies && resource) {
        worker->worked |= kind_bit(resource->kind);
        turn_to(swarm, bot, WORKER_CHOOSING, 0.2);
    }
}

void worker_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    Worker *worker = &bot->worker;
    bool bag_is_full = strcmp(event->reason, "bagFull") == 0;
    switch (event->type) {
    case GATHER_EVENT_GATHERING_STARTED:
        take_start(swarm, bot, event->resource_id);
        break;
    case GATHER_EVENT_GATHERING_STOPPED:
        if (worker->state == WORKER_WORKING) {
            turn_to(swarm, bot, bag_is_full ? WORKER_BANKING : WORKER_CHOOSING, 0.3);
        }
        break;
    case GATHER_EVENT_REFUSED:
        if (strncmp(event->request, "trade", strlen("trade")) != 0) {
            worker->setbacks++;
            turn_to(swarm, bot, bag_is_full ? WORKER_BANKING : WORKER_CHOOSING, 1.5);
        }
        break;
    case GATHER_EVENT_ITEM_GAINED:
        take_gain(swarm, bot);
        break;
    case GATHER_EVENT_PLACED:
        worker->state = WORKER_CHOOSING;
        break;
    default:
        break;
    }
}

void scenario_decide(Swarm *swarm, Bot *bot) {
    Scenario scenario = swarm->options->scenario;
    if (!bot->in_place && (scenario == SCENARIO_CROWD || swarm->options->in_groups)) {
        take_place(swarm, bot);
    } else if (swarm->stage == STAGE_JOINING) {
        return;
    } else if (scenario_gathers(scenario)) {
        worker_decide(swarm, bot);
    } else if (scenario == SCENARIO_CHURN) {
        roam(swarm, bot);
    } else {
        mingle(swarm, bot);
    }
}
