// The resources in the world, and the ids of its content.

#include "base/text.h"
#include "server/game/admin.h"
#include "server/game/content/content.h"
#include "server/host/console/arguments.h"
#include "server/host/console/display.h"
#include "server/host/console/json.h"

#include <string.h>

static bool spawn(Call *call) {
    const char *kind = argument_word(call);
    Position position;
    uint32_t id = 0;
    if (!argument_position(call, &position) ||
        !admin_spawn(call->host->game, kind, argument_word(call), position, &id, &call->error)) {
        return false;
    }
    json_integer(call->json, "resourceId", id);
    call_say(call, "Spawned %s at %s, as resource %u.", kind, position_text(position).text, id);
    return true;
}

static bool despawn(Call *call) {
    int64_t id = 0;
    if (!argument_integer(call, "ID", 1, UINT32_MAX, &id) ||
        !admin_despawn(call->host->game, (uint32_t)id, &call->error)) {
        return false;
    }
    json_integer(call->json, "resourceId", id);
    call_say(call, "Removed resource %u.", (unsigned)id);
    return true;
}

static void list_resource(Call *call, const ResourceReport *resource, cJSON *json) {
    json_integer(json, "resourceId", resource->resource_id);
    json_text(json, "kind", resource->kind);
    json_text(json, "space", resource->space);
    json_position(json, "position", resource->position);
    json_bool(json, "spawned", resource->spawned);
    json_bool(json, "depleted", resource->depleted);
    json_integer(json, "respawnTicks", resource->respawn_ticks);
    json_integer(json, "gatherers", resource->gatherers);
    char state[48] = "";
    if (resource->depleted) {
        text_format(state, sizeof state, ", back in %u ticks", resource->respawn_ticks);
    } else if (resource->gatherers > 0) {
        text_format(state, sizeof state, ", %u gathering", resource->gatherers);
    }
    call_say(call, "%8u  %-24s %s in %s%s%s", resource->resource_id, resource->kind,
             position_text(resource->position).text, resource->space,
             resource->spawned ? ", spawned" : "", state);
}

static bool list_resources(Call *call) {
    const char *part = argument_rest(call);
    cJSON *array = json_array(call->json, "resources");
    size_t count = 0;
    ResourceReport resource;
    for (size_t cursor = 0; admin_next_resource(call->host->game, &cursor, &resource);) {
        if (strcasestr(resource.kind, part) && count++ < CONSOLE_ROWS_MAX) {
            list_resource(call, &resource, json_object(array, NULL));
        }
    }
    call_say_total(call, count);
    return true;
}

static bool list_content(Call *call) {
    static const char *const NAMES[CONTENT_TABLE_COUNT] = {
        [CONTENT_SLOTS] = "slots",   [CONTENT_SKILLS] = "skills",
        [CONTENT_ITEMS] = "items",   [CONTENT_KINDS] = "resources",
        [CONTENT_SPACES] = "spaces", [CONTENT_COSMETICS] = "cosmetics"};
    const Content *content = admin_content(call->host->game);
    const char *part = argument_rest(call);
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        cJSON *array = json_array(call->json, NAMES[table]);
        for (uint32_t i = 0; i < content_count(content, table); i++) {
            const char *id = content_id(content, table, i);
            if (strcasestr(id, part) || text_equal_nocase(NAMES[table], part)) {
                call_say(call, "%-10s %s", array->child ? "" : NAMES[table], id);
                json_text(array, NULL, id);
            }
        }
    }
    if (call->text.size == 0) {
        call_say(call, "No id has that in it.");
    }
    return true;
}

static const Command COMMANDS[] = {
    {"Resources", "[RESOURCE]", ROLE_ADMIN, EFFECT_READS, list_resources,
     .help = "Lists the resources in the world, or those with this in the id of their kind."},
    {"Spawn", "RESOURCE X Y Z [SPACE]", ROLE_ADMIN, EFFECT_CHANGES, spawn,
     .help = "Adds a resource of that kind, which stays until /Despawn."},
    {"Despawn", "ID", ROLE_ADMIN, EFFECT_CHANGES, despawn,
     .help = "Removes a resource that /Spawn added."},
    {"Content", "[TEXT]", ROLE_ADMIN, EFFECT_LOOKS, list_content,
     .help = "Lists the ids of items, resources, skills and the like, or those with TEXT in them."},
};

const CommandGroup WORLD_COMMANDS = {"The world", COMMANDS, COUNT_OF(COMMANDS)};
