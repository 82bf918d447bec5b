#include "gatherbot/load/carrying.h"

#include <math.h>

#define REACH_M 2.0
#define NEAR_M 5.0
#define SWING_RADIUS_M 0.6
#define SWING_RADIANS_PER_TURN 0.1

enum {
    GRABS_MAX = 5
};

// The object that has this many lower ids in view. All bots start in one place and see the same
// ones, so no two go for one.
static uint32_t object_of_rank(const GatherClient *client, uint32_t rank) {
    uint32_t count = gather_object_count(client);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = gather_object_at(client, i)->id;
        uint32_t lower = 0;
        for (uint32_t other = 0; other < count; other++) {
            lower += gather_object_at(client, other)->id < id;
        }
        if (lower == rank) {
            return id;
        }
    }
    return 0;
}

bool carrying_fetch(Swarm *swarm, Bot *bot) {
    const LoadOptions *options = swarm->options;
    // Carriers are spread evenly, and so over the whole formation.
    uint64_t before = (uint64_t)bot->index * options->object_count;
    if (before % options->bot_count >= options->object_count || bot->grabs > GRABS_MAX) {
        return false;
    }
    if (bot->object_id == 0) {
        bot->object_id = object_of_rank(bot->client, (uint32_t)(before / options->bot_count));
    }
    const GatherObject *object = gather_object(bot->client, bot->object_id);
    if (object && object->owner_id == bot->player_id) {
        return false;
    }
    if (!object || bot->grabs++ == GRABS_MAX) {
        bot->grabs = GRABS_MAX + 1;
        swarm_fail(swarm, bot,
                   "it got no object; --objects needs %u free ones in view, as from "
                   "/SpawnObject ball 0 0 0",
                   options->object_count);
        return false;
    }
    if (walker_distance_m(bot->walker.position, object->position) > REACH_M) {
        double spot[3] = {object->position[0], bot->walker.position[1], object->position[2]};
        walker_go(&bot->walker, bot->client, swarm->now_us, spot, INFINITY);
    } else {
        gather_grab_object(bot->client, object->id, GATHER_HAND_RIGHT, NULL);
        bot->rest_until_us = swarm_draw_time_us(swarm, bot, 2, 3);
    }
    return true;
}

static bool is_near(const Bot *bot, const GatherObject *object) {
    return object->owner_id != 0 && object->owner_id != bot->player_id &&
           walker_distance_m(bot->walker.position, object->position) < NEAR_M;
}

void carrying_take_turn(Swarm *swarm, Bot *bot) {
    bool is_measured = swarm->stage == STAGE_MEASURING;
    if (bot->object_id != 0) {
        double angle = bot->turns * SWING_RADIANS_PER_TURN;
        double position[3];
        walker_point_near(bot->walker.position, angle, SWING_RADIUS_M, position);
        position[1] += 1;
        float rotation[4] = {0, (float)sin(angle / 2), 0, (float)cos(angle / 2)};
        GatherResult result = gather_move_object(bot->client, bot->object_id, position, rotation);
        swarm->totals.object_moves_sent += is_measured && result == GATHER_OK;
    }
    for (uint32_t i = 0; is_measured && bot->observer && i < gather_object_count(bot->client);
         i++) {
        swarm->totals.near_object_turns += is_near(bot, gather_object_at(bot->client, i));
    }
}

void carrying_take_event(Swarm *swarm, const Bot *bot, const GatherEvent *event) {
    if (event->type == GATHER_EVENT_OBJECT_MOVED && bot->observer &&
        swarm->stage == STAGE_MEASURING) {
        swarm->totals.near_object_moves += is_near(bot, event->object);
    }
}

double carrying_near_hz(const Totals *totals) {
    return (double)(totals->near_object_moves * TURNS_PER_S) /
           (double)MAX_OF(totals->near_object_turns, 1);
}
