// Stored values: short texts that a game keeps by name, for a player or for the world, such as the
// stage of a quest. Only an item transaction changes them, so they change along with the items.
#pragma once

#include "base/memory.h"
#include "server/game/refusal.h"
#include "server/game/tables.h"

typedef struct {
    char *name;
    char *text;
} StoredValue;

// In the order of their names' bytes. A zeroed one is empty.
typedef ARRAY(StoredValue) StoredValues;

void stored_values_free(StoredValues *values);

// NULL if there is none. It lasts until the value changes.
const char *stored_values_get(const StoredValues *values, const char *name);

// Whether the name and the text, which may be NULL, can be stored.
Refusal stored_values_check(const char *name, const char *text);

// Sets the value and writes its row. A `text` of NULL deletes it. The world's `player_id` is 0.
CommitNumber stored_values_put(StoredValues *values, Journal *journal, uint32_t player_id,
                               const char *name, const char *text);

// For a visitor of stored rows.
bool stored_values_restore(StoredValues *values, const ValueRow *row, Error *error);
