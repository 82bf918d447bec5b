// The event feed: what has happened, in order, for a game's backend to read.
//
//     cJSON *fields = cJSON_CreateObject();
//     cJSON_AddNumberToObject(fields, "level", level);
//     feed_add(journal, unix_s, "levelGained", player_id, fields);
//
// An event is a row of the open batch, so it is on disk with the change that it reports, or not at
// all. Item changes need none: the store numbers the ledger's rows and these from one sequence, and
// the feed is the two logs merged. List each new type in docs/backend.md.
#pragma once

#include "base/memory.h"
#include "server/journal/journal.h"

#include <cjson/cJSON.h>

enum {
    EVENT_TYPE_LENGTH_MAX = 63,
    EVENT_FIELDS_LENGTH_MAX = 1023, // as JSON
    FEED_PAGE_MAX = 500,
    // Joins and leaves go on while the disk fails, and wait in the open batch up to this size.
    FEED_BACKLOG_SIZE_MAX = 64 * 1024 * 1024
};

typedef struct {
    int64_t player_id;
    int64_t unix_s;
    char type[EVENT_TYPE_LENGTH_MAX + 1];
    char fields[EVENT_FIELDS_LENGTH_MAX + 1]; // a JSON object
} EventRow;

extern const Table EVENTS_TABLE;

// `player_id` is whom it is about, or 0. It takes `fields` over, which is an object or NULL. Those
// called id, type, time, playerId, name or subject are the feed's own, and are not shown.
//
// Erasing a player deletes their events and searches no others. So name other players by their ids
// alone, and leave out what anyone else typed.
//
// It adds nothing, and returns false, if the type or the fields are too long, or the backlog is.
bool feed_add(Journal *journal, int64_t unix_s, const char *type, uint32_t player_id,
              cJSON *fields);

// Deletes a player's events, and adds one that says so.
void feed_erase_player(Journal *journal, int64_t unix_s, uint32_t player_id);

// --- Reading what is committed. ---

#define FEED_FROM_OLDEST (-1)

typedef struct {
    int64_t after; // an event's id; 0 is before the first that there ever was
    size_t limit;  // up to FEED_PAGE_MAX
} FeedQuery;

typedef enum {
    FEED_OK,
    FEED_BEHIND, // events after the cursor have been deleted for their age
    FEED_UNKNOWN // this world never gave that id: it is another's, or was undone by a restore
} FeedStatus;

typedef struct {
    int64_t id;
    const Table *table; // of the events, or of the ledger
    void *row;
} FeedEntry;

typedef struct {
    FeedStatus status;
    int64_t pruned_id; // all after this one is kept
    int64_t last_id;
    int64_t next_after; // the cursor for the next page
    ARRAY(FeedEntry) entries;
} FeedPage;

void feed_page_free(FeedPage *page);
