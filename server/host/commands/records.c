// What the database remembers: the history of items, admin actions, and a player's whole record.

#include "base/number.h"
#include "server/game/tables.h"
#include "server/host/commands/profile.h"
#include "server/host/console/arguments.h"
#include "server/host/console/audit.h"
#include "server/host/console/json.h"
#include "server/host/dates.h"

#include <inttypes.h>
#include <string.h>

static const char NO_ITEM_CHANGES[] = "No item changes are recorded.";

static void read_log(Call *call, LogQuery query, LogRead *done) {
    const Services *services = &call->host->services;
    call_defer(call);
    services->read_log(services->context, &query, done, call);
}

static const char *name_of(const Call *call, int64_t player_id) {
    const char *name = accounts_name(call->host->accounts, (uint32_t)player_id);
    return name[0] ? name : "an erased player";
}

static const char *or_null(const char *text) {
    return text[0] ? text : NULL;
}

static void list_item_change(Call *call, const void *stored, cJSON *json) {
    const ItemChangeRow *row = stored;
    const char *other = row->other_player_id ? name_of(call, row->other_player_id) : row->other;
    json_integer(json, "time", row->unix_s);
    json_integer(json, "playerId", row->player_id);
    json_text(json, "name", name_of(call, row->player_id));
    json_text(json, "cause", row->cause);
    json_text(json, "itemId", row->item);
    json_integer(json, "quantity", row->quantity);
    json_text(json, "from", or_null(row->source));
    json_text(json, "to", or_null(row->destination));
    json_text(json, "other", or_null(other));

    bool is_by_operator = strcmp(row->cause, "give") == 0 || strcmp(row->cause, "take") == 0;
    const char *link = row->other_player_id ? ", dropped by " : is_by_operator ? ", by " : ", at ";
    call_say(call, "%s  %s: %s %" PRId64 " %s%s%s%s%s%s%s", date_text(row->unix_s).text,
             name_of(call, row->player_id), row->cause, row->quantity, row->item,
             row->source[0] ? " from " : "", row->source, row->destination[0] ? " to " : "",
             row->destination, other[0] ? link : "", other);
}

static void list_action(Call *call, const void *stored, cJSON *json) {
    const AuditRow *row = stored;
    json_integer(json, "time", row->unix_s);
    json_text(json, "actor", row->actor);
    json_integer(json, "actorId", row->actor_id);
    json_integer(json, "playerId", row->player_id);
    json_text(json, "command", row->command);
    call_say(call, "%s  %s: %s", date_text(row->unix_s).text, row->actor, row->command);
}

static void succeed(Call *call) {
    call_finish(call, true);
}

static void list_rows(Call *call, const ListingKind *kind, const void *rows, size_t count,
                      const char *failure) {
    if (failure) {
        call_finish(call, call_fail(call, "cannot read the database: %s", failure));
    } else {
        listing_start(call, kind, rows, count);
    }
}

static void history_read(void *request, const void *rows, size_t count, const char *failure) {
    static const ListingKind KIND = {"history", NO_ITEM_CHANGES, sizeof(ItemChangeRow),
                                     list_item_change, succeed};
    list_rows(request, &KIND, rows, count, failure);
}

static void audit_read(void *request, const void *rows, size_t count, const char *failure) {
    static const ListingKind KIND = {"audit", "No admin actions are recorded.", sizeof(AuditRow),
                                     list_action, succeed};
    list_rows(request, &KIND, rows, count, failure);
}

static bool is_count(const char *word) {
    int64_t count;
    return word && number_parse_integer(word, INT64_MIN, INT64_MAX, &count);
}

static bool take_limit(Call *call, LogQuery *query) {
    int64_t limit = CONSOLE_ROWS_DEFAULT;
    bool is_good = argument_integer(call, "COUNT", 1, CONSOLE_ROWS_MAX, &limit);
    query->limit = (size_t)limit;
    return is_good;
}

static LogQuery ledger_query(const Call *call) {
    return (LogQuery){&ITEM_CHANGES_TABLE, call->player_id, "other_player_id",
                      .limit = CONSOLE_EXPORT_ROWS_MAX};
}

static LogQuery audit_query(const Call *call) {
    return (LogQuery){&AUDIT_TABLE, call->player_id, "actor_id", .limit = CONSOLE_EXPORT_ROWS_MAX};
}

static bool history(Call *call) {
    LogQuery query = ledger_query(call);
    if (argument_peek(call) && !is_count(argument_peek(call))) {
        query.text_column = "item";
        query.text = argument_word(call);
    }
    if (!take_limit(call, &query)) {
        return false;
    }
    read_log(call, query, history_read);
    return true;
}

static bool audit(Call *call) {
    const char *name = is_count(argument_peek(call)) ? NULL : argument_word(call);
    if (name && !argument_try_player(call, name)) {
        return argument_fail_no_player(call, name);
    }
    LogQuery query = audit_query(call);
    if (!take_limit(call, &query)) {
        return false;
    }
    read_log(call, query, audit_read);
    return true;
}

static void export_audit(Call *call) {
    read_log(call, audit_query(call), audit_read);
}

static void export_history_read(void *request, const void *rows, size_t count,
                                const char *failure) {
    static const ListingKind KIND = {"history", NO_ITEM_CHANGES, sizeof(ItemChangeRow),
                                     list_item_change, export_audit};
    Call *call = request;
    json_bool(call->json, "historyIsWhole", count < CONSOLE_EXPORT_ROWS_MAX);
    list_rows(call, &KIND, rows, count, failure);
}

static bool export(Call *call) {
    call->wants_json |= call->actor.role == ROLE_OPERATOR;
    profile_write(call);
    read_log(call, ledger_query(call), export_history_read);
    return true;
}

static const Command COMMANDS[] = {
    {"History", "NAME [ITEM] [COUNT]", ROLE_ADMIN, EFFECT_READS, history,
     .help =
         "Shows a player's latest item changes, with the cause and who else had a hand in each.",
     .uses_database = true},
    {"Audit", "[NAME] [COUNT]", ROLE_ADMIN, EFFECT_READS, audit,
     .help = "Shows the latest admin actions: all, or those by or to one player.",
     .uses_database = true},
    {"Export", "NAME", ROLE_ADMIN, EFFECT_ACTS, export,
     .help = "Gives all that is stored about a player, as JSON.", .uses_database = true},
};

const CommandGroup RECORD_COMMANDS = {"Records", COMMANDS, COUNT_OF(COMMANDS)};
