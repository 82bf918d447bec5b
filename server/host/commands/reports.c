// What players have reported of each other.
#include "server/host/commands/reports.h"

#include "server/host/safety/reports.h"

enum {
    REPORTS_LISTED_MAX = 100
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

static void describe(Call *call, cJSON *array, const PlayerReport *report) {
    cJSON *json = add_report(array, &report->row);
    add_player(call, json, "reporterId", "reporter", report->row.reporter_id);
    add_player(call, json, "playerId", "name", report->row.player_id);
    json_text(json, "reason", report->row.reason);
    cJSON *chat = json_array(json, "chat");
    for (size_t i = 0; i < report->lines.count; i++) {
        const ReportLineRow *line = &report->lines.items[i];
        add_player(call, add_line(chat, line), "playerId", "name", line->player_id);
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
    cJSON *array = json_array(call->json, "reports");
    int64_t total = 0;
    for (size_t i = reports_count(reports); i-- > 0;) {
        const ReportRow *row = &reports_at(reports, i)->row;
        bool matches =
            *name ? row->player_id == call->player_id || row->reporter_id == call->player_id
                  : row->closed_s == 0;
        if (matches && may_see(call, row) && total++ < REPORTS_LISTED_MAX) {
            describe(call, array, reports_at(reports, i));
        }
    }
    json_integer(call->json, "total", total);
    json_integer(call->json, "$shown", total > REPORTS_LISTED_MAX ? REPORTS_LISTED_MAX : 0);
    return true;
}

static bool close_report(Call *call) {
    int64_t id = 0;
    if (!argument_integer(call, "ID", 1, UINT32_MAX, &id)) {
        return false;
    }
    const PlayerReport *report = reports_find(call->host->reports, id);
    if (!report || !may_see(call, &report->row) || report->row.closed_s != 0) {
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
    const PlayerReport *report;
    for (size_t i = 0; (report = reports_at(call->host->reports, i)); i++) {
        if (report->row.reporter_id == call->player_id) {
            cJSON *json = add_report(made, &report->row);
            add_player(call, json, "playerId", "name", report->row.player_id);
            json_text(json, "reason", report->row.reason);
        } else if (report->row.player_id == call->player_id) {
            add_report(about, &report->row);
        }
        for (size_t line = 0; line < report->lines.count; line++) {
            if (report->lines.items[line].player_id == call->player_id) {
                add_line(said, &report->lines.items[line]);
            }
        }
    }
}

static const Command COMMANDS[] = {
    {"Reports", "[PLAYER...]", ROLE_MODERATOR, EFFECT_READS, list_reports,
     .help = "Shows the open reports, newest first, or all by and about one player.",
     .text = "{#reports}Report {reportId}{?closed} (closed){/}, {time:date}: {reporter} reports "
             "{name}: {reason}\n{#chat}    {time:date}  {name}: {text}\n{/}{/}" TOTAL_TEXT},
    {"CloseReport", "ID", ROLE_MODERATOR, EFFECT_CHANGES, close_report,
     .help = "Marks a report as dealt with.", .text = "Closed report {reportId}."},
};

const CommandGroup REPORT_COMMANDS = {"Reports", COMMANDS, COUNT_OF(COMMANDS)};
