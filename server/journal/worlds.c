#include "server/journal/worlds.h"

#include "base/text.h"

#include <assert.h>
#include <string.h>

static const char *const OWN_TABLES[] = {"counters",         "ground_items",    "moved_resources",
                                         "operator_spaces",  "resource_states", "server_key",
                                         "settings",         "shelves",         "spawned_resources",
                                         "spawned_fixtures", "spawned_objects", "world_values"};

static const Column HOLD_COLUMNS[] = {COLUMN(HoldRow, thing, COLUMN_INTEGER),
                                      COLUMN(HoldRow, world, COLUMN_TEXT)};
const Table HOLDS_TABLE = {"holds", sizeof(HoldRow), HOLD_COLUMNS, COUNT_OF(HOLD_COLUMNS), 1};

static const Column WORLD_COLUMNS[] = {
    COLUMN(WorldRow, name, COLUMN_TEXT),        COLUMN(WorldRow, instance_of, COLUMN_TEXT),
    COLUMN(WorldRow, address, COLUMN_TEXT),     COLUMN(WorldRow, web_address, COLUMN_TEXT),
    COLUMN(WorldRow, public_key, COLUMN_BLOB),  COLUMN(WorldRow, players, COLUMN_INTEGER),
    COLUMN(WorldRow, capacity, COLUMN_INTEGER), COLUMN(WorldRow, is_draining, COLUMN_INTEGER)};
const Table WORLDS_TABLE = {"worlds", sizeof(WorldRow), WORLD_COLUMNS, COUNT_OF(WORLD_COLUMNS), 1};

static const Column MESSAGE_COLUMNS[] = {
    COLUMN(WorldMessage, recipient, COLUMN_TEXT), COLUMN(WorldMessage, sender, COLUMN_TEXT),
    COLUMN(WorldMessage, kind, COLUMN_TEXT), COLUMN(WorldMessage, thing, COLUMN_INTEGER),
    COLUMN(WorldMessage, body, COLUMN_TEXT)};
const Table WORLD_MESSAGES_TABLE = {"world_messages", sizeof(WorldMessage), MESSAGE_COLUMNS,
                                    COUNT_OF(MESSAGE_COLUMNS), 0};

bool worlds_is_name(const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    return length > 0 && length <= WORLD_NAME_LENGTH_MAX && text[length] == '\0';
}

bool worlds_table_is_own(const char *table) {
    for (size_t i = 0; i < COUNT_OF(OWN_TABLES); i++) {
        if (strcmp(table, OWN_TABLES[i]) == 0) {
            return true;
        }
    }
    return false;
}

static HoldRow hold_of(const char *world, int64_t thing) {
    assert(world[0] != '\0');
    HoldRow row = {.thing = thing};
    text_copy(row.world, sizeof row.world, world);
    return row;
}

CommitNumber worlds_claim(Journal *journal, const char *own_name, int64_t thing) {
    HoldRow row = hold_of(own_name, thing);
    return journal_put(journal, &HOLDS_TABLE, &row);
}

CommitNumber worlds_release(Journal *journal, const char *own_name, int64_t thing) {
    HoldRow row = hold_of(own_name, thing);
    return journal_delete(journal, &HOLDS_TABLE, &row, HOLDS_TABLE.column_count);
}

CommitNumber worlds_send(Journal *journal, const WorldMessage *message) {
    assert(message->sender[0] != '\0' && message->kind[0] != '\0');
    return journal_put(journal, &WORLD_MESSAGES_TABLE, message);
}
