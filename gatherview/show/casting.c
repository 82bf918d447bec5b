#include "gatherview/show/casting.h"

#include "base/text.h"
#include "gatherview/view_limits.h"

#include <stdlib.h>
#include <string.h>

static int first_found(const Assets *assets, const char *const *names, size_t count) {
    int asset = ASSET_NONE;
    for (size_t index = 0; index < count && asset == ASSET_NONE; index++) {
        asset = assets_find(assets, ASSET_PROP, names[index]);
    }
    return asset;
}

int casting_avatar(const Assets *assets, const GatherPlayer *player) {
    if (assets->avatars.count == 0 || strcmp(player->avatar, CASTING_FIGURE) == 0) {
        return ASSET_NONE;
    }
    int named = assets_find(assets, ASSET_AVATAR, player->avatar);
    return named != ASSET_NONE ? named : assets->avatars.items[player->id % assets->avatars.count];
}

static int cast_item(const Assets *assets, const GatherClient *client, const GatherItem *item) {
    const char *last_word = strrchr(item->id, '_');
    const char *const names[] = {
        item->id,
        item->equipped_model,
        item->model,
        item->tool_category,
        strcmp(item->tool_category, "hatchet") == 0 ? "axe" : "",
        last_word && item->slot ? last_word + 1 : "",
        *item->tool_category ? "" : item->weapon_type,
        gather_catalog_id(client, GATHER_TABLE_SLOTS, item->slot),
    };
    return first_found(assets, names, COUNT_OF(names));
}

static int cast_cosmetic(const Assets *assets, const GatherCosmetic *cosmetic) {
    const char *const names[] = {cosmetic->id, cosmetic->model};
    return first_found(assets, names, COUNT_OF(names));
}

void casting_update(Casting *casting, const Assets *assets, const GatherClient *client) {
    casting->items.count = 0;
    for (uint32_t number = 0; number <= gather_catalog_count(client, GATHER_TABLE_ITEMS);
         number++) {
        const GatherItem *item = gather_item(client, number);
        ARRAY_PUSH(&casting->items, item ? cast_item(assets, client, item) : ASSET_NONE);
    }
    casting->cosmetics.count = 0;
    for (uint32_t number = 0; number <= gather_catalog_count(client, GATHER_TABLE_COSMETICS);
         number++) {
        const GatherCosmetic *cosmetic = gather_cosmetic(client, number);
        ARRAY_PUSH(&casting->cosmetics, cosmetic ? cast_cosmetic(assets, cosmetic) : ASSET_NONE);
    }
}

void casting_free(Casting *casting) {
    free(casting->items.items);
    free(casting->cosmetics.items);
}

int casting_of(const Casting *casting, GatherTable table, uint32_t number) {
    const CastList *list = table == GATHER_TABLE_ITEMS ? &casting->items : &casting->cosmetics;
    return number < list->count ? list->items[number] : ASSET_NONE;
}

static const char *sort_of(const GatherKind *kind, bool depleted) {
    if (depleted) {
        return strcmp(kind->type, "tree") == 0 ? "stump" : "";
    }
    return strcmp(kind->type, "ore") == 0 ? "rock" : kind->type;
}

CastModel casting_kind(const Assets *assets, const GatherKind *kind, bool depleted) {
    const char *const names[] = {depleted ? kind->depleted_model : kind->model,
                                 depleted ? "" : kind->id};
    CastModel model = {first_found(assets, names, COUNT_OF(names)),
                       depleted ? kind->depleted_scale : kind->scale};
    if (model.asset == ASSET_NONE) {
        model.asset = assets_find(assets, ASSET_PROP, sort_of(kind, depleted));
        // Where content names files, its scales suit those and no stand-in.
        if (*kind->model || *kind->depleted_model) {
            model.scale = 1.0f;
        }
    }
    return model;
}

int casting_level(const Assets *assets, int asset, int level) {
    const char *path = assets_at(assets, asset)->path;
    char wanted[VIEW_PATH_SIZE];
    text_format(wanted, sizeof wanted, "%.*s_lod%d.glb", (int)(strrchr(path, '.') - path), path,
                level);
    return assets_find(assets, ASSET_PROP, wanted);
}
