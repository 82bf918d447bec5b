// What stands in the world, what is made and destroyed in it, and the ids of its content.

#include "base/text.h"
#include "server/game/admin.h"
#include "server/game/content/content.h"
#include "server/host/console/call.h"

#include <string.h>

static void add_id(cJSON *json, uint32_t id) {
    json_integer(json, admin_is_fixture_id(id) ? "fixtureId" : "resourceId", id);
}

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
        add_id(call->json, id);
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
    add_id(call->json, (uint32_t)id);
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

static bool list_economy(Call *call) {
    const char *part = argument_rest(call);
    cJSON *array = json_array(call->json, "flows");
    size_t count = 0;
    ItemFlow flow;
    for (size_t cursor = 0; admin_next_flow(call->host->game, &cursor, &flow);) {
        bool is_wanted = strcasestr(flow.item, part) || text_equal_nocase(flow.cause, part);
        if (is_wanted && count++ < CONSOLE_ROWS_MAX) {
            cJSON *row = json_object(array, NULL);
            json_text(row, "itemId", flow.item);
            json_text(row, "cause", flow.cause);
            json_integer(row, "made", (int64_t)flow.made);
            json_integer(row, "destroyed", (int64_t)flow.destroyed);
        }
    }
    call_add_total(call, count);
    return true;
}

static bool list_content(Call *call) {
    static const char *const NAMES[CONTENT_TABLE_COUNT] = {
        [CONTENT_SLOTS] = "slots",       [CONTENT_SKILLS] = "skills",
        [CONTENT_ITEMS] = "items",       [CONTENT_KINDS] = "resources",
        [CONTENT_SPACES] = "spaces",     [CONTENT_COSMETICS] = "cosmetics",
        [CONTENT_STATIONS] = "stations", [CONTENT_RECIPES] = "recipes",
        [CONTENT_STORES] = "stores"};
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

#define ID_TEXT "{?resourceId}resource {resourceId}{/}{?fixtureId}fixture {fixtureId}{/}"

static const Command COMMANDS[] = {
    {"Resources", "[RESOURCE]", ROLE_ADMIN, EFFECT_READS, list_resources,
     .help = "Lists the resources in the world, or those with this in the id of their kind.",
     .text = "{#resources}{resourceId:8}  {kind:-24} {position} in {space}{?spawned}, spawned{/}"
             "{?depleted}, back in {respawnTicks} ticks{/}"
             "{?gatherers}, {gatherers} gathering{/}\n{/}" TOTAL_TEXT},
    {"Spawn", "RESOURCE|STATION|STORE X Y Z [SPACE]", ROLE_ADMIN, EFFECT_CHANGES, spawn,
     .help = "Adds a resource, a station or a store, which stays until /Despawn. A fire burns out.",
     .text = "Spawned {$kind} at {$position}, as " ID_TEXT "."},
    {"Despawn", "ID", ROLE_ADMIN, EFFECT_CHANGES, despawn,
     .help = "Removes what /Spawn added, or a fire.", .text = "Removed " ID_TEXT "."},
    {"Economy", "[ITEM]", ROLE_ADMIN, EFFECT_READS, list_economy,
     .help = "Lists what was made and destroyed since the start, by item and cause. ITEM may be "
             "part of an id, or a cause.",
     .text = "{?flows}item                     cause               made    destroyed\n{/}"
             "{#flows}{itemId:-24} {cause:-11} {made:12} {destroyed:12}\n{/}" TOTAL_TEXT},
    {"Content", "[TEXT]", ROLE_ADMIN, EFFECT_LOOKS, list_content,
     .help = "Lists the ids of items, resources, skills and the like, or those with TEXT in them.",
     .text = "{?$none}No id has that in it.{/}"
             "{!$none}{#.}{?.}{@:-10} {#.}{.}\n{,}           {/}{/}{/}{/}"},
};

const CommandGroup WORLD_COMMANDS = {"The world", COMMANDS, COUNT_OF(COMMANDS)};
