// A world's content, checked and resolved. Nothing in it changes after content_load.
//
// Entries refer to each other by index. An index holds for one load; ids and keys outlive it. No
// string is NULL, one that content leaves out is empty, and all fit protocol/limits.h.
#pragma once

#include "base/file_set.h"
#include "base/map.h"
#include "base/memory.h"
#include "protocol/economy.h"
#include "protocol/limits.h"
#include "protocol/root.h"
#include "server/game/collision/collision.h"
#include "server/game/content/content_limits.h"
#include "server/game/content/report.h"

#define CONTENT_NONE UINT32_MAX

// Every world has these, at these indices.
enum {
    CONTENT_WEAPON_SLOT = 0,
    CONTENT_SHIELD_SLOT = 1,
    CONTENT_FIRST_SPACE = 0 // where new players start
};

typedef struct {
    const char *id;
} ContentSlot;

typedef struct {
    const char *id;
    uint32_t start_level;
} ContentSkill;

// The experience curve, which all skills share.
typedef struct {
    uint32_t count;                 // and so the highest level
    uint32_t xp_tenths[LEVELS_MAX]; // the least of each, from level 1
} Levels;

typedef struct {
    uint32_t skill;
    uint32_t level;
} ContentRequirement;

// How an item works as a tool. Every item has usable values, since a kind may ask for any item.
typedef struct {
    const char *category; // hatchet, pickaxe, rod...; empty if it is no tool
    uint32_t skill;       // or CONTENT_NONE, if no kind asks for it
    uint32_t level;       // in that skill, to use it
    uint32_t rank;        // of two tools that fit a kind, the higher is the better
    uint32_t power_percent;
    uint32_t roll_ticks; // or 0
    uint32_t bonus_roll_ticks;
    double bonus_chance; // that a roll takes bonus_roll_ticks instead
    float length_m;      // from where it is held to its head, along its +Y
} ContentTool;

typedef struct {
    const char *id;
    const char *name;
    const char *type;
    const char *weapon_type;
    const char *model;
    const char *equipped_model;
    const char *icon;
    const char *fields; // the maker's own, as a JSON object
    uint32_t stack_max; // in one slot of the bag; 1 if it does not stack
    uint32_t slot;      // or CONTENT_NONE
    bool two_handed;    // it is in the weapon slot, and needs the shield slot empty
    bool tradeable;     // it may pass from one player to another
    bool gathered;      // some kind of resource yields it
    ContentRequirement requirements[CONTENT_REQUIREMENTS_MAX]; // to equip it
    uint32_t requirement_count;
    uint32_t value; // of which a store pays a share
    ContentTool tool;
} ContentItem;

// The chance of success in 256ths, near enough, at level 1 and at the highest.
typedef struct {
    uint32_t low;
    uint32_t high;
} ContentRate;

typedef struct {
    uint32_t item;
    uint32_t quantity;
    uint32_t level;
    uint32_t xp_tenths;
    ContentRate rate;
    double chance;
} ContentYield;

// An upright cylinder that stands on a resource's position.
typedef struct {
    float radius_m;
    float height_m;
} ContentShape;

// A kind of resource. odds.h rolls it.
typedef struct {
    const char *id;
    const char *name;
    const char *type;
    const char *model;
    const char *depleted_model;
    const char *fields; // as an item's
    float scale;
    float depleted_scale;
    uint32_t skill;
    uint32_t level;     // at which at least one main yield can be had
    uint32_t level_max; // the game's, at which a rate's `high` holds
    const char *tool;   // a category, an item's id, or empty if it needs none
    uint32_t tool_item; // where only that item will do; or CONTENT_NONE
    uint32_t bait;      // the item that a success uses one of; or CONTENT_NONE
    uint32_t cycle_ticks;
    bool tool_sets_cadence;
    double deplete_chance;  // on each success; 0 where there is a timer
    uint32_t deplete_ticks; // the timer that all who gather it share; or 0
    uint32_t respawn_ticks; // at least 1
    bool accepts_swings;
    ContentShape shape; // what a swing has to enter
    // A success gives one of the first `main_count`, and each of the rest at its own chance.
    const ContentYield *yields;
    uint32_t yield_count;
    uint32_t main_count;
    bool tried_in_turn; // each main yield has its own roll, in order; or else one is drawn
} ContentKind;

// Both corners are inside it.
typedef struct {
    Position min;
    Position max;
} ContentBox;

typedef struct {
    const char *id;
    const char *name;
    ContentBox bounds;
    Root spawn;
    const char *scene;          // these two are paths, for clients
    const char *collision_mesh; // from the content folder
    Collider collider;
} ContentSpace;

// One resource in the world.
typedef struct {
    const char *key; // unique, and the same for as long as content leaves this resource alone
    uint32_t kind;
    uint32_t space;
    Position position;
    bool moves; // as a fishing spot does, within `area`, which has no height
    ContentBox area;
} ContentPlacement;

typedef struct {
    uint32_t item;
    uint32_t quantity;
} ContentStack;

// What it takes to pass a door. The items are only shown, and the player keeps them.
typedef struct {
    ContentRequirement levels[CONTENT_REQUIREMENTS_MAX];
    uint32_t level_count;
    ContentStack items[CONTENT_REQUIREMENTS_MAX];
    uint32_t item_count;
} ContentLock;

// A place in a world that need not be this one, so nothing of it can be checked here.
typedef struct {
    char world[WORLD_NAME_LENGTH_MAX + 1];
    char space[ID_LENGTH_MAX + 1]; // empty for the first
    bool has_position;             // or else it is the spawn point
    Root root;
} WorldPlace;

typedef enum {
    CONTENT_BANK,
    CONTENT_DOOR,
    CONTENT_STATION,
    CONTENT_STORE
} ContentFixtureType;

typedef struct {
    ContentFixtureType type;
    uint32_t kind; // a kind of station, or a store
    const char *name;
    uint32_t space;
    Position position;
    uint32_t to_space; // of a door
    Root to;
    const WorldPlace *exit;  // in place of those two, if it names a world
    const ContentLock *lock; // or NULL
} ContentFixture;

// A shared object, at its home.
typedef struct {
    const char *kind;
    uint32_t space;
    Root root;
    bool can_be_snatched;
    uint32_t return_s; // 0 for never
} ContentObject;

typedef struct {
    const char *id;
    const char *name;
    const char *slot; // one of the content's cosmetic slots
    const char *model;
    bool free_for_all;
} ContentCosmetic;

// A kind of station.
typedef struct {
    const char *id;
    const char *name;
    const char *description;
    const char *model;
    float scale;
    float y_offset_m;
    uint32_t burn_ticks_min; // both are 0 if it does not burn out
    uint32_t burn_ticks_max;
    uint32_t leaves; // the item that is left when it does; or CONTENT_NONE
} ContentStation;

// No item is in one twice.
typedef struct {
    uint32_t count;
    ContentStack at[RECIPE_LIST_MAX];
} ContentStacks;

// A kind of station at which a recipe can be made.
typedef struct {
    uint32_t station;
    uint32_t sure_level; // in place of the recipe's
} ContentWorkplace;

// odds.h has its chance of success, and what its bonus levels add.
typedef struct {
    const char *id;
    const char *name;
    const char *category;
    uint32_t skill; // or CONTENT_NONE
    uint32_t level;
    uint32_t xp_tenths;
    uint32_t ticks;
    ContentStacks inputs;
    ContentStacks substitutes; // for the first input
    ContentStacks tools;       // the first one shows
    ContentStacks consumables; // each quantity is how many makings one lasts
    ContentStacks outputs;
    ContentStacks failure; // what it gives instead
    uint32_t builds;       // a kind of station that burns out; or CONTENT_NONE
    ContentWorkplace stations[RECIPE_LIST_MAX];
    uint32_t station_count;
    double success_rate; // at the recipe's level
    uint32_t sure_level; // from which it never fails; or 0
    uint32_t bonus_levels[CONTENT_BONUS_LEVELS_MAX];
    uint32_t bonus_count;
} ContentRecipe;

typedef struct {
    uint32_t item;
    uint32_t price;
    bool limited;
    uint32_t stock;         // of a full shelf, if it is limited
    uint32_t restock_ticks; // from the first sale until it is full again; 0 for never
} ContentWare;

typedef struct {
    const char *id;
    const char *name;
    uint32_t currency; // an item
    uint32_t buyback_millionths;
    const ContentWare *wares;
    uint32_t ware_count;
} ContentStore;

// Lua source, which the host runs.
typedef struct {
    const char *path;
    const char *text;
} ContentScript;

// The tables that can be searched by id, which is the first member of their entries. Each has a row
// in content.c.
typedef enum {
    CONTENT_SLOTS,
    CONTENT_SKILLS,
    CONTENT_ITEMS,
    CONTENT_KINDS,
    CONTENT_SPACES,
    CONTENT_COSMETICS,
    CONTENT_STATIONS,
    CONTENT_RECIPES,
    CONTENT_STORES,
    CONTENT_TABLE_COUNT
} ContentTable;

typedef struct Content {
    ARRAY(ContentSlot) slots;
    ARRAY(ContentSkill) skills;
    ARRAY(ContentItem) items;
    ARRAY(ContentKind) kinds;
    ARRAY(ContentSpace) spaces;
    ARRAY(ContentCosmetic) cosmetics;
    ARRAY(ContentStation) stations;
    ARRAY(ContentRecipe) recipes;
    ARRAY(ContentStore) stores;
    ARRAY(ContentPlacement) placements; // each inside its space's bounds
    ARRAY(ContentFixture) fixtures;
    ARRAY(ContentObject) objects;
    ARRAY(CollisionMesh *) meshes;   // that the spaces' colliders point to
    ARRAY(const char *) space_files; // paths of the meshes and scenes, and of the files they name
    ARRAY(ContentStack) starter_kit; // it fits in an empty bag
    ARRAY(ContentScript) scripts;    // in the order of their paths

    uint32_t bag_size; // in cells
    Levels levels;
    const char *cosmetic_slots[COSMETIC_SLOTS_MAX];
    uint32_t cosmetic_slot_count;
    double reach_m; // to a resource or a fixture
    uint32_t spot_move_ticks_min;
    uint32_t spot_move_ticks_max;

    Map indices[CONTENT_TABLE_COUNT];
    ARRAY(void *) blocks; // the memory of the strings and yields
} Content;

typedef enum {
    CONTENT_FILE_READ,
    CONTENT_FILE_IGNORED,  // it seems meant as content, so content_load names it; it needs no data
    CONTENT_FILE_UNRELATED // a model, a README, an editor's leftovers
} ContentFileUse;

// What content_load does with a file at this path in the content folder.
ContentFileUse content_file_use(const char *path);

// Adds every problem to `report`, and returns NULL if any of them is an error. The order of the
// files does not matter, and they are not needed afterwards.
Content *content_load(FileSet files, Report *report);

// Reads a file that content names, such as a collision mesh, by its path in the content folder.
// It fails on one of over CONTENT_MESH_FILE_SIZE_MAX.
typedef struct {
    bool (*read)(void *context, const char *path, Buffer *data, Error *error);
    void *context;
} ContentAssets;

// content_load looks for such files among `files`. This asks for them, so that a folder of models
// need not be read whole.
Content *content_load_with(FileSet files, ContentAssets assets, Report *report);

void content_destroy(Content *content);

// The files of the world that is built in.
FileSet content_default_world(void);

// The index of the entry with this id, or CONTENT_NONE. A skill is also found by its other
// spellings, and in either case.
uint32_t content_find(const Content *content, ContentTable table, const char *id);

size_t content_count(const Content *content, ContentTable table);
const char *content_id(const Content *content, ContentTable table, uint32_t index);

// "item", for messages.
const char *content_noun(ContentTable table);

// For the loader: copies an entry of the table's type to its end, and returns its index.
uint32_t content_append(Content *content, ContentTable table, const void *entry);

// The id that a typo most likely meant, or NULL. It reads the whole table.
const char *content_nearest(const Content *content, ContentTable table, const char *typed);

// Whether the item is a tool for the kind, whatever the player's level.
bool content_tool_fits(const Content *content, const ContentKind *kind, uint32_t item);

// The cosmetic slot of this name in either case, as content spells it; or NULL.
const char *content_cosmetic_slot(const Content *content, const char *name);

// NULL if the store does not sell the item.
const ContentWare *content_find_ware(const ContentStore *store, uint32_t item);

// What the store pays for one of the item; 0 if it does not buy it.
uint32_t content_buyback(const Content *content, const ContentStore *store, uint32_t item);

bool content_box_contains(ContentBox box, Position position);
