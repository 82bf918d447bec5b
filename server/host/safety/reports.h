// What players report of each other, and the recent chat that is its evidence.
//
// Chat is kept in memory for a short while, with who was sent each line. A report takes its lines
// from there, so a reporter cannot make any up. Only those lines are ever stored, and
// they are then only in the database.
#pragma once

#include "base/memory.h"
#include "server/host/names.h"
#include "server/host/services.h"

enum {
    REPORT_CHAT_AGE_MAX_S = 900,
    REPORT_CHAT_MEMORY_MAX = 8 << 20,
    // The newest lines by the reported player, and as many by anyone else, so that neither drowns
    // the other.
    REPORT_LINES_EACH_MAX = 20,

    REPORTS_KEPT_MAX = 2000, // past that, the oldest closed one makes room
    REPORTS_OPEN_PER_PLAYER_MAX = 20,
    REPORTS_PER_WINDOW_MAX = 5,
    REPORTS_WINDOW_S = 300
};

typedef struct Reports Reports;

typedef struct {
    int64_t report_id;
    int64_t line; // rises with time
    int64_t unix_s;
    int64_t player_id;
    char text[CHAT_LENGTH_MAX + 1];
} ReportLineRow;

// Of an erased player's report, only the id is left, so that it is not given out again.
typedef struct {
    int64_t report_id;
    int64_t unix_s;
    int64_t reporter_id;
    int64_t player_id;
    int64_t closed_s; // 0 while it is open
    char reason[CHAT_LENGTH_MAX + 1];
} ReportRow;

extern const Table REPORTS_TABLE, REPORT_LINES_TABLE;

Reports *reports_create(Journal *journal, RowSource stored);
void reports_destroy(Reports *reports);

// `hearers` are the ids of the other players who were sent it.
void reports_note_chat(Reports *reports, uint64_t now_us, const ReportLineRow *line,
                       const uint32_t *hearers, size_t hearer_count);

// Returns the word of a refusal, with `why`; or NULL.
const char *reports_check_limits(const Reports *reports, uint32_t reporter_id, int64_t unix_s,
                                 Error *why);

// NULL once the next report has an id; otherwise a flag that is true while one is being fetched.
const bool *reports_need_id(Reports *reports, const Services *services);

// Another world has changed one report, whose id the select asked for.
void reports_replace(Reports *reports, const Select *stored);

// Once the limits allow it, and it has an id. It returns the id that it gives `row`.
uint32_t reports_add(Reports *reports, uint64_t now_us, ReportRow row);

// Oldest first; NULL past the last. It lasts until the next change.
const ReportRow *reports_at(const Reports *reports, size_t index);
size_t reports_count(const Reports *reports);

// NULL if there is none.
const ReportRow *reports_find(const Reports *reports, int64_t report_id);
void reports_close(Reports *reports, int64_t report_id, int64_t unix_s);

// Takes out the reports by and about a player, all that they said, and their names.
void reports_erase_player(Reports *reports, const Redaction *redaction);
