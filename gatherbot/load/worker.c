#include "gatherbot/load/worker.h"

#include "gatherbot/load/habits.h"
#include "gatherbot/load/state.h"

#include <math.h>
#include <string.h>

#define FISHING_DISTANCE_M 3.6
#define CHOICE_SPREAD_M 25.0 // resources that differ by less in distance all have a chance
#define OTHER_SKILL_M 60.0   // how much farther it goes for the skill that it prefers
#define NO_TOOL_M 10000.0

enum {
    SKILL_FAMILIES = 3,
    SWINGER_EVERY = 4,
    FIRST_LOAD = 2, // items; it grows with each trip, so that a short run banks too
    LOAD_MAX = 12
};

static Act act_for(const GatherKind *kind) {
    if (strstr(kind->type, "fish")) {
        return ACT_FISH;
    }
    return strcmp(kind->type, "tree") == 0 ? ACT_CHOP : ACT_MINE;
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

// As a distance. Without the tool it still tries, since an operator may hand one over.
static double reluctance_m(Bot *bot, const GatherResource *resource) {
    const GatherKind *kind = gather_kind(bot->client, resource->kind);
    const GatherSkill *skill = kind ? gather_skill(bot->client, kind->skill) : NULL;
    if (!skill || skill->level < kind->level || resource->depleted) {
        return INFINITY;
    }
    Act preferred = ACT_CHOP + (bot->index + bot->worker.setbacks) % SKILL_FAMILIES;
    return walker_distance_m(bot->home, resource->position) +
           CHOICE_SPREAD_M * random_unit(&bot->random) +
           (act_for(kind) == preferred ? 0 : OTHER_SKILL_M) +
           (has_tool(bot->client, kind) ? 0 : NO_TOOL_M);
}

static const GatherResource *choose_resource(const Swarm *swarm, Bot *bot) {
    double roam_m = swarm->plan->in_groups ? swarm->formation.pitch_m / 2 : INFINITY;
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
        habits_rest(swarm, bot, 1, 3);
        return;
    }
    bool fishes = act_for(gather_kind(bot->client, resource->kind)) == ACT_FISH;
    double side = walker_bearing(resource->position, bot->home) +
                  (random_unit(&bot->random) - 0.5) * (fishes ? 1.5 : 5);
    double spot[3];
    walker_point_near(resource->position, side, fishes ? FISHING_DISTANCE_M : SWING_DISTANCE_M,
                      spot);
    habits_hurry(swarm, bot, spot);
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
                     act_for(kind) != ACT_FISH && has_tool(bot->client, kind) &&
                     !gather_session(bot->client)->use_legacy_hand_pose;
    if (worker->swings) {
        bot->act = act_for(kind);
    } else {
        gather_start_gathering(bot->client, resource->id);
    }
    habits_rest(swarm, bot, 4, 5);
}

static void bank(Swarm *swarm, Bot *bot) {
    const GatherFixture *fixture = habits_find_fixture(bot, "bank");
    if (fixture && !habits_approach(swarm, bot, fixture)) {
        return;
    }
    if (fixture) {
        gather_deposit_all(bot->client);
        swarm->totals.bank_trips++;
    } else {
        checks_drop_gains(bot);
    }
    Worker *worker = &bot->worker;
    *worker = (Worker){.trips = worker->trips + 1, .setbacks = worker->setbacks + 1};
    habits_rest(swarm, bot, 0.5, 1.5);
}

void worker_decide(Swarm *swarm, Bot *bot) {
    Worker *worker = &bot->worker;
    bot->act = ACT_IDLE;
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
        bot->act = ACT_IDLE;
        habits_rest(swarm, bot, rest_s, 2 * rest_s);
    }
}

static void take_start(Swarm *swarm, Bot *bot, uint32_t resource_id) {
    const GatherResource *resource = gather_resource(bot->client, resource_id);
    const GatherKind *kind = resource ? gather_kind(bot->client, resource->kind) : NULL;
    if (kind && bot->worker.state == WORKER_STARTING) {
        bot->worker.state = WORKER_WORKING;
        bot->act = act_for(kind);
        habits_rest(swarm, bot, 60, 90);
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
        worker->setbacks++;
        turn_to(swarm, bot, bag_is_full ? WORKER_BANKING : WORKER_CHOOSING, 1.5);
        break;
    case GATHER_EVENT_ITEM_GAINED:
        if (++worker->carried >= MIN_OF(FIRST_LOAD * (worker->trips + 1), LOAD_MAX)) {
            turn_to(swarm, bot, WORKER_BANKING, 0.2);
        }
        break;
    case GATHER_EVENT_PLACED:
        worker->state = WORKER_CHOOSING;
        break;
    default:
        break;
    }
}
