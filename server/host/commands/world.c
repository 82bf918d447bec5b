// The resources in the world, and the ids of its content.

#include "base/text.h"
#include "server/game/admin.h"
#include "server/game/content/content.h"
#include "server/host/console/call.h"

#include <string.h>

static bool spawn(Call *call) {
    Game *game = call->host->game;
    const char *kind = argument_word(call);
    Position position;
    if (!argument_position(call, &position)) {
        return false;
    }
    // An admin who types this in chat reads the position off the space that they stand in.
    const char *space = argument_word(call);
    CharacterReport admin;
    bool is_in_world =
        !space && call->actor.player_id && admin_inspect(game, call->actor.player_id, &admin, NULL);
    uint32_t id = 0;
    bool ok =
        admin_spawn(game, kind, is_in_world ? admin.space : space, position, &id, &call->error);
    if (is_in_world) {
        admin_free_report(&admin);
    }
    if (ok) {
        json_integer(call->json, "resourceId", id);
        json_text(call->json, "$kind", kind);
        json_position(call->json, "$position", position);
    }
    return ok;
}

static bool despawn(Call *call) {
    int64_t id = 0;
    if (!argument_integer(call, "ID", 1, UINT32_MAX, &id) ||
        !admin_despawn(call->host->game, (uint32_t)id, &call->error)) {
        return false;
    }
    json_integer(call->json, "resourceId", id);
    return true;
}

static void list_resource(const ResourceReport *resource, cJSON *json) {
    json_integer(json, "resourceId", resource->resource_id);
    json_text(json, "kind", resource->kind);
    json_text(json, "space", resource->space);
    json_position(json, "position", resource->position);
    json_bool(json, "spawned", resource->spawned);
    json_bool(json, "depleted", resource->depleted);
    json_integer(json, "respawnTicks", resource->respawn_ticks);
    json_integer(json, "gatherers", resource->gatherers);
}

static bool list_resources(Call *call) {
    const char *part = argument_rest(call);
    cJSON *array = json_array(call->json, "resources");
    size_t count = 0;
    ResourceReport resource;
    for (size_t cursor = 0; admin_next_resource(call->host->game, &cursor, &resource);) {
        if (strcasestr(resource.kind, part) && count++ < CONSOLE_ROWS_MAX) {
            list_resource(&resource, json_object(array, NULL));
        }
    }
    call_add_total(call, count);
    return true;
}

static bool list_content(Call *call) {
    static const char *const NAMES[CONTENT_TABLE_COUNT] = {
        [CONTENT_SLOTS] = "slots",   [CONTENT_SKILLS] = "skills",
        [CONTENT_ITEMS] = "items",   [CONTENT_KINDS] = "resources",
        [CONTENT_SPACES] = "spaces", [CONTENT_COSMETICS] = "cosmetics"};
    const Content *content = admin_content(call->host->game);
    const char *part = argument_rest(call);
    bool has_any = false;
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        cJSON *array = json_array(call->json, NAMES[table]);
        for (uint32_t i = 0; i < content_count(content, table); i++) {
            const char *id = content_id(content, table, i);
            if (strcasestr(id, part) || text_equal_nocase(NAMES[table], part)) {
                json_text(array, NULL, id);
                has_any = true;
            }
        }
    }
    json_bool(call->json, "$none", !has_any);
    return true;
}

static const Command COMMANDS[] = {
    {"Resources", "[RESOURCE]", ROLE_ADMIN, EFFECT_READS, list_resources,
     .help = "Lists the resources in the world, or those with this in the id of their kind.",
     .text = "{#resources}{resourceId:8}  {kind:-24} {position} in {space}{?spawned}, spawned{/}"
             "{?depleted}, back in {respawnTicks} ticks{/}"
             "{?gatherers}, {gatherers} gathering{/}\n{/}" TOTAL_TEXT},
    {"Spawn", "RESOURCE X Y Z [SPACE]", ROLE_ADMIN, EFFECT_CHANGES, spawn,
     .help = "Adds a resource of that kind, which stays until /Despawn.",
     .text = "Spawned {$kind} at {$position}, as resource {resourceId}."},
    {"Despawn", "ID", ROLE_ADMIN, EFFECT_CHANGES, despawn,
     .help = "Removes a resource that /Spawn added.", .text = "Removed resource {resourceId}."},
    {"Content", "[TEXT]", ROLE_ADMIN, EFFECT_LOOKS, list_content,
     .help = "Lists the ids of items, resources, skills and the like, or those with TEXT in them.",
     .text = "{?$none}No id has that in it.{/}"
             "{!$none}{#.}{?.}{@:-10} {#.}{.}\n{,}           {/}{/}{/}{/}"},
};

const CommandGroup WORLD_COMMANDS = {"The world", COMMANDS, COUNT_OF(COMMANDS)};
