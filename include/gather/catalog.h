// The world's content, which the server sends on joining and after a reload.
//
// Everything else names content by number. Numbers start at 1, and 0 means none. They hold for one
// connection, so store ids. Models and icons are paths as the content has them, or empty.
#ifndef GATHER_CATALOG_H
#define GATHER_CATALOG_H

#include "gather/client.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum GatherTable {
    GATHER_TABLE_SLOTS,
    GATHER_TABLE_SKILLS,
    GATHER_TABLE_SPACES,
    GATHER_TABLE_ITEMS,
    GATHER_TABLE_KINDS,
    GATHER_TABLE_COSMETICS,
    GATHER_TABLE_STATIONS, // these two are read with gather/economy.h
    GATHER_TABLE_RECIPES
} GatherTable;

// The game's own numbers.
typedef struct GatherGame {
    uint32_t size;
    uint32_t bag_size; // in cells
    uint32_t level_max;
    const double *level_xp; // the least experience of each level, from level 1
    uint32_t cosmetic_slot_count;
    const char *const *cosmetic_slots;
} GatherGame;

// A skill, and how far the player has come in it.
typedef struct GatherSkill {
    uint32_t size;
    const char *id;
    uint32_t level;
    double xp;
} GatherSkill;

// The outdoors, or an interior.
typedef struct GatherSpace {
    uint32_t size;
    const char *id;
    const char *name;
    double min[3]; // the corners of where a player may go
    double max[3];
    const char *collision_mesh; // the path of the glTF file that the server checks moves by, or ""
    const char *scene;          // the path of what to draw, or ""
} GatherSpace;

typedef struct GatherItem {
    uint32_t size;
    const char *id;
    const char *name;
    const char *type; // weapon, tool, resource...
    const char *weapon_type;
    const char *tool_category; // hatchet, pickaxe...; empty if it is no tool
    uint32_t slot;             // 0 if it cannot be equipped
    bool two_handed;
    uint32_t stack_max;
    const char *model;
    const char *equipped_model;
    const char *icon;
    uint32_t value;     // to a shop, which pays a share of it; 0 if none would buy it
    const char *fields; // those that the maker added to it, as a JSON object
    bool tradeable;
    bool gathered; // some kind of resource yields it
} GatherItem;

// A kind of resource.
typedef struct GatherKind {
    uint32_t size;
    const char *id;
    const char *name;
    const char *type; // tree, ore, fishing_spot...
    uint32_t skill;
    uint32_t level;
    const char *tool; // a category, an item's id, or empty
    bool accepts_swings;
    const char *model;
    const char *depleted_model;
    float scale;
    float depleted_scale;
    const char *fields; // as an item's
} GatherKind;

typedef struct GatherCosmetic {
    uint32_t size;
    const char *id;
    const char *name;
    const char *slot; // Head, Chest...; these are not equipment slots
    const char *model;
    bool free_for_all;
    bool owned; // the player may wear it
} GatherCosmetic;

// NULL until the first GATHER_EVENT_CATALOG.
GATHER_API const GatherGame *gather_game(const GatherClient *client);

// The highest number in a table.
GATHER_API uint32_t gather_catalog_count(const GatherClient *client, GatherTable table);

// The number of an id, or 0.
GATHER_API uint32_t gather_catalog_find(const GatherClient *client, GatherTable table,
                                        const char *id);

// The id of a number, or the empty string.
GATHER_API const char *gather_catalog_id(const GatherClient *client, GatherTable table,
                                         uint32_t number);

// Each is NULL for a number that is not in its table.
GATHER_API const GatherSkill *gather_skill(const GatherClient *client, uint32_t skill);
GATHER_API const GatherSpace *gather_space(const GatherClient *client, uint32_t space);
GATHER_API const GatherItem *gather_item(const GatherClient *client, uint32_t item);
GATHER_API const GatherKind *gather_kind(const GatherClient *client, uint32_t kind);
GATHER_API const GatherCosmetic *gather_cosmetic(const GatherClient *client, uint32_t cosmetic);

#ifdef __cplusplus
}
#endif

#endif
