// The game's rows in the database. The migrations say what their columns mean.
#pragma once

#include "protocol/limits.h"
#include "protocol/root.h"
#include "server/game/content/content_limits.h"
#include "server/game/game_limits.h"
#include "server/journal/journal.h"

// Of a tick or a millisecond of the world's clock: thousands of years, and far from any overflow.
#define STORED_TIME_MAX (INT64_C(1) << 48)

typedef char StoredId[ID_LENGTH_MAX + 1];

typedef struct {
    char name[WORD_LENGTH_MAX + 1];
    int64_t value;
} CounterRow;

typedef struct {
    int64_t player_id;
    StoredId space;
    int64_t x_mm, y_mm, z_mm;
    int64_t yaw;
    char avatar[AVATAR_LENGTH_MAX + 1];
    int64_t height_mm;
    int64_t left_handed;
    char world[WORLD_NAME_LENGTH_MAX + 1];
} CharacterRow;

typedef struct {
    int64_t player_id;
    int64_t position;
    StoredId item;
    int64_t quantity;
} BagRow;

typedef struct {
    int64_t player_id;
    StoredId slot;
    StoredId item;
    int64_t quantity;
} EquippedRow;

typedef struct {
    int64_t player_id;
    StoredId item;
    int64_t quantity;
} BankRow;

typedef struct {
    int64_t player_id;
    StoredId skill;
    int64_t xp_tenths;
} SkillRow;

typedef struct {
    int64_t player_id;
    StoredId cosmetic;
    int64_t granted;
    int64_t worn;
} CosmeticRow;

typedef struct {
    int64_t player_id;
    char name[VALUE_NAME_LENGTH_MAX + 1];
    char value[VALUE_LENGTH_MAX + 1];
    char ranking[VALUE_NAME_LENGTH_MAX + 1];
    int64_t rank_key;
} ValueRow;

typedef struct {
    StoredId space;
} OperatorSpaceRow;

typedef struct {
    int64_t resource_id;
    StoredId kind;
    StoredId space;
    int64_t x_mm, y_mm, z_mm;
} SpawnedRow;

typedef struct {
    char resource[CONTENT_KEY_LENGTH_MAX + 1];
    int64_t respawn_tick;
    int64_t worn_ticks;
    int64_t worn_at_tick;
} ResourceStateRow;

typedef struct {
    char resource[CONTENT_KEY_LENGTH_MAX + 1];
    int64_t x_mm, y_mm, z_mm;
} MovedResourceRow;

typedef struct {
    int64_t ground_item_id;
    StoredId item;
    int64_t quantity;
    StoredId space;
    int64_t x_mm, y_mm, z_mm;
    int64_t dropped_by;
    int64_t expires_age_ms;
} GroundRow;

typedef struct {
    int64_t player_id;
    int64_t unix_s;
    StoredId item;
    int64_t quantity;
    char source[16];
    char destination[16];
    char cause[16];
    char other[TITLE_LENGTH_MAX + 1];
    int64_t other_player_id;
} ItemChangeRow;

typedef struct {
    int64_t fixture_id;
    int64_t is_store;
    StoredId kind;
    StoredId space;
    int64_t x_mm, y_mm, z_mm;
    int64_t burn_out_tick;
} SpawnedFixtureRow;

typedef struct {
    StoredId store;
    StoredId item;
    int64_t missing;
    int64_t since_tick;
} ShelfRow;

extern const Table COUNTERS_TABLE;
extern const Table CHARACTERS_TABLE;
extern const Table BAG_TABLE;
extern const Table EQUIPPED_TABLE;
extern const Table BANK_TABLE;
extern const Table SKILLS_TABLE;
extern const Table COSMETICS_TABLE;
extern const Table VALUES_TABLE;
extern const Table WORLD_VALUES_TABLE; // a ValueRow's name and value
extern const Table OPERATOR_SPACES_TABLE;
extern const Table SPAWNED_TABLE;
extern const Table RESOURCE_STATES_TABLE;
extern const Table MOVED_RESOURCES_TABLE;
extern const Table GROUND_TABLE;
extern const Table SPAWNED_FIXTURES_TABLE;
extern const Table SHELVES_TABLE;
extern const Table ITEM_CHANGES_TABLE; // the ledger, which only the item transaction adds to

// All that a character consists of. Each starts with the column player_id.
enum {
    CHARACTER_TABLE_COUNT = 7
};
extern const Table *const CHARACTER_TABLES[CHARACTER_TABLE_COUNT];

// Puts the row if it is to be kept, and else deletes it by its key.
CommitNumber tables_write(Journal *journal, const Table *table, const void *row, bool keep);

// Deletes all of a player's rows, their ledger too.
void tables_erase_player(Journal *journal, uint32_t player_id);

// A counter that was never written is 0.
void tables_write_counter(Journal *journal, const char *name, uint64_t value);
uint64_t tables_read_counter(RowSource stored, const char *name);

// These check columns for a visitor of stored rows, and name the one that fails.
bool tables_check_range(int64_t value, int64_t min, int64_t max, const char *column, Error *error);
bool tables_read_position(int64_t x_mm, int64_t y_mm, int64_t z_mm, Position *position,
                          Error *error);
