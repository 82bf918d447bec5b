// Which file under --assets plays each player, item and kind of resource. Each function returns an
// index of an asset, or ASSET_NONE where the page is to use a model of its own.
#pragma once

#include "gather/gather.h"
#include "gatherview/assets.h"

// The avatar id of a player who wants our own figure, whatever files there are.
#define CASTING_FIGURE "figure"

typedef ARRAY(int) CastList;

// The files of items and cosmetics, by their numbers. A zeroed one is empty.
typedef struct {
    CastList items;
    CastList cosmetics;
} Casting;

typedef struct {
    int asset;
    float scale;
} CastModel;

// The file that their avatar id names, or else one of all the avatars, by their player id.
int casting_avatar(const Assets *assets, const GatherPlayer *player);

// Finds each file by id, by content's paths, and last by what sort of thing it is, such as
// "sword.glb". Call it when the catalog or the assets have changed.
void casting_update(Casting *casting, const Assets *assets, const GatherClient *client);
void casting_free(Casting *casting);

// For an item or a cosmetic.
int casting_of(const Casting *casting, GatherTable table, uint32_t number);

CastModel casting_kind(const Assets *assets, const GatherKind *kind, bool depleted);

// The file NAME_lodLEVEL beside a model.
int casting_level(const Assets *assets, int asset, int level);
