#include "gatherbot/load/behaviour.h"

#include "gatherbot/load/carrying.h"
#include "gatherbot/load/market.h"
#include "gatherbot/load/scenarios.h"
#include "gatherbot/load/travel.h"
#include "libgather/core/pose_maths.h"
#include "platform/clock.h"

#include <string.h>

#define TURNS_PER_MOVE 3
#define SWING_REACH_M 2.5

static void take_placement(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    walker_place(&bot->walker, event->position, event->yaw);
    bot->space = event->space;
    bot->action = ACTION_IDLE;
    if (bot->index == 0 && !swarm->formation.has_centre) {
        formation_set_centre(&swarm->formation, event->position,
                             gather_session(bot->client)->view_range_m);
    }
    if (strcmp(event->reason, "correction") == 0) {
        swarm->totals.corrections++;
        bot->corrections++;
        bot->has_home = bot->in_place;
        return;
    }
    swarm->totals.doors += strcmp(event->reason, "door") == 0;
    // Only a formation has places to go back to. Otherwise, home is wherever it was put.
    bool forms = swarm->options->scenario == SCENARIO_CROWD || swarm->options->in_groups;
    if (bot->has_home || !forms) {
        memcpy(bot->home, event->position, sizeof bot->home);
        bot->has_home = true;
    }
    bot->in_place |= swarm->options->scenario == SCENARIO_CHURN;
}

void behaviour_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    carrying_take_event(swarm, bot, event);
    if (event->type == GATHER_EVENT_PLACED) {
        take_placement(swarm, bot, event);
    }
    travel_take_event(swarm, bot, event);
    market_take_event(swarm, bot, event);
    if (scenario_gathers(swarm->options->scenario)) {
        worker_take_event(swarm, bot, event);
    }
}

static bool is_beside_resource(const Bot *bot) {
    for (uint32_t i = 0; i < gather_resource_count(bot->client); i++) {
        const GatherResource *resource = gather_resource_at(bot->client, i);
        if (walker_distance_m(bot->walker.position, resource->position) < SWING_REACH_M) {
            return true;
        }
    }
    return false;
}

// Clips stand in for the actions, except beside a resource, where a swing must be meant.
static const Motion *choose_motion(const Motions *motions, const Bot *bot) {
    bool walks = bot->walker.walking;
    if (motions->clips.count > 0 && (walks || !bot->beside_resource)) {
        return walks && motions->walking_clip
                   ? motions->walking_clip
                   : &motions->clips.items[bot->clip % motions->clips.count];
    }
    if (walks) {
        return &motions->actions[bot->walker.speed_m_per_s > WALK_SPEED_M_PER_S ? ACTION_RUN
                                                                                : ACTION_WALK];
    }
    return &motions->actions[bot->action];
}

// In legacy mode, a game falls back on its headset and controllers.
static void send_hands(Bot *bot, const GatherBodyPose *body) {
    GatherHandPose hands;
    pose_maths_hands_of_body(body, bot->height_m, &hands);
    hands.drawn = bot->drawn;
    gather_send_hands(bot->client, &hands);
}

static void send_body(Swarm *swarm, Bot *bot, const GatherBodyPose *body) {
    uint64_t sent_us = clock_monotonic_us();
    if (gather_send_body(bot->client, body, 0) != GATHER_OK) {
        return;
    }
    GatherStats stats = {.size = sizeof stats};
    gather_stats(bot->client, &stats);
    if (stats.body_sequence == bot->sequence) {
        return; // the library sends a body at rest less often
    }
    bot->sequence = stats.body_sequence;
    bot->sent[bot->sequence % SENT_POSES_KEPT] = (SentPose){bot->sequence, sent_us, bot->motion};
    if (swarm->stage == STAGE_MEASURING) {
        bot->poses_sent++;
        swarm->totals.poses_sent++;
    }
}

void behaviour_take_turn(Swarm *swarm, Bot *bot) {
    if (bot->turns % TURNS_PER_MOVE == 0) {
        bool was_walking = bot->walker.walking;
        walker_step(&bot->walker, bot->client, swarm->now_us);
        if (was_walking && !bot->walker.walking) {
            bot->beside_resource = is_beside_resource(bot);
        }
        if (!bot->walker.walking && !travel_decide(swarm, bot) &&
            swarm->now_us >= bot->rest_until_us && !carrying_fetch(swarm, bot) &&
            !market_decide(swarm, bot)) {
            scenario_decide(swarm, bot);
        }
    }
    // Poses wait for the last to join, so that the time that joining takes is its own.
    if (swarm->stage == STAGE_JOINING || swarm->options->no_poses) {
        return;
    }
    carrying_take_turn(swarm, bot);
    GatherBodyPose body;
    uint32_t start = bot->action >= ACTION_CHOP && bot->worker.swings ? 0 : bot->turns * bot->index;
    motion_advance(&bot->motion, choose_motion(swarm->motions, bot), start);
    motion_pose(&bot->motion, bot->height_m, &body);
    if (swarm->options->noise) {
        motion_add_noise(&body, &bot->random);
    }
    if (gather_session(bot->client)->use_legacy_hand_pose) {
        send_hands(bot, &body);
    } else {
        send_body(swarm, bot, &body);
    }
}

void behaviour_stop(Bot *bot) {
    bot->walker.walking = false;
    if (bot->state == BOT_PLAYING && gather_self(bot->client)->resource_id != 0) {
        gather_stop_gathering(bot->client);
    }
    if (bot->state == BOT_PLAYING && gather_crafting(bot->client) != 0) {
        gather_stop_crafting(bot->client);
    }
}
