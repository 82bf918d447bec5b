#include "gatherview/bridge/update.h"

#include <string.h>

#define LEVELS_OF_DETAIL 3

// Appends an empty object to an array, and returns it.
static cJSON *add_entry(cJSON *array) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(array, entry);
    return entry;
}

// A place in the world, as the page has it: relative to `origin`.
static void add_place(cJSON *object, const char *name, const double place[3],
                      const double origin[3]) {
    double relative[] = {place[0] - origin[0], place[1] - origin[1], place[2] - origin[2]};
    cJSON_AddItemToObject(object, name, cJSON_CreateDoubleArray(relative, 3));
}

// --- The catalog. ---

static void add_node(cJSON *list, const GatherRigSkeleton *skeleton, int32_t index) {
    GatherRigBone bone = {.size = sizeof bone};
    gatherrig_skeleton_bone(skeleton, index, &bone);
    cJSON_AddItemToArray(list, cJSON_CreateNumber(bone.node));
}

static void add_bones(cJSON *entry, const GatherRigSkeleton *skeleton) {
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(skeleton, &info);
    cJSON *nodes = cJSON_AddArrayToObject(entry, "nodes");
    for (int32_t index = 0; index < info.bone_count; index++) {
        add_node(nodes, skeleton, index);
    }
    cJSON *hands = cJSON_AddArrayToObject(entry, "hands");
    add_node(hands, skeleton, gatherrig_skeleton_humanoid(skeleton, GATHER_BONE_LEFT_HAND));
    add_node(hands, skeleton, gatherrig_skeleton_humanoid(skeleton, GATHER_BONE_RIGHT_HAND));
}

static void add_assets(cJSON *list, const Assets *assets) {
    for (size_t index = 0; index < assets->list.count; index++) {
        const Asset *asset = &assets->list.items[index];
        if (asset->role == ASSET_OTHER) {
            continue;
        }
        cJSON *entry = add_entry(list);
        cJSON_AddNumberToObject(entry, "number", (double)index);
        cJSON_AddStringToObject(entry, "path", asset->path);
        cJSON_AddStringToObject(entry, "name", asset->name);
        cJSON_AddNumberToObject(entry, "revision", asset->revision);
        cJSON_AddBoolToObject(entry, "avatar", asset->role == ASSET_AVATAR);
        cJSON_AddBoolToObject(entry, "fitted", asset->fitting.version > 0);
        const char *slot = gatherrig_slot_from_name(asset->name);
        cJSON_AddStringToObject(entry, "slot", slot ? slot : "");
        if (asset->fitting.portable) {
            cJSON_AddItemToObject(entry, "anchorMatrix",
                                  cJSON_CreateFloatArray(asset->fitting.anchor_matrix, 16));
        }
        if (asset->skeleton) {
            add_bones(entry, asset->skeleton);
        }
    }
}

static cJSON *add_named(cJSON *list, uint32_t number, const char *id, const char *name) {
    cJSON *entry = add_entry(list);
    cJSON_AddNumberToObject(entry, "number", number);
    cJSON_AddStringToObject(entry, "id", id);
    cJSON_AddStringToObject(entry, "name", name);
    return entry;
}

static void add_item(cJSON *list, const View *view, uint32_t number) {
    const GatherItem *item = gather_item(view->client, number);
    if (item) {
        cJSON *entry = add_named(list, number, item->id, item->name);
        cJSON_AddStringToObject(entry, "type", item->type);
        cJSON_AddStringToObject(entry, "weaponType", item->weapon_type);
        cJSON_AddStringToObject(entry, "toolCategory", item->tool_category);
        cJSON_AddStringToObject(entry, "slot",
                                gather_catalog_id(view->client, GATHER_TABLE_SLOTS, item->slot));
        cJSON_AddNumberToObject(entry, "asset",
                                casting_of(&view->casting, GATHER_TABLE_ITEMS, number));
    }
}

static void add_cosmetic(cJSON *list, const View *view, uint32_t number) {
    const GatherCosmetic *cosmetic = gather_cosmetic(view->client, number);
    if (cosmetic) {
        cJSON *entry = add_named(list, number, cosmetic->id, cosmetic->name);
        cJSON_AddStringToObject(entry, "slot", cosmetic->slot);
        cJSON_AddBoolToObject(entry, "owned", cosmetic->owned);
        cJSON_AddNumberToObject(entry, "asset",
                                casting_of(&view->casting, GATHER_TABLE_COSMETICS, number));
    }
}

static void add_look(cJSON *look, const Assets *assets, CastModel model) {
    cJSON_AddNumberToObject(look, "scale", model.scale);
    cJSON *levels = cJSON_AddArrayToObject(look, "assets");
    int asset = model.asset;
    for (int level = 1; level <= LEVELS_OF_DETAIL && asset != ASSET_NONE; level++) {
        cJSON_AddItemToArray(levels, cJSON_CreateNumber(asset));
        asset = casting_level(assets, model.asset, level);
    }
}

static void add_kind(cJSON *list, const View *view, uint32_t number) {
    const GatherKind *kind = gather_kind(view->client, number);
    if (kind) {
        cJSON *entry = add_named(list, number, kind->id, kind->name);
        cJSON_AddStringToObject(entry, "type", kind->type);
        cJSON_AddStringToObject(entry, "skill",
                                gather_catalog_id(view->client, GATHER_TABLE_SKILLS, kind->skill));
        cJSON_AddNumberToObject(entry, "level", kind->level);
        add_look(cJSON_AddObjectToObject(entry, "whole"), &view->assets,
                 casting_kind(&view->assets, kind, false));
        add_look(cJSON_AddObjectToObject(entry, "depleted"), &view->assets,
                 casting_kind(&view->assets, kind, true));
    }
}

static const struct {
    const char *name;
    GatherTable table;
    void (*add)(cJSON *list, const View *view, uint32_t number);
} TABLES[] = {
    {"items", GATHER_TABLE_ITEMS, add_item},
    {"cosmetics", GATHER_TABLE_COSMETICS, add_cosmetic},
    {"kinds", GATHER_TABLE_KINDS, add_kind},
};

// The world's content, and the files that show it.
static void add_catalog(cJSON *update, const View *view) {
    cJSON *catalog = cJSON_AddObjectToObject(update, "catalog");
    add_assets(cJSON_AddArrayToObject(catalog, "assets"), &view->assets);
    for (size_t index = 0; index < COUNT_OF(TABLES); index++) {
        cJSON *list = cJSON_AddArrayToObject(catalog, TABLES[index].name);
        uint32_t count = gather_catalog_count(view->client, TABLES[index].table);
        for (uint32_t number = 1; number <= count; number++) {
            TABLES[index].add(list, view, number);
        }
    }
}

// --- The other sections. ---

static const char *const STATE_WORDS[] = {
    [GATHER_STATE_CONNECTING] = "connecting", [GATHER_STATE_JOINED] = "connecting",
    [GATHER_STATE_SYNCED] = "playing",        [GATHER_STATE_WAITING] = "connecting",
    [GATHER_STATE_LEAVING] = "closed",        [GATHER_STATE_CLOSED] = "closed",
};

static void add_session(cJSON *update, const View *view) {
    const GatherSession *session = gather_session(view->client);
    cJSON *entry = cJSON_AddObjectToObject(update, "session");
    cJSON_AddStringToObject(entry, "state",
                            STATE_WORDS[view->rejoin_us ? GATHER_STATE_WAITING : session->state]);
    cJSON_AddStringToObject(entry, "parting", view->parting_text);
    cJSON_AddStringToObject(entry, "server", view->options->server);
    cJSON_AddStringToObject(entry, "serverName", session->server_name);
    cJSON_AddNumberToObject(entry, "playerId", session->player_id);
    cJSON_AddBoolToObject(entry, "legacy", session->use_legacy_hand_pose);
    cJSON_AddBoolToObject(entry, "trackingShown", !view->tracking_hidden);
    cJSON_AddBoolToObject(entry, "drawn", view->hands.drawn);
    cJSON_AddItemToObject(entry, "origin", cJSON_CreateDoubleArray(view->origin, 3));
    const GatherSpace *space = gather_space(view->client, session->space);
    if (space) {
        cJSON *place = cJSON_AddObjectToObject(entry, "space");
        cJSON_AddNumberToObject(place, "number", session->space);
        cJSON_AddStringToObject(place, "name", space->name);
        add_place(place, "min", space->min, view->origin);
        add_place(place, "max", space->max, view->origin);
    }
}

static void add_player(cJSON *list, const GatherPlayer *player) {
    cJSON *entry = add_entry(list);
    cJSON_AddNumberToObject(entry, "id", player->id);
    cJSON_AddStringToObject(entry, "name", player->name);
}

static void add_players(cJSON *update, const View *view) {
    cJSON *list = cJSON_AddArrayToObject(update, "players");
    add_player(list, gather_self(view->client));
    for (uint32_t index = 0; index < gather_player_count(view->client); index++) {
        add_player(list, gather_player_at(view->client, index));
    }
}

static void add_stacks(cJSON *self, const char *name, const GatherStack *stacks, uint32_t count) {
    cJSON *list = cJSON_AddArrayToObject(self, name);
    for (uint32_t index = 0; index < count; index++) {
        cJSON *entry = add_entry(list);
        cJSON_AddNumberToObject(entry, "slot", stacks[index].slot);
        cJSON_AddNumberToObject(entry, "item", stacks[index].item);
        cJSON_AddNumberToObject(entry, "quantity", stacks[index].quantity);
    }
}

// From 0 to 1, between the skill's level and the next.
static double progress_of(const GatherGame *game, const GatherSkill *skill) {
    if (!game || skill->level < 1 || skill->level >= game->level_max) {
        return 1;
    }
    const double *xp = &game->level_xp[skill->level - 1];
    return xp[1] > xp[0] ? (skill->xp - xp[0]) / (xp[1] - xp[0]) : 1;
}

static void add_skills(cJSON *list, const GatherClient *client) {
    for (uint32_t number = 1; number <= gather_catalog_count(client, GATHER_TABLE_SKILLS);
         number++) {
        const GatherSkill *skill = gather_skill(client, number);
        if (skill) {
            cJSON *entry = add_entry(list);
            cJSON_AddStringToObject(entry, "id", skill->id);
            cJSON_AddNumberToObject(entry, "level", skill->level);
            cJSON_AddNumberToObject(entry, "xp", skill->xp);
            cJSON_AddNumberToObject(entry, "progress", progress_of(gather_game(client), skill));
        }
    }
}

static void add_self(cJSON *update, const View *view) {
    const GatherPlayer *player = gather_self(view->client);
    cJSON *self = cJSON_AddObjectToObject(update, "self");
    cJSON_AddStringToObject(self, "avatar", player->avatar);
    cJSON_AddBoolToObject(self, "leftHanded", player->left_handed);
    cJSON_AddNumberToObject(self, "resourceId", player->resource_id);
    add_stacks(self, "equipment", player->equipment, player->equipment_count);
    uint32_t count = 0;
    const GatherStack *stacks = gather_bag(view->client, &count);
    add_stacks(self, "bag", stacks, count);
    stacks = gather_bank(view->client, &count);
    add_stacks(self, "bank", stacks, count);
    add_skills(cJSON_AddArrayToObject(self, "skills"), view->client);
    cJSON *cosmetics = cJSON_AddArrayToObject(self, "cosmetics");
    for (uint32_t index = 0; index < player->cosmetic_count; index++) {
        cJSON_AddItemToArray(cosmetics, cJSON_CreateNumber(player->cosmetics[index]));
    }
}

static void add_resource(cJSON *list, const View *view, const GatherResource *resource) {
    cJSON *entry = add_entry(list);
    cJSON_AddNumberToObject(entry, "id", resource->id);
    cJSON_AddNumberToObject(entry, "kind", resource->kind);
    cJSON_AddBoolToObject(entry, "depleted", resource->depleted);
    add_place(entry, "position", resource->position, view->origin);
}

static void add_resources(cJSON *update, const View *view) {
    cJSON *list = cJSON_AddArrayToObject(update, "resources");
    for (uint32_t index = 0; index < gather_resource_count(view->client); index++) {
        add_resource(list, view, gather_resource_at(view->client, index));
    }
}

static void add_resource_changes(cJSON *update, const View *view, const Tab *tab) {
    cJSON *changed = cJSON_AddArrayToObject(update, "resourcesChanged");
    cJSON *left = cJSON_AddArrayToObject(update, "resourcesLeft");
    for (size_t index = 0; index < tab->changed_resources.count; index++) {
        uint32_t id = tab->changed_resources.items[index];
        const GatherResource *resource = gather_resource(view->client, id);
        if (resource) {
            add_resource(changed, view, resource);
        } else {
            cJSON_AddItemToArray(left, cJSON_CreateNumber(id));
        }
    }
}

static void add_ground_items(cJSON *update, const View *view) {
    cJSON *list = cJSON_AddArrayToObject(update, "groundItems");
    for (uint32_t index = 0; index < gather_ground_item_count(view->client); index++) {
        const GatherGroundItem *item = gather_ground_item_at(view->client, index);
        cJSON *entry = add_entry(list);
        cJSON_AddNumberToObject(entry, "id", item->id);
        cJSON_AddNumberToObject(entry, "item", item->item);
        cJSON_AddNumberToObject(entry, "quantity", item->quantity);
        add_place(entry, "position", item->position, view->origin);
    }
}

static void add_fixtures(cJSON *update, const View *view) {
    cJSON *list = cJSON_AddArrayToObject(update, "fixtures");
    for (uint32_t index = 0; index < gather_fixture_count(view->client); index++) {
        const GatherFixture *fixture = gather_fixture_at(view->client, index);
        cJSON *entry = add_entry(list);
        cJSON_AddNumberToObject(entry, "id", fixture->id);
        cJSON_AddStringToObject(entry, "type", fixture->type);
        cJSON_AddStringToObject(entry, "name", fixture->name);
        add_place(entry, "position", fixture->position, view->origin);
    }
}

static const struct {
    uint32_t flag;
    void (*add)(cJSON *update, const View *view);
} WORLD_SECTIONS[] = {
    {SECTION_CATALOG, add_catalog},
    {SECTION_PLAYERS, add_players},
    {SECTION_SELF, add_self},
    {SECTION_RESOURCES, add_resources},
    {SECTION_GROUND_ITEMS, add_ground_items},
    {SECTION_FIXTURES, add_fixtures},
};

static void add_world(cJSON *update, const View *view, const Tab *tab) {
    for (size_t index = 0; index < COUNT_OF(WORLD_SECTIONS); index++) {
        if (tab->stale & WORLD_SECTIONS[index].flag) {
            WORLD_SECTIONS[index].add(update, view);
        }
    }
    if (!(tab->stale & SECTION_RESOURCES) && tab->changed_resources.count > 0) {
        add_resource_changes(update, view, tab);
    }
}

// While there is no connection, the page keeps the land that it last saw. Joining marks it all.
static void append_json(const View *view, Tab *tab, bool playing, Buffer *out) {
    cJSON *update = cJSON_CreateObject();
    if (tab->stale & SECTION_SESSION) {
        add_session(update, view);
    }
    if (playing) {
        add_world(update, view, tab);
    }
    cJSON_AddItemToObject(update, "news", tab->news);
    tab->news = NULL;
    tab->stale = 0;
    tab->changed_resources.count = 0;

    char *text = cJSON_PrintUnformatted(update);
    memory_require(text);
    uint32_t size = ((uint32_t)strlen(text) + 3) / 4 * 4;
    buffer_append(out, &size, sizeof size);
    buffer_printf(out, "%-*s", (int)size, text);
    cJSON_free(text);
    cJSON_Delete(update);
}

static Scene scene_of(const View *view) {
    Scene scene = {
        .client = view->client,
        .assets = &view->assets,
        .casting = &view->casting,
        .figure = view->figure,
        .origin = view->origin,
        .self = {.size = sizeof scene.self,
                 .driver = view->hands.head_active ? GATHER_DRIVER_HANDS : GATHER_DRIVER_ANIMATION,
                 .yaw = view->pilot.yaw,
                 .drawn = view->hands.drawn},
        .self_hands = &view->hands,
    };
    memcpy(scene.self.position, view->pilot.position, sizeof scene.self.position);
    memcpy(scene.self.velocity, view->pilot.velocity, sizeof scene.self.velocity);
    return scene;
}

void update_write(View *view, Tab *tab, Buffer *out) {
    bool playing = gather_session(view->client)->state == GATHER_STATE_SYNCED;
    append_json(view, tab, playing, out);
    if (tab->mannequin.avatar) {
        mannequin_show(&tab->mannequin, view->stepped_us, out);
    } else if (playing) {
        Scene scene = scene_of(view);
        crowd_show(&view->crowd, &scene, out);
    }
    tab->asking = false;
}
