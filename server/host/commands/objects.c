// The shared objects in the world.

#include "server/game/admin.h"
#include "server/host/console/call.h"

#include <string.h>

static bool list_objects(Call *call) {
    const char *part = argument_rest(call);
    cJSON *array = json_array(call->json, "objects");
    size_t count = 0;
    ObjectReport object;
    for (size_t cursor = 0; admin_next_object(call->host->game, &cursor, &object);) {
        if (!strcasestr(object.kind, part) || count++ >= CONSOLE_ROWS_MAX) {
            continue;
        }
        cJSON *json = json_object(array, NULL);
        json_integer(json, "objectId", object.object_id);
        json_text(json, "kind", object.kind);
        json_text(json, "space", object.space);
        json_position(json, "position", object.position);
        json_bool(json, "spawned", object.spawned);
        json_integer(json, "playerId", object.owner_id);
        json_bool(json, "held", object.held);
        json_text(json, "$owner", accounts_name(call->host->accounts, object.owner_id));
    }
    call_add_total(call, count);
    return true;
}

static bool spawn_object(Call *call) {
    const char *kind = argument_word(call);
    Position position;
    uint32_t id;
    if (!argument_position(call, &position) ||
        !admin_spawn_object(call->host->game, kind, argument_word(call), call->actor.player_id,
                            position, &id, &call->error)) {
        return false;
    }
    json_integer(call->json, "objectId", id);
    json_text(call->json, "$kind", kind);
    json_position(call->json, "$position", position);
    return true;
}

static bool change_object(Call *call, bool (*change)(Game *game, uint32_t id, Error *error)) {
    int64_t id = 0;
    if (!argument_integer(call, "ID", 1, UINT32_MAX, &id) ||
        !change(call->host->game, (uint32_t)id, &call->error)) {
        return false;
    }
    json_integer(call->json, "objectId", id);
    return true;
}

static bool despawn_object(Call *call) {
    return change_object(call, admin_despawn_object);
}

static bool return_object(Call *call) {
    return change_object(call, admin_return_object);
}

static const Command COMMANDS[] = {
    {"Objects", "[KIND]", ROLE_MODERATOR, EFFECT_READS, list_objects,
     .help = "Lists the shared objects, or those with this in their kind.",
     .text = "{#objects}{objectId:8}  {kind:-24} {position} in {space}{?spawned}, spawned{/}"
             "{?playerId}, {?held}held{/}{!held}thrown{/} by {$owner}{/}\n{/}" TOTAL_TEXT},
    {"SpawnObject", "KIND X Y Z [SPACE]", ROLE_ADMIN, EFFECT_CHANGES, spawn_object,
     .help = "Adds a shared object, which stays until /DespawnObject.",
     .text = "Spawned {$kind} at {$position}, as object {objectId}."},
    {"DespawnObject", "ID", ROLE_ADMIN, EFFECT_CHANGES, despawn_object,
     .help = "Removes an object that /SpawnObject or a script added.",
     .text = "Removed object {objectId}."},
    {"ReturnObject", "ID", ROLE_MODERATOR, EFFECT_ACTS, return_object,
     .help = "Takes an object from whoever has it, and puts it back where it started.",
     .text = "Object {objectId} is back where it started."},
};

const CommandGroup OBJECT_COMMANDS = {"Shared objects", COMMANDS, COUNT_OF(COMMANDS)};
