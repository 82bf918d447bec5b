// What players have reported of each other.
#include "server/host/commands/reports.h"

#include "server/host/safety/reports.h"

#include <stdlib.h>

enum {
    REPORTS_LISTED_MAX = 100,
    REPORTS_PER_PAGE = 5
};

static void add_player(Call *call, cJSON *json, const char *id_key, const char *name_key,
                       int64_t player_id) {
    json_integer(json, id_key, player_id);
    json_text(json, name_key, fetch_name(&call->fetch, (uint32_t)player_id));
}

static cJSON *add_report(cJSON *array, const ReportRow *row) {
    cJSON *json = json_object(array, NULL);
    json_integer(json, "reportId", row->report_id);
    json_integer(json, "time", row->unix_s);
    json_bool(json, "closed", row->closed_s != 0);
    return json;
}

static cJSON *add_line(cJSON *array, const ReportLineRow *line) {
    cJSON *json = json_object(array, NULL);
    json_integer(json, "time", line->unix_s);
    json_text(json, "text", line->text);
    return json;
}

static void describe(Call *call, cJSON *array, const ReportRow *report) {
    cJSON *json = add_report(array, report);
    add_player(call, json, "reporterId", "reporter", report->reporter_id);
    add_player(call, json, "playerId", "name", report->player_id);
    json_text(json, "reason", report->reason);
    cJSON *chat = json_array(json, "chat");
    const Select *lines =
        fetch_select(&call->fetch, &(Select){&REPORT_LINES_TABLE,
                                             .all = {{"report_id", .integer = report->report_id}},
                                             .order_by = "line"});
    for (size_t i = 0; lines && i < select_row_count(lines); i++) {
        const ReportLineRow *line = select_row(lines, i);
        add_player(call, add_line(chat, line), "playerId", "name", line->player_id);
    }
}

typedef struct {
    ReportRow rows[REPORTS_LISTED_MAX];
    size_t total;
    size_t listed;
} ReportListing;

static void list_page(Call *call) {
    ReportListing *listing = call->work;
    size_t count = MIN_OF(listing->total, REPORTS_LISTED_MAX);
    cJSON *page = cJSON_CreateArray();
    for (size_t i = listing->listed; i < MIN_OF(listing->listed + REPORTS_PER_PAGE, count); i++) {
        describe(call, page, &listing->rows[i]);
    }
    FetchStatus status = call->fetch.status;
    for (cJSON *item = page->child; item && status == FETCH_OK; item = item->next) {
        call_add_item(call,
                      "Report {reportId}{?closed} (closed){/}, {time:date}: {reporter} reports "
                      "{name}: {reason}\n{#chat}    {time:date}  {name}: {text}\n{/}",
                      item, listing->listed++ == 0);
    }
    cJSON_Delete(page);
    if (status == FETCH_FAILED || listing->listed == count) {
        call_end_array(call);
        call_finish(call, call_has_all(call));
    } else if (status == FETCH_OK) {
        fetch_clear(&call->fetch);
    }
}

// A moderator does not learn who has reported them, and cannot close that report.
static bool may_see(const Call *call, const ReportRow *row) {
    return row->player_id != 0 && row->player_id != call->actor.player_id;
}

static bool list_reports(Call *call) {
    const char *name = argument_rest(call);
    if (*name && !argument_try_player(call, name)) {
        return argument_fail_no_player(call, name);
    }
    const Reports *reports = call->host->reports;
    ReportListing *listing = memory_alloc(1, sizeof *listing);
    for (size_t i = reports_count(reports); i-- > 0;) {
        const ReportRow *row = reports_at(reports, i);
        bool matches =
            *name ? row->player_id == call->player_id || row->reporter_id == call->player_id
                  : row->closed_s == 0;
        if (matches && may_see(call, row) && listing->total++ < REPORTS_LISTED_MAX) {
            listing->rows[listing->total - 1] = *row;
        }
    }
    json_integer(call->json, "total", (int64_t)listing->total);
    json_integer(call->json, "$shown",
                 listing->total > REPORTS_LISTED_MAX ? REPORTS_LISTED_MAX : 0);
    call->work = listing;
    call->free_work = free;
    call_begin_array(call, "reports");
    call_yield(call, list_page);
    return true;
}

static bool close_report(Call *call) {
    int64_t id = 0;
    if (!argument_integer(call, "ID", 1, UINT32_MAX, &id)) {
        return false;
    }
    const ReportRow *report = reports_find(call->host->reports, id);
    if (!report || !may_see(call, report) || report->closed_s != 0) {
        return call_fail(call, "there is no open report %u; /Reports lists them", (uint32_t)id);
    }
    reports_close(call->host->reports, id, call->host->unix_s);
    json_integer(call->json, "reportId", id);
    return true;
}

// It is the player's to read, so it does not say who has blocked or reported them.
void reports_export(Call *call) {
    const PlayerBlocks *blocks = blocks_of(call->host->blocks, call->player_id);
    cJSON *blocked = json_array(call->json, "blocked");
    for (size_t i = 0; i < blocks->blocked.count; i++) {
        add_player(call, json_object(blocked, NULL), "playerId", "name", blocks->blocked.items[i]);
    }
    cJSON *made = json_array(call->json, "reportsMade");
    cJSON *about = json_array(call->json, "reportsAbout");
    cJSON *said = json_array(call->json, "reportedChat");
    const ReportRow *report;
    for (size_t i = 0; (report = reports_at(call->host->reports, i)); i++) {
        if (report->reporter_id == call->player_id) {
            cJSON *json = add_report(made, report);
            add_player(call, json, "playerId", "name", report->player_id);
            json_text(json, "reason", report->reason);
        } else if (report->player_id == call->player_id) {
            add_report(about, report);
        }
    }
    const Select *lines =
        fetch_select(&call->fetch, &(Select){&REPORT_LINES_TABLE,
                                             .all = {{"player_id", .integer = call->player_id}},
                                             .order_by = "unix_s"});
    for (size_t i = 0; lines && i < select_row_count(lines); i++) {
        add_line(said, select_row(lines, i));
    }
}

static const Command COMMANDS[] = {
    {"Reports", "[PLAYER...]", ROLE_MODERATOR, EFFECT_READS, list_reports,
     .help = "Shows the open reports, newest first, or all by and about one player.",
     .text = TOTAL_TEXT, .uses_database = true},
    {"CloseReport", "ID", ROLE_MODERATOR, EFFECT_CHANGES, close_report,
     .help = "Marks a report as dealt with.", .text = "Closed report {reportId}."},
};

const CommandGroup REPORT_COMMANDS = {"Reports", COMMANDS, COUNT_OF(COMMANDS)};
