// The worlds that share this one's database, and sending players to them.

#include "base/text.h"
#include "server/host/console/call.h"
#include "server/host/worlds/neighbours.h"

#include <string.h>

static void describe_world(const WorldRow *world, cJSON *json) {
    json_text(json, "name", world->name);
    json_text(json, "address", world->address);
    json_integer(json, "players", world->players);
    json_integer(json, "maxPlayers", world->capacity);
    json_text(json, "instanceOf", world->instance_of);
    json_text(json, "webAddress", world->web_address[0] ? world->web_address : NULL);
    json_bool(json, "draining", world->is_draining);
    json_bool(json, "$isInstance", strcmp(world->name, world->instance_of) != 0);
}

static bool list_worlds(Call *call) {
    const Host *host = call->host;
    cJSON *array = json_array(call->json, "worlds");
    if (!host_is_shared(host)) {
        WorldRow own = host->neighbours->directory.own;
        own.players = players_count(host->players);
        own.capacity = host->settings->max_player_count;
        describe_world(&own, json_object(array, NULL));
        return true;
    }
    const Select *worlds = directory_fetch(&call->fetch);
    for (size_t i = 0; worlds && i < select_row_count(worlds); i++) {
        describe_world(select_row(worlds, i), json_object(array, NULL));
    }
    return true;
}

static bool argument_world(Call *call, WorldName world) {
    const char *word = argument_word(call);
    bool fits = text_copy(world, sizeof(WorldName), word);
    for (char *letter = world; *letter; letter++) {
        *letter = text_lower(*letter);
    }
    return (fits && worlds_is_name(world)) ||
           call_fail_as(call, FAILURE_INVALID, "\"%.64s\" is no world's name; /Worlds lists them",
                        word);
}

static bool check_shared(Call *call) {
    return host_is_shared(call->host) ||
           call_fail(call, "there is no other world: worlds share a database by Storage:sDatabase");
}

static void on_journey_done(void *caller, const TravelOutcome *outcome) {
    Call *call = caller;
    json_text(call->json, outcome->world ? "world" : "reason",
              outcome->world ? outcome->world : outcome->refusal);
    call_finish(call, outcome->world || call_fail(call, "%s", outcome->message));
}

static bool transfer(Call *call) {
    JourneyDef def = {call->player_id, AIM_NAMED, .request = MESSAGE_TRANSFER,
                      .done = on_journey_done, .caller = call};
    if (!argument_world(call, def.place.world) || !check_shared(call)) {
        return false;
    }
    if (!players_find(call->host->players, call->player_id, &(OnlinePlayer){0})) {
        return call_fail(call, "%s is not online", call->account->row.name);
    }
    // The session's pin is enough. Another would keep the character here after they have left.
    fetch_clear(&call->fetch);
    call_defer(call);
    travel_start(call->host->travel, &def);
    return true;
}

static void await_drain(Call *call) {
    Host *host = call->host;
    const Drain *drain = &host->neighbours->drain;
    if (drain->is_busy) {
        fetch_clear(&call->fetch);
        fetch_begin(&call->fetch, host);
        fetch_await(&call->fetch, &drain->is_busy);
        return;
    }
    uint32_t stayed = players_count(host->players);
    json_bool(call->json, "draining", drain->is_on);
    json_integer(call->json, "moved", drain->moved);
    json_integer(call->json, "stayed", stayed);
    if (stayed > 0 && drain->failure.message[0]) {
        json_text(json_array(call->json, "warnings"), NULL, drain->failure.message);
    }
    call_finish(call, true);
}

static bool drain(Call *call) {
    Drain *drain = &call->host->neighbours->drain;
    WorldName world = "";
    if (!check_shared(call) || (argument_peek(call) && !argument_world(call, world))) {
        return false;
    }
    if (strcmp(world, "cancel") == 0) {
        drain->is_on = drain->is_busy = false;
        json_bool(call->json, "draining", false);
        return true;
    }
    if (strcmp(world, call->host->settings->world_name) == 0) {
        return call_fail_as(call, FAILURE_INVALID,
                            "%s is this world; name where its players should go, or none", world);
    }
    drain_start(drain, world, call->host->now_us);
    call_yield(call, await_drain);
    return true;
}

static const Command COMMANDS[] = {
    {"Worlds", "", ROLE_MODERATOR, EFFECT_READS, list_worlds,
     .help = "Lists the running worlds that share this one's database.",
     .text = "{#worlds}{name:-20} {players:5} of {maxPlayers:-5} {address}"
             "{?$isInstance}, an instance of {instanceOf}{/}{?draining}, draining{/}\n{/}",
     .uses_database = true},
    {"Transfer", "NAME WORLD", ROLE_ADMIN, EFFECT_ACTS, transfer,
     .help = "Sends a player who is online to another world, or to an instance of it.",
     .text = "Sent {$player} to {world}."},
    {"Drain", "[WORLD|cancel]", ROLE_ADMIN, EFFECT_ACTS, drain,
     .help = "Sends every player to another world, and all who log in after them.",
     .text = "{?draining}Moved {moved}{?stayed}; {stayed} could not be moved, and will be tried "
             "again{/}.{/}{!draining}This world takes players again.{/}"},
};

const CommandGroup TRAVEL_COMMANDS = {"Several worlds", COMMANDS, COUNT_OF(COMMANDS)};
