#include "gatherbot/load/travel.h"

#include "gatherbot/load/metrics.h"
#include "gatherbot/load/scenarios.h"
#include "platform/clock.h"

#include <string.h>

static void plan_next_journey(const Swarm *swarm, Bot *bot) {
    double stay_s = swarm->options->travel_s;
    bot->traveller =
        (Traveller){.due_us = swarm_draw_time_us(swarm, bot, stay_s / 2, stay_s * 1.5)};
}

// A door to another world leads to no space of this one.
static uint32_t choose_door(Bot *bot) {
    uint32_t chosen = 0;
    uint32_t doors = 0;
    for (uint32_t i = 0; i < gather_fixture_count(bot->client); i++) {
        const GatherFixture *fixture = gather_fixture_at(bot->client, i);
        if (strcmp(fixture->type, "door") == 0 && fixture->leads_to == 0 &&
            random_below(&bot->random, ++doors) == 0) {
            chosen = fixture->id;
        }
    }
    return chosen;
}

bool travel_decide(Swarm *swarm, Bot *bot) {
    Traveller *traveller = &bot->traveller;
    if (traveller->began_us != 0) {
        return true;
    }
    if (swarm->options->travel_s == 0 || swarm->stage < STAGE_WARMING ||
        swarm->now_us < traveller->due_us || gather_trade(bot->client)) {
        return false;
    }
    traveller->door_id = traveller->door_id ? traveller->door_id : choose_door(bot);
    const GatherFixture *door = gather_fixture(bot->client, traveller->door_id);
    if (!door || traveller->due_us == 0) {
        plan_next_journey(swarm, bot);
        return false;
    }
    bot->action = ACTION_IDLE;
    if (scenario_approach(swarm, bot, door->position) &&
        gather_use_door(bot->client, door->id) == GATHER_OK) {
        traveller->began_us = clock_monotonic_us();
    }
    return true;
}

static void note_world(Swarm *swarm, Bot *bot) {
    const char *name = gather_session(bot->client)->world;
    size_t number = swarm->world_numbers.count;
    if (!map_get(&swarm->world_numbers, name, strlen(name) + 1, &number)) {
        map_put(&swarm->world_numbers, name, strlen(name) + 1, number);
    }
    bot->traveller.has_arrived = number != bot->world;
    bot->world = (uint32_t)number;
}

void travel_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event) {
    const Traveller *traveller = &bot->traveller;
    bool is_refused = event->type == GATHER_EVENT_REFUSED && strcmp(event->request, "useDoor") == 0;
    // The door may lead to the world that the bot is in.
    bool stays = event->type == GATHER_EVENT_PLACED && strcmp(event->reason, "door") == 0;
    if (event->type == GATHER_EVENT_JOINED) {
        note_world(swarm, bot);
    }
    if (traveller->began_us == 0 || !(event->type == GATHER_EVENT_SYNCED || is_refused || stays)) {
        return;
    }
    if (event->type == GATHER_EVENT_SYNCED && traveller->has_arrived) {
        histogram_add(&swarm->travel_times, swarm->now_us - traveller->began_us);
    } else if (!stays) {
        swarm->totals.journeys_failed++;
    }
    plan_next_journey(swarm, bot);
    bot->rest_until_us = 0;
}
