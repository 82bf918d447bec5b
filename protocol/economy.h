// What both ends know of recipes and shops: their limits, their messages, and what a shop pays.
#pragma once

#include "gather/economy.h"

enum {
    RECIPE_LIST_MAX = GATHER_RECIPE_LIST_MAX,
    SHOP_WARES_MAX = 256,
    BUYBACK_WHOLE = 1000000 // a rate of 1, in millionths
};

// In whole numbers, since 100 * 0.29 is below 29 in floating point.
static inline uint32_t buyback_price(uint32_t value, uint32_t buyback_millionths) {
    return (uint32_t)((uint64_t)value * buyback_millionths / BUYBACK_WHOLE);
}

typedef struct {
    uint32_t station;
    const char *id;
    const char *name;
    const char *description;
    const char *model;
    float scale;
    float y_offset_m;
} StationDefinedMessage;

// GatherRecipe explains the fields.
typedef struct {
    uint32_t recipe;
    const char *id;
    const char *name;
    const char *category;
    bool available;
    uint32_t skill;
    uint32_t level;
    uint32_t xp_tenths;
    uint32_t ticks;
    GatherAmounts inputs;
    GatherAmounts substitutes;
    GatherAmounts tools;
    GatherAmounts consumables;
    GatherAmounts outputs;
    uint32_t builds;
    uint32_t station_count;
    uint32_t stations[RECIPE_LIST_MAX];
} RecipeDefinedMessage;

// To buy, or to sell.
typedef struct {
    uint32_t fixture_id;
    uint32_t item;
    uint32_t quantity;
} ShopOrderMessage;

// One ware of the shop that is open.
typedef struct {
    uint32_t item;
    uint32_t price;
    bool limited;
    uint32_t stock;
} ShopStockMessage;
