// Stored values: short texts that a game keeps by name, for a player or for the world, such as the
// stage of a quest. Only an item transaction changes them, so they change along with the items.
#pragma once

#include "base/memory.h"
#include "server/game/refusal.h"
#include "server/game/tables.h"

// A timer is a value whose name is this, its handler's name and perhaps a colon and more, and whose
// text is [due_ms, data].
#define TIMER_MARK '@'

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

// --- The database keeps all players' numbers and timers in order, by `ranking` and `rank_key`. ---

// When it is due, which is also its rank_key; or -1 if the text, which may be NULL, is no timer's.
int64_t stored_values_due_ms(const char *text);

// NaN if the text, which may be NULL, is no number.
double stored_values_number(const char *text);

// An integer that sorts as the number does.
int64_t stored_values_rank_key(double number);

// For a visitor of stored rows.
bool stored_values_restore(StoredValues *values, const ValueRow *row, Error *error);
