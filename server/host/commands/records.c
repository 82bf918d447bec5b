// What the database remembers: the history of items, admin actions, and a player's whole record.

#include "base/json_print.h"
#include "base/number.h"
#include "server/game/tables.h"
#include "server/host/commands/inspect.h"
#include "server/host/console/audit.h"
#include "server/host/console/call.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS_DEFAULT = 50,
    ROWS_PER_SLICE = 200,
    EXPORT_ROWS_MAX = 100000
};

// How the rows of one log become an answer.
typedef struct {
    const char *key; // of the array in the JSON
    size_t row_size;
    void (*describe)(Call *call, const void *row, cJSON *json);
    const char *row_text;
    const char *empty_text;
} LogFormat;

// The rows are printed a slice at a time, so that a long list holds up no pose.
typedef struct {
    const LogFormat *format;
    void (*then)(Call *call); // finishes or defers the call
    Buffer rows;              // that are left, newest first
    Buffer json;              // of the rest
} Listing;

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
    bool is_by_operator = strcmp(row->cause, "give") == 0 || strcmp(row->cause, "take") == 0;
    int64_t other_id = is_by_operator ? names_id(row->other) : row->other_player_id;
    const char *other = other_id ? name_of(call, other_id) : row->other;
    json_integer(json, "time", row->unix_s);
    json_integer(json, "playerId", row->player_id);
    json_text(json, "name", name_of(call, row->player_id));
    json_text(json, "cause", row->cause);
    json_text(json, "itemId", row->item);
    json_integer(json, "quantity", row->quantity);
    json_text(json, "from", or_null(row->source));
    json_text(json, "to", or_null(row->destination));
    json_text(json, "other", or_null(other));

    json_text(json, "$link", row->other_player_id ? "dropped by" : is_by_operator ? "by" : "at");
}

static void list_action(Call *call, const void *stored, cJSON *json) {
    (void)call;
    const AuditRow *row = stored;
    json_integer(json, "time", row->unix_s);
    json_text(json, "actor", row->actor);
    json_integer(json, "actorId", row->actor_id);
    json_integer(json, "playerId", row->player_id);
    json_text(json, "command", row->command);
}

static void succeed(Call *call) {
    call_finish(call, true);
}

static const LogFormat HISTORY_FORMAT = {
    "history", sizeof(ItemChangeRow), list_item_change,
    "{time:date}  {name}: {cause} {quantity} {itemId}{?from} from {from}{/}{?to} to {to}{/}"
    "{?other}, {$link} {other}{/}",
    "No item changes are recorded."};

static const LogFormat AUDIT_FORMAT = {"audit", sizeof(AuditRow), list_action,
                                       "{time:date}  {actor}: {command}",
                                       "No admin actions are recorded."};

static void free_listing(void *work) {
    Listing *listing = work;
    buffer_free(&listing->rows);
    buffer_free(&listing->json);
    free(listing);
}

// Takes the rows from the end, since a log is read with the newest last.
static void list_slice(Call *call) {
    Listing *listing = call->work;
    const LogFormat *format = listing->format;
    for (size_t i = 0; i < ROWS_PER_SLICE && listing->rows.size > 0; i++) {
        listing->rows.size -= format->row_size;
        cJSON *json = cJSON_CreateObject();
        format->describe(call, listing->rows.data + listing->rows.size, json);
        call_render(call, format->row_text, json);
        json_drop_text_only(json);
        json_print(json, &listing->json);
        buffer_append_text(&listing->json, listing->rows.size > 0 ? "," : "");
        cJSON_Delete(json);
    }
    if (listing->rows.size == 0) {
        void (*then)(Call *) = listing->then;
        buffer_append_text(&listing->json, "]");
        memory_require(cJSON_AddRawToObject(call->json, format->key, buffer_text(&listing->json)));
        free_listing(listing);
        call->work = NULL;
        then(call);
    }
}

static void list_rows(Call *call, const LogFormat *format, void (*then)(Call *call),
                      const void *rows, size_t count, const char *failure) {
    if (failure) {
        call_finish(call, call_fail(call, "cannot read the database: %s", failure));
        return;
    }
    Listing *listing = memory_alloc(1, sizeof *listing);
    *listing = (Listing){.format = format, .then = then};
    buffer_append(&listing->rows, rows, count * format->row_size);
    buffer_append_text(&listing->json, "[");
    if (count == 0) {
        call_render(call, format->empty_text, call->json);
    }
    call->work = listing;
    call->free_work = free_listing;
    call_yield(call, list_slice);
}

static void history_read(void *request, const void *rows, size_t count, const char *failure) {
    list_rows(request, &HISTORY_FORMAT, succeed, rows, count, failure);
}

static void audit_read(void *request, const void *rows, size_t count, const char *failure) {
    list_rows(request, &AUDIT_FORMAT, succeed, rows, count, failure);
}

static bool is_count(const char *word) {
    int64_t count;
    return word && number_parse_integer(word, INT64_MIN, INT64_MAX, &count);
}

static bool take_limit(Call *call, LogQuery *query) {
    int64_t limit = ROWS_DEFAULT;
    bool is_good = argument_integer(call, "COUNT", 1, CONSOLE_ROWS_MAX, &limit);
    query->limit = (size_t)limit;
    return is_good;
}

static LogQuery ledger_query(const Call *call) {
    return (LogQuery){&ITEM_CHANGES_TABLE, call->player_id, "other_player_id",
                      .limit = EXPORT_ROWS_MAX};
}

static LogQuery audit_query(const Call *call) {
    return (LogQuery){&AUDIT_TABLE, call->player_id, "actor_id", .limit = EXPORT_ROWS_MAX};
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
    Call *call = request;
    json_bool(call->json, "historyIsWhole", count < EXPORT_ROWS_MAX);
    list_rows(call, &HISTORY_FORMAT, export_audit, rows, count, failure);
}

static bool export(Call *call) {
    call->wants_json |= call->actor.role == ROLE_OPERATOR;
    inspect_player(call);
    call_render(call, INSPECT_TEXT, call->json);
    read_log(call, ledger_query(call), export_history_read);
    return true;
}

// Their rows are worded as they are listed, which leaves no text for the end.
static const Command COMMANDS[] = {
    {"History", "NAME [ITEM] [COUNT]", ROLE_ADMIN, EFFECT_READS, history,
     .help =
         "Shows a player's latest item changes, with the cause and who else had a hand in each.",
     .text = "", .uses_database = true},
    {"Audit", "[NAME] [COUNT]", ROLE_ADMIN, EFFECT_READS, audit,
     .help = "Shows the latest admin actions: all, or those by or to one player.", .text = "",
     .uses_database = true},
    {"Export", "NAME", ROLE_ADMIN, EFFECT_ACTS, export,
     .help = "Gives all that is stored about a player, as JSON.", .text = "",
     .uses_database = true},
};

const CommandGroup RECORD_COMMANDS = {"Records", COMMANDS, COUNT_OF(COMMANDS)};
