// Crafting and shops: all that a panel shows, and what its buttons do.
//
// The requests are answered as those of gather/requests.h are. Recipes and kinds of station are
// tables of the catalog. Stations and stores stand in the world as fixtures, whose `type` is the
// station's id, or "store".
#ifndef GATHER_ECONOMY_H
#define GATHER_ECONOMY_H

#include "gather/client.h"

#ifdef __cplusplus
extern "C" {
#endif

// --- Crafting. ---

#define GATHER_RECIPE_LIST_MAX 8

// A kind of station: a furnace, an anvil, a fire.
typedef struct GatherStation {
    uint32_t size;
    const char *id;
    const char *name;
    const char *description;
    const char *model;
    float scale;
    float y_offset_m; // of the model, above the fixture's position
} GatherStation;

typedef struct GatherAmount {
    uint32_t item;
    uint32_t quantity;
} GatherAmount;

typedef struct GatherAmounts {
    uint32_t count;
    GatherAmount at[GATHER_RECIPE_LIST_MAX];
} GatherAmounts;

typedef struct GatherRecipe {
    uint32_t size;
    const char *id;
    const char *name;
    const char *category; // for grouping; it may be empty
    bool available;       // false once a reload has removed it
    uint32_t skill;       // or 0
    uint32_t level;
    double xp;
    uint32_t ticks; // that one making takes
    GatherAmounts inputs;
    GatherAmounts substitutes; // any of these can stand in for the first input
    GatherAmounts tools;
    GatherAmounts consumables; // each `quantity` is how many makings one lasts
    GatherAmounts outputs;
    uint32_t builds;        // the kind of station that it puts at the player's feet, or 0
    uint32_t station_count; // one of these must be in reach, if there are any
    uint32_t stations[GATHER_RECIPE_LIST_MAX];
} GatherRecipe;

// Each is NULL for a number that is not in its table.
GATHER_API const GatherStation *gather_station(const GatherClient *client, uint32_t station);
GATHER_API const GatherRecipe *gather_recipe(const GatherClient *client, uint32_t recipe);

// Makes it `count` times, failures included, or until something runs out.
GATHER_API GatherResult gather_craft(GatherClient *client, uint32_t recipe, uint32_t count);
GATHER_API GatherResult gather_stop_crafting(GatherClient *client);

// The recipe that the player is making, or 0.
GATHER_API uint32_t gather_crafting(const GatherClient *client);

// --- Shops. ---

typedef struct GatherWare {
    uint32_t item;
    uint32_t price;
    uint32_t stock; // how many are left, if it is limited
    bool limited;
} GatherWare;

typedef struct GatherShop {
    uint32_t size;
    uint32_t fixture_id;
    uint32_t currency; // an item
    uint32_t ware_count;
    const GatherWare *wares;
} GatherShop;

// Asks for the wares of a store in reach, and for each change to them, until the player closes it,
// opens another or walks away.
GATHER_API GatherResult gather_shop_open(GatherClient *client, uint32_t fixture_id);
GATHER_API GatherResult gather_shop_close(GatherClient *client);

// The shop that is open, or NULL.
GATHER_API const GatherShop *gather_shop(const GatherClient *client);

// What the open shop pays for one of an item; 0 if it does not buy it.
GATHER_API uint32_t gather_shop_pays(const GatherClient *client, uint32_t item);

// All of the quantity, or none. The store must be in reach, but need not be open.
GATHER_API GatherResult gather_shop_buy(GatherClient *client, uint32_t fixture_id, uint32_t item,
                                        uint32_t quantity);
GATHER_API GatherResult gather_shop_sell(GatherClient *client, uint32_t fixture_id, uint32_t item,
                                         uint32_t quantity);

#ifdef __cplusplus
}
#endif

#endif
