#include "server/host/safety/reports.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

typedef struct HeardLine {
    TAILQ_ENTRY(HeardLine) link;
    uint64_t said_us;
    ReportLineRow row;
    size_t hearer_count;
    uint32_t hearers[];
} HeardLine;

struct Reports {
    Journal *journal;
    ARRAY(ReportRow) all; // by id
    int64_t last_id;
    int64_t taken_id; // from a shared database, for the next report; or 0
    bool is_taking_id;
    TAILQ_HEAD(HeardLines, HeardLine) chat; // newest first
    size_t chat_size;
};

static const Column REPORT_COLUMNS[] = {
    COLUMN(ReportRow, report_id, COLUMN_INTEGER),   COLUMN(ReportRow, unix_s, COLUMN_INTEGER),
    COLUMN(ReportRow, reporter_id, COLUMN_INTEGER), COLUMN(ReportRow, player_id, COLUMN_INTEGER),
    COLUMN(ReportRow, closed_s, COLUMN_INTEGER),    COLUMN(ReportRow, reason, COLUMN_TEXT)};
const Table REPORTS_TABLE = {"reports", sizeof(ReportRow), REPORT_COLUMNS, COUNT_OF(REPORT_COLUMNS),
                             1};

static const Column LINE_COLUMNS[] = {
    COLUMN(ReportLineRow, report_id, COLUMN_INTEGER), COLUMN(ReportLineRow, line, COLUMN_INTEGER),
    COLUMN(ReportLineRow, unix_s, COLUMN_INTEGER), COLUMN(ReportLineRow, player_id, COLUMN_INTEGER),
    COLUMN(ReportLineRow, text, COLUMN_TEXT)};
const Table REPORT_LINES_TABLE = {"report_lines", sizeof(ReportLineRow), LINE_COLUMNS,
                                  COUNT_OF(LINE_COLUMNS), 0};

// The same rows, for deleting them by who said them.
static const Table LINES_BY_PLAYER_TABLE = {"report_lines", sizeof(ReportLineRow), LINE_COLUMNS + 3,
                                            1, 0};

// --- Recent chat. ---

static size_t size_of_line(size_t hearer_count) {
    return sizeof(HeardLine) + hearer_count * sizeof(uint32_t);
}

static void forget_line(Reports *reports, HeardLine *line) {
    reports->chat_size -= size_of_line(line->hearer_count);
    TAILQ_REMOVE(&reports->chat, line, link);
    free(line);
}

static void forget_old_chat(Reports *reports, uint64_t now_us) {
    HeardLine *oldest = TAILQ_LAST(&reports->chat, HeardLines);
    while (oldest && (reports->chat_size > REPORT_CHAT_MEMORY_MAX ||
                      now_us - oldest->said_us > REPORT_CHAT_AGE_MAX_S * US_PER_S)) {
        HeardLine *next = TAILQ_PREV(oldest, HeardLines, link);
        forget_line(reports, oldest);
        oldest = next;
    }
}

void reports_note_chat(Reports *reports, uint64_t now_us, const ReportLineRow *line,
                       const uint32_t *hearers, size_t hearer_count) {
    HeardLine *heard = memory_alloc(1, size_of_line(hearer_count));
    heard->said_us = now_us;
    heard->row = *line;
    heard->hearer_count = hearer_count;
    memcpy(heard->hearers, hearers, hearer_count * sizeof *hearers);
    TAILQ_INSERT_HEAD(&reports->chat, heard, link);
    reports->chat_size += size_of_line(hearer_count);
    forget_old_chat(reports, now_us);
}

static bool has_seen(const HeardLine *line, int64_t player_id) {
    bool seen = line->row.player_id == player_id;
    for (size_t i = 0; i < line->hearer_count && !seen; i++) {
        seen = line->hearers[i] == player_id;
    }
    return seen;
}

static void attach_chat(Reports *reports, const ReportRow *report) {
    const HeardLine *newest_first[2 * REPORT_LINES_EACH_MAX];
    size_t count = 0;
    size_t counts[2] = {0}; // by others, and by the reported player
    const HeardLine *heard;
    TAILQ_FOREACH(heard, &reports->chat, link) {
        size_t *so_far = &counts[heard->row.player_id == report->player_id];
        if (*so_far < REPORT_LINES_EACH_MAX && has_seen(heard, report->reporter_id)) {
            newest_first[count++] = heard;
            ++*so_far;
        }
    }
    for (int64_t number = 0; count > 0; number++) {
        ReportLineRow line = newest_first[--count]->row;
        line.report_id = report->report_id;
        line.line = number;
        journal_put(reports->journal, &REPORT_LINES_TABLE, &line);
    }
}

// --- Reports. ---

size_t reports_count(const Reports *reports) {
    return reports->all.count;
}

const ReportRow *reports_at(const Reports *reports, size_t index) {
    return index < reports->all.count ? &reports->all.items[index] : NULL;
}

static int compare_id(const void *id, const void *report) {
    int64_t other = ((const ReportRow *)report)->report_id;
    return (*(const int64_t *)id > other) - (*(const int64_t *)id < other);
}

static ReportRow *find(const Reports *reports, int64_t report_id) {
    return reports->all.count == 0 ? NULL
                                   : bsearch(&report_id, reports->all.items, reports->all.count,
                                             sizeof(ReportRow), compare_id);
}

const ReportRow *reports_find(const Reports *reports, int64_t report_id) {
    const ReportRow *report = find(reports, report_id);
    return report && report->player_id != 0 ? report : NULL;
}

const char *reports_check_limits(const Reports *reports, uint32_t reporter_id, int64_t unix_s,
                                 Error *why) {
    size_t open = 0;
    size_t own_open = 0;
    size_t own_recent = 0;
    for (size_t i = 0; i < reports->all.count; i++) {
        const ReportRow *row = &reports->all.items[i];
        bool is_own = row->reporter_id == reporter_id;
        open += row->closed_s == 0;
        own_open += is_own && row->closed_s == 0;
        own_recent += is_own && row->unix_s <= unix_s && row->unix_s > unix_s - REPORTS_WINDOW_S;
    }
    if (own_recent >= REPORTS_PER_WINDOW_MAX) {
        error_set(why, "You can make %d reports in %d minutes.", REPORTS_PER_WINDOW_MAX,
                  REPORTS_WINDOW_S / 60);
        return "rate";
    }
    if (own_open >= REPORTS_OPEN_PER_PLAYER_MAX || open >= REPORTS_KEPT_MAX) {
        error_set(why, "Too many reports are waiting for a moderator. You can still block.");
        return "tooMany";
    }
    return NULL;
}

static void delete_lines(Reports *reports, const ReportRow *report) {
    journal_delete(reports->journal, &REPORT_LINES_TABLE,
                   &(ReportLineRow){.report_id = report->report_id}, 1);
}

static void delete_oldest_closed(Reports *reports) {
    ReportRow *report = reports->all.items;
    const ReportRow *last = report + --reports->all.count;
    while (report->closed_s == 0) {
        assert(report < last); // or the limits would have refused
        report++;
    }
    delete_lines(reports, report);
    journal_delete(reports->journal, &REPORTS_TABLE, report, 1);
    memmove(report, report + 1, (size_t)(last - report) * sizeof *report);
}

static void on_id_taken(void *request, int64_t first, const char *failure) {
    Reports *reports = request;
    reports->is_taking_id = false;
    reports->taken_id = failure ? 0 : first;
}

const bool *reports_need_id(Reports *reports, const Services *services) {
    if (services->take_ids && reports->taken_id == 0 && !reports->is_taking_id) {
        reports->is_taking_id = true;
        services->take_ids(services->context, SHARED_IDS_REPORTS, 1, on_id_taken, reports);
    }
    return services->take_ids && reports->taken_id == 0 ? &reports->is_taking_id : NULL;
}

// Another world's may come late.
static void insert(Reports *reports, ReportRow report) {
    ARRAY_PUSH(&reports->all, report);
    ReportRow *at = &reports->all.items[reports->all.count - 1];
    for (; at > reports->all.items && at[-1].report_id > report.report_id; at--) {
        *at = at[-1];
    }
    *at = report;
}

uint32_t reports_add(Reports *reports, uint64_t now_us, ReportRow row) {
    if (reports->all.count >= REPORTS_KEPT_MAX) {
        delete_oldest_closed(reports);
    }
    row.report_id = reports->taken_id ? reports->taken_id : ++reports->last_id;
    reports->taken_id = 0;
    journal_put(reports->journal, &REPORTS_TABLE, &row);
    forget_old_chat(reports, now_us);
    attach_chat(reports, &row);
    insert(reports, row);
    return (uint32_t)row.report_id;
}

void reports_close(Reports *reports, int64_t report_id, int64_t unix_s) {
    ReportRow *row = find(reports, report_id);
    row->closed_s = MAX_OF(unix_s, 1);
    journal_put(reports->journal, &REPORTS_TABLE, row);
}

static bool redact_line(void *row, const void *redaction) {
    ReportLineRow *line = row;
    return names_redact(redaction, line->text, sizeof line->text);
}

void reports_erase_player(Reports *reports, const Redaction *redaction) {
    for (size_t i = 0; i < reports->all.count; i++) {
        ReportRow *row = &reports->all.items[i];
        if (row->reporter_id == redaction->player_id || row->player_id == redaction->player_id) {
            delete_lines(reports, row);
            *row = (ReportRow){row->report_id, .closed_s = 1};
            journal_put(reports->journal, &REPORTS_TABLE, row);
        } else if (names_redact(redaction, row->reason, sizeof row->reason)) {
            journal_put(reports->journal, &REPORTS_TABLE, row);
        }
    }
    journal_delete(reports->journal, &LINES_BY_PLAYER_TABLE,
                   &(ReportLineRow){.player_id = redaction->player_id}, 1);
    journal_edit(reports->journal, &REPORT_LINES_TABLE, redact_line, redaction, sizeof *redaction);
    for (HeardLine *line = TAILQ_FIRST(&reports->chat), *next; line; line = next) {
        next = TAILQ_NEXT(line, link);
        if (line->row.player_id == redaction->player_id) {
            forget_line(reports, line);
        } else {
            names_redact(redaction, line->row.text, sizeof line->row.text);
        }
    }
}

// --- Life. ---

static bool restore_report(void *context, const void *stored, Error *error) {
    Reports *reports = context;
    const ReportRow *row = stored;
    if (row->report_id < 1 || row->report_id > INT32_MAX) {
        return error_set(error, "its report_id is out of range");
    }
    reports->last_id = row->report_id;
    ARRAY_PUSH(&reports->all, *row);
    return true;
}

void reports_replace(Reports *reports, const Select *stored) {
    ReportRow *old = find(reports, stored->all[0].integer);
    if (old) {
        size_t after = --reports->all.count - (size_t)(old - reports->all.items);
        memmove(old, old + 1, after * sizeof *old);
    }
    if (select_row_count(stored) > 0) {
        insert(reports, *(const ReportRow *)select_row(stored, 0));
    }
}

Reports *reports_create(Journal *journal, RowSource stored) {
    Reports *reports = memory_alloc(1, sizeof *reports);
    reports->journal = journal;
    TAILQ_INIT(&reports->chat);
    stored.read(stored.source, &REPORTS_TABLE, restore_report, reports);
    return reports;
}

void reports_destroy(Reports *reports) {
    for (HeardLine *line = TAILQ_FIRST(&reports->chat), *next; line; line = next) {
        next = TAILQ_NEXT(line, link);
        free(line);
    }
    free(reports->all.items);
    free(reports);
}
