#include "gatherview/bridge/catalog.h"

#include "gatherview/bridge/json.h"

#define LEVELS_OF_DETAIL 3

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
        cJSON *entry = json_add_entry(list);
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
    cJSON *entry = json_add_entry(list);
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

void catalog_section_add(cJSON *update, const View *view) {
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
