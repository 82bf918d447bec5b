// Reads the fields of a JSON value, and reports each bad one with its file, entry and field.
//
// A field that is absent or null leaves the caller's default alone; so does a bad one, after an
// error. A NULL `field` means the value itself. Text belongs to the JSON.
//
// Whatever is asked for is marked in the JSON, so that no reader has to list its fields:
// entry_report_ignored names the rest.
#pragma once

#include "protocol/limits.h"
#include "server/game/content/content.h"

#include <cjson/cJSON.h>

typedef ARRAY(char *) EntryNames;

typedef struct {
    const char *path;
    Report *report;
    ARRAY(const char *) fields; // all that were asked for, to tell what a misspelt one meant
    EntryNames ignored;         // what entry_note_ignored was given
    EntryNames passed_on;       // the maker's own fields that game.json does not list
    uint32_t level_max;
} EntryFile;

typedef struct {
    cJSON *json;
    EntryFile *file;
    char name[ID_LENGTH_MAX + 1]; // of the item, kind or area that the value is part of
    char path[128];               // from there to the value, such as "harvestYield[1]"
} Entry;

// The values of a list or an object, but for comments: members whose names start with _ or $.
typedef struct {
    Entry parent;
    cJSON *next;
    size_t index;
} EntryList;

void entry_error(const Entry *entry, const char *field, const char *format, ...) PRINTF_LIKE(3, 4);
void entry_warn(const Entry *entry, const char *field, const char *format, ...) PRINTF_LIKE(3, 4);

// Makes the value an entry of its own in messages, named by its `field`, or else by its place.
void entry_name_by(Entry *entry, const char *field);

// NULL if it is absent or null.
cJSON *entry_peek(const Entry *entry, const char *field);
bool entry_has(const Entry *entry, const char *field);

// The same, but its absence is an error.
bool entry_require(const Entry *entry, const char *field);

// These return whether they stored a value.
bool entry_flag(const Entry *entry, const char *field, bool *value);
bool entry_real(const Entry *entry, const char *field, double min, double max, double *value);
bool entry_float(const Entry *entry, const char *field, double min, double max, float *value);
bool entry_whole(const Entry *entry, const char *field, uint32_t min, uint32_t max,
                 uint32_t *value);
bool entry_level(const Entry *entry, const char *field, uint32_t *level);
bool entry_object(const Entry *entry, const char *field, Entry *object);

// Empty where there is none. Manifests also write "null" for that.
const char *entry_text(const Entry *entry, const char *field, size_t length_max);

// Text that is only shown to people. What is too long for that, or not one line, gets a warning
// and is cut.
void entry_title(const Entry *entry, const char *field, char title[TITLE_LENGTH_MAX + 1]);

// Text that has to be there. NULL after an error.
const char *entry_id(const Entry *entry, const char *field);

// For an id that is the name of a member.
bool entry_check_id(const Entry *entry, const char *field, const char *id);

EntryList entry_list(const Entry *entry, const char *field);
EntryList entry_members(const Entry *entry, const char *field);
bool entry_next(EntryList *list, Entry *value);

// Passes over what is not an object, with an error.
bool entry_next_object(EntryList *list, Entry *object);

// Call it last. It writes the `listed` fields, and those that no reader asked for, as a JSON
// object, or else nothing. One that seems a typo is left for entry_report_ignored.
void entry_take_own_fields(const Entry *entry, const char *const *listed, size_t listed_count,
                           char json[FIELDS_LENGTH_MAX + 1]);

// --- What is ignored. ---

// Whether `typed` is so near `known` that it was likely meant. `known` may be NULL.
bool entry_is_typo(const char *typed, const char *known);

// The field, or the value that entry_next gave, counts as never asked for.
void entry_ignore(const Entry *entry, const char *field);

// The reader gave up on this object and said why, so its other fields are no news.
void entry_abandon(const Entry *entry);

// Adds to the one line that lists what the file has and the server has no use for.
void entry_note_ignored(const Entry *entry, const char *format, ...) PRINTF_LIKE(2, 3);

// Warns of each field under `root` that nobody asked for and that seems a typo, and notes the rest.
void entry_report_ignored(const Entry *root);

// Writes the lines of what was noted, and frees the file's lists.
void entry_close_file(EntryFile *file);
