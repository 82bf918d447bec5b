#include "server/game/tables.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

#define TABLE(name, Row, columns, key_count)                                                       \
    { name, sizeof(Row), columns, COUNT_OF(columns), key_count }

static const Column COUNTERS_COLUMNS[] = {
    COLUMN(CounterRow, name, COLUMN_TEXT),
    COLUMN(CounterRow, value, COLUMN_INTEGER),
};
const Table COUNTERS_TABLE = TABLE("counters", CounterRow, COUNTERS_COLUMNS, 1);

static const Column CHARACTERS_COLUMNS[] = {
    COLUMN(CharacterRow, player_id, COLUMN_INTEGER),
    COLUMN(CharacterRow, space, COLUMN_TEXT),
    COLUMN(CharacterRow, x_mm, COLUMN_INTEGER),
    COLUMN(CharacterRow, y_mm, COLUMN_INTEGER),
    COLUMN(CharacterRow, z_mm, COLUMN_INTEGER),
    COLUMN(CharacterRow, yaw, COLUMN_INTEGER),
    COLUMN(CharacterRow, avatar, COLUMN_TEXT),
    COLUMN(CharacterRow, height_mm, COLUMN_INTEGER),
    COLUMN(CharacterRow, left_handed, COLUMN_INTEGER),
    COLUMN(CharacterRow, world, COLUMN_TEXT),
};
const Table CHARACTERS_TABLE = TABLE("characters", CharacterRow, CHARACTERS_COLUMNS, 1);

static const Column BAG_COLUMNS[] = {
    COLUMN(BagRow, player_id, COLUMN_INTEGER),
    COLUMN(BagRow, position, COLUMN_INTEGER),
    COLUMN(BagRow, item, COLUMN_TEXT),
    COLUMN(BagRow, quantity, COLUMN_INTEGER),
};
const Table BAG_TABLE = TABLE("bag_items", BagRow, BAG_COLUMNS, 2);

static const Column EQUIPPED_COLUMNS[] = {
    COLUMN(EquippedRow, player_id, COLUMN_INTEGER),
    COLUMN(EquippedRow, slot, COLUMN_TEXT),
    COLUMN(EquippedRow, item, COLUMN_TEXT),
    COLUMN(EquippedRow, quantity, COLUMN_INTEGER),
};
const Table EQUIPPED_TABLE = TABLE("equipped_items", EquippedRow, EQUIPPED_COLUMNS, 2);

static const Column BANK_COLUMNS[] = {
    COLUMN(BankRow, player_id, COLUMN_INTEGER),
    COLUMN(BankRow, item, COLUMN_TEXT),
    COLUMN(BankRow, quantity, COLUMN_INTEGER),
};
const Table BANK_TABLE = TABLE("bank_items", BankRow, BANK_COLUMNS, 2);

static const Column SKILLS_COLUMNS[] = {
    COLUMN(SkillRow, player_id, COLUMN_INTEGER),
    COLUMN(SkillRow, skill, COLUMN_TEXT),
    COLUMN(SkillRow, xp_tenths, COLUMN_INTEGER),
};
const Table SKILLS_TABLE = TABLE("skills", SkillRow, SKILLS_COLUMNS, 2);

static const Column COSMETICS_COLUMNS[] = {
    COLUMN(CosmeticRow, player_id, COLUMN_INTEGER),
    COLUMN(CosmeticRow, cosmetic, COLUMN_TEXT),
    COLUMN(CosmeticRow, granted, COLUMN_INTEGER),
    COLUMN(CosmeticRow, worn, COLUMN_INTEGER),
};
const Table COSMETICS_TABLE = TABLE("cosmetics", CosmeticRow, COSMETICS_COLUMNS, 2);

static const Column VALUES_COLUMNS[] = {
    COLUMN(ValueRow, player_id, COLUMN_INTEGER), COLUMN(ValueRow, name, COLUMN_TEXT),
    COLUMN(ValueRow, value, COLUMN_TEXT),        COLUMN(ValueRow, ranking, COLUMN_TEXT),
    COLUMN(ValueRow, rank_key, COLUMN_INTEGER),
};
const Table VALUES_TABLE = TABLE("stored_values", ValueRow, VALUES_COLUMNS, 2);
const Table WORLD_VALUES_TABLE = {"world_values", sizeof(ValueRow), VALUES_COLUMNS + 1, 2, 1};

const Table *const CHARACTER_TABLES[CHARACTER_TABLE_COUNT] = {
    &CHARACTERS_TABLE, &BAG_TABLE,       &EQUIPPED_TABLE, &BANK_TABLE,
    &SKILLS_TABLE,     &COSMETICS_TABLE, &VALUES_TABLE};

static const Column OPERATOR_SPACES_COLUMNS[] = {
    COLUMN(OperatorSpaceRow, space, COLUMN_TEXT),
};
const Table OPERATOR_SPACES_TABLE =
    TABLE("operator_spaces", OperatorSpaceRow, OPERATOR_SPACES_COLUMNS, 1);

static const Column SPAWNED_COLUMNS[] = {
    COLUMN(SpawnedRow, resource_id, COLUMN_INTEGER), COLUMN(SpawnedRow, kind, COLUMN_TEXT),
    COLUMN(SpawnedRow, space, COLUMN_TEXT),          COLUMN(SpawnedRow, x_mm, COLUMN_INTEGER),
    COLUMN(SpawnedRow, y_mm, COLUMN_INTEGER),        COLUMN(SpawnedRow, z_mm, COLUMN_INTEGER),
};
const Table SPAWNED_TABLE = TABLE("spawned_resources", SpawnedRow, SPAWNED_COLUMNS, 1);

static const Column RESOURCE_STATES_COLUMNS[] = {
    COLUMN(ResourceStateRow, resource, COLUMN_TEXT),
    COLUMN(ResourceStateRow, respawn_tick, COLUMN_INTEGER),
    COLUMN(ResourceStateRow, worn_ticks, COLUMN_INTEGER),
    COLUMN(ResourceStateRow, worn_at_tick, COLUMN_INTEGER),
};
const Table RESOURCE_STATES_TABLE =
    TABLE("resource_states", ResourceStateRow, RESOURCE_STATES_COLUMNS, 1);

static const Column MOVED_RESOURCES_COLUMNS[] = {
    COLUMN(MovedResourceRow, resource, COLUMN_TEXT),
    COLUMN(MovedResourceRow, x_mm, COLUMN_INTEGER),
    COLUMN(MovedResourceRow, y_mm, COLUMN_INTEGER),
    COLUMN(MovedResourceRow, z_mm, COLUMN_INTEGER),
};
const Table MOVED_RESOURCES_TABLE =
    TABLE("moved_resources", MovedResourceRow, MOVED_RESOURCES_COLUMNS, 1);

static const Column GROUND_COLUMNS[] = {
    COLUMN(GroundRow, ground_item_id, COLUMN_INTEGER),
    COLUMN(GroundRow, item, COLUMN_TEXT),
    COLUMN(GroundRow, quantity, COLUMN_INTEGER),
    COLUMN(GroundRow, space, COLUMN_TEXT),
    COLUMN(GroundRow, x_mm, COLUMN_INTEGER),
    COLUMN(GroundRow, y_mm, COLUMN_INTEGER),
    COLUMN(GroundRow, z_mm, COLUMN_INTEGER),
    COLUMN(GroundRow, dropped_by, COLUMN_INTEGER),
    COLUMN(GroundRow, expires_age_ms, COLUMN_INTEGER),
};
const Table GROUND_TABLE = TABLE("ground_items", GroundRow, GROUND_COLUMNS, 1);

static const Column SPAWNED_FIXTURES_COLUMNS[] = {
    COLUMN(SpawnedFixtureRow, fixture_id, COLUMN_INTEGER),
    COLUMN(SpawnedFixtureRow, is_store, COLUMN_INTEGER),
    COLUMN(SpawnedFixtureRow, kind, COLUMN_TEXT),
    COLUMN(SpawnedFixtureRow, space, COLUMN_TEXT),
    COLUMN(SpawnedFixtureRow, x_mm, COLUMN_INTEGER),
    COLUMN(SpawnedFixtureRow, y_mm, COLUMN_INTEGER),
    COLUMN(SpawnedFixtureRow, z_mm, COLUMN_INTEGER),
    COLUMN(SpawnedFixtureRow, burn_out_tick, COLUMN_INTEGER),
};
const Table SPAWNED_FIXTURES_TABLE =
    TABLE("spawned_fixtures", SpawnedFixtureRow, SPAWNED_FIXTURES_COLUMNS, 1);

static const Column SHELVES_COLUMNS[] = {
    COLUMN(ShelfRow, store, COLUMN_TEXT),
    COLUMN(ShelfRow, item, COLUMN_TEXT),
    COLUMN(ShelfRow, missing, COLUMN_INTEGER),
    COLUMN(ShelfRow, since_tick, COLUMN_INTEGER),
};
const Table SHELVES_TABLE = TABLE("shelves", ShelfRow, SHELVES_COLUMNS, 2);

static const Column ITEM_CHANGES_COLUMNS[] = {
    COLUMN(ItemChangeRow, player_id, COLUMN_INTEGER),
    COLUMN(ItemChangeRow, unix_s, COLUMN_INTEGER),
    COLUMN(ItemChangeRow, item, COLUMN_TEXT),
    COLUMN(ItemChangeRow, quantity, COLUMN_INTEGER),
    COLUMN(ItemChangeRow, source, COLUMN_TEXT),
    COLUMN(ItemChangeRow, destination, COLUMN_TEXT),
    COLUMN(ItemChangeRow, cause, COLUMN_TEXT),
    COLUMN(ItemChangeRow, other, COLUMN_TEXT),
    COLUMN(ItemChangeRow, other_player_id, COLUMN_INTEGER),
};
const Table ITEM_CHANGES_TABLE = TABLE("item_changes", ItemChangeRow, ITEM_CHANGES_COLUMNS, 0);

CommitNumber tables_write(Journal *journal, const Table *table, const void *row, bool keep) {
    return keep ? journal_update(journal, table, row)
                : journal_delete(journal, table, row, table->key_count);
}

void tables_erase_player(Journal *journal, uint32_t player_id) {
    journal_delete(journal, &CHARACTERS_TABLE, &(CharacterRow){.player_id = player_id}, 1);
    journal_delete(journal, &BAG_TABLE, &(BagRow){.player_id = player_id}, 1);
    journal_delete(journal, &EQUIPPED_TABLE, &(EquippedRow){.player_id = player_id}, 1);
    journal_delete(journal, &BANK_TABLE, &(BankRow){.player_id = player_id}, 1);
    journal_delete(journal, &SKILLS_TABLE, &(SkillRow){.player_id = player_id}, 1);
    journal_delete(journal, &COSMETICS_TABLE, &(CosmeticRow){.player_id = player_id}, 1);
    journal_delete(journal, &VALUES_TABLE, &(ValueRow){.player_id = player_id}, 1);
    journal_delete(journal, &ITEM_CHANGES_TABLE, &(ItemChangeRow){.player_id = player_id}, 1);
}

void tables_write_counter(Journal *journal, const char *name, uint64_t value) {
    CounterRow row = {.value = (int64_t)value};
    text_copy(row.name, sizeof row.name, name);
    journal_put(journal, &COUNTERS_TABLE, &row);
}

static bool visit_counter(void *context, const void *stored, Error *error) {
    CounterRow *wanted = context;
    const CounterRow *row = stored;
    if (strcmp(row->name, wanted->name) != 0) {
        return true;
    }
    bool valid = tables_check_range(row->value, 0, STORED_TIME_MAX, "value", error);
    wanted->value = valid ? row->value : 0;
    return valid;
}

uint64_t tables_read_counter(RowSource stored, const char *name) {
    CounterRow wanted = {0};
    text_copy(wanted.name, sizeof wanted.name, name);
    stored.read(stored.source, &COUNTERS_TABLE, visit_counter, &wanted);
    return (uint64_t)wanted.value;
}

bool tables_check_range(int64_t value, int64_t min, int64_t max, const char *column, Error *error) {
    if (value < min || value > max) {
        return error_set(error, "%s is %" PRId64 ", and must be from %" PRId64 " to %" PRId64,
                         column, value, min, max);
    }
    return true;
}

bool tables_read_position(int64_t x_mm, int64_t y_mm, int64_t z_mm, Position *position,
                          Error *error) {
    if (!tables_check_range(x_mm, -COORDINATE_MAX_MM, COORDINATE_MAX_MM, "x_mm", error) ||
        !tables_check_range(y_mm, -COORDINATE_MAX_MM, COORDINATE_MAX_MM, "y_mm", error) ||
        !tables_check_range(z_mm, -COORDINATE_MAX_MM, COORDINATE_MAX_MM, "z_mm", error)) {
        return false;
    }
    *position = (Position){{(int32_t)x_mm, (int32_t)y_mm, (int32_t)z_mm}};
    return true;
}
