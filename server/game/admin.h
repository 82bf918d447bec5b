// What an operator can ask of the game and do to it.
//
// Characters are named by their player's id, online or not, and content by its ids. A call that
// fails has changed nothing, and says why, with the nearest id for a typo. Every change is refused
// while the journal is failing; one that is made is on disk by journal_latest. Strings that come
// out last until the next call that changes the game.
#pragma once

#include "base/memory.h"
#include "server/game/game.h"

// --- Looking. ---

typedef struct {
    const char *item;
    uint32_t quantity;
    const char *slot; // of equipment; NULL elsewhere
    uint32_t index;   // in the bag, from 0
    bool known;       // content has it
} StackReport;

typedef struct {
    const char *skill;
    uint32_t level;
    uint32_t xp_tenths;
} SkillReport;

typedef struct {
    const char *cosmetic;
    bool granted;
    bool worn;
} CosmeticReport;

typedef struct {
    uint32_t resource_id; // 0 while the player gathers nothing
    const char *kind;
    const char *tool; // empty where none is needed
    bool by_swings;
} SessionReport;

typedef struct {
    const char *recipe; // NULL while the player crafts nothing
    const char *tool;   // the one that shows, or empty
    uint32_t left;      // makings
} CraftingReport;

typedef struct {
    const char *name;
    const char *text;
} ValueReport;

typedef struct {
    const char *space;
    Root root;
    Appearance appearance;
    ARRAY(StackReport) bag;
    ARRAY(StackReport) equipment;
    ARRAY(StackReport) bank;
    ARRAY(SkillReport) skills; // all that content has, and any other with experience
    ARRAY(CosmeticReport) cosmetics;
    ARRAY(ValueReport) values;
    SessionReport session;
    CraftingReport crafting;
} CharacterReport;

// A report that was filled is freed with admin_free_report.
bool admin_inspect(const Game *game, uint32_t player_id, CharacterReport *report, Error *error);
void admin_free_report(CharacterReport *report);

typedef struct {
    uint32_t resource_id;
    const char *kind;
    const char *space;
    Position position;
    bool spawned; // by an operator, and not placed by content
    bool depleted;
    uint32_t respawn_ticks; // left, while it is depleted
    uint32_t gatherers;
} ResourceReport;

// Reads the resources in the order of their ids. Start with `*cursor` at 0.
bool admin_next_resource(const Game *game, size_t *cursor, ResourceReport *report);

typedef struct {
    // Just now.
    uint32_t characters;
    uint32_t sessions;
    uint32_t crafting_sessions;
    uint32_t fires;
    uint32_t resources;
    uint32_t resources_depleted;
    uint32_t ground_items;
    // Since the start.
    uint64_t ticks;      // on which sessions were due
    uint64_t ticks_late; // that ran a whole tick or more after their time
    uint64_t rolls;
    uint64_t yields;
    uint64_t swings;
    uint64_t moves_refused;
} GameCounters;

GameCounters admin_counters(const Game *game);

// What has been made and destroyed since the start, for each item and cause. The causes of one item
// come together. Start with `*cursor` at 0.
bool admin_next_flow(const Game *game, size_t *cursor, ItemFlow *flow);

// The content in force, until the next reload.
const Content *admin_content(const Game *game);

// --- Changing. ---

typedef struct {
    uint32_t player_id;
    const char *item;
    uint32_t quantity;
    const char *actor; // who did it, for the ledger
} ItemOrder;

// Into the bag: all of it, or nothing.
bool admin_give(Game *game, const ItemOrder *order, Error *error);

// From the bag, then the equipment, then the bank: all of it, or nothing. It also takes an item
// that content no longer has.
bool admin_take(Game *game, const ItemOrder *order, Error *error);

// Sets that level's least experience.
bool admin_set_level(Game *game, uint32_t player_id, const char *skill, uint32_t level,
                     Error *error);

// A `space` of NULL is the one that they are in. Here and in admin_spawn, a name that content lacks
// makes a bare space, unless it looks like a typo.
bool admin_teleport(Game *game, uint32_t player_id, const char *space, Position position,
                    Error *error);

// Revoking a cosmetic also takes it off.
bool admin_grant_cosmetic(Game *game, uint32_t player_id, const char *cosmetic, Error *error);
bool admin_revoke_cosmetic(Game *game, uint32_t player_id, const char *cosmetic, Error *error);

// `kind` is a kind of resource, a kind of station or a store, which are looked for in that order. A
// `space` of NULL is the one where new players start.
bool admin_spawn(Game *game, const char *kind, const char *space, Position position, uint32_t *id,
                 Error *error);

// Only what was spawned: content's own go with a reload.
bool admin_despawn(Game *game, uint32_t id, Error *error);

// Whether an id of those two is a fixture's, and not a resource's.
bool admin_is_fixture_id(uint32_t id);

// Swaps the content, with players online. The game takes it over, also when this fails.
bool admin_reload(Game *game, Content *content, Error *error);

// Hands over the content that a reload replaced, for a caller who can destroy it on another thread.
Content *admin_take_old_content(Game *game);

// Deletes a character and its ledger. The player must be offline. An account that never had a
// character is no error.
bool admin_erase(Game *game, uint32_t player_id, Error *error);

// --- Shared objects. ---

typedef struct {
    uint32_t object_id;
    const char *kind;
    const char *space;
    Position position;
    bool spawned;
    uint32_t owner_id; // or 0
    bool held;
} ObjectReport;

// Start with `*cursor` at 0. Returns false past the last.
bool admin_next_object(const Game *game, size_t *cursor, ObjectReport *report);

// If `space` is NULL, it is that of the player `near_id`, or else the first.
bool admin_spawn_object(Game *game, const char *kind, const char *space, uint32_t near_id,
                        Position position, uint32_t *object_id, Error *error);
bool admin_despawn_object(Game *game, uint32_t object_id, Error *error);

// Takes it from its owner, and puts it at its home.
bool admin_return_object(Game *game, uint32_t object_id, Error *error);
