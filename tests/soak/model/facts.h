// Every value that each stored fact has had, in the order that they reached the disk.
//
// A fact is a line of text, such as "bag 3 27" for a place in a player's bag, and so is its value,
// such as "logs 1". One that is not stored has the empty value.
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "server/journal/journal.h"

typedef struct {
    char text[160];
} Line;

typedef struct {
    char *text;
    uint64_t since; // the count of writes that it brought the disk to
} FactValue;

typedef struct {
    char *name;
    ARRAY(FactValue) values; // the first is empty
} Fact;

// A zeroed one is an empty disk.
typedef struct {
    ARRAY(Fact) all;
    Map by_name;
    uint64_t writes;
} Facts;

// Someone's way through the history, which only leads forward.
typedef struct {
    uint64_t from_write; // what had been replaced by then is too old for them
    Map positions;       // by fact, the value that they were last told
} FactReader;

Line facts_line(const char *format, ...) PRINTF_LIKE(1, 2);

void facts_free(Facts *facts);
void facts_apply(Facts *facts, const Change *change);
const char *facts_now(const Facts *facts, const char *name);

// Moves the reader on to that value. Returns false if it has never been stored, or is older than
// what they already know.
bool facts_read(const Facts *facts, FactReader *reader, const char *name, const char *value);

// Whether the journal may store only the last of several values that this fact has in one batch.
bool facts_may_be_merged(const char *name);

// The count of writes at which the value that the reader was last told reached the disk.
uint64_t facts_read_since(const Facts *facts, const FactReader *reader, const char *name);

// The columns of a changed row, by their names in the schema.
int64_t facts_integer(const Change *change, const char *column);
const char *facts_text(const Change *change, const char *column);
