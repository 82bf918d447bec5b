// What the database remembers: the history of items, admin actions, and a player's whole record.

#include "base/number.h"
#include "server/game/tables.h"
#include "server/host/api/events.h"
#include "server/host/commands/inspect.h"
#include "server/host/commands/reports.h"
#include "server/host/console/audit.h"
#include "server/host/console/call.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS_DEFAULT = 50,
    EXPORT_ROWS_MAX = 100000,
    EXPORT_ROWS_IN_CHAT = 100
};

// How the rows of one log become an answer.
typedef struct {
    const char *key; // of the array in the JSON
    void (*describe)(Call *call, const void *row, cJSON *json);
    const char *row_text;
    const char *empty_text;
} LogFormat;

// A log is read and printed a page at a time, and no faster than the caller takes the answer. So a
// long one holds up no pose, and is never in memory whole.
typedef struct {
    const LogFormat *format;
    LogQuery query;           // its text is one of the call's words
    void (*then)(Call *call); // finishes the call, or starts another listing
    size_t listed;
    Buffer rows; // of the page that waits for its names
} Listing;

static const char *name_of(Call *call, int64_t player_id) {
    const char *name = fetch_name(&call->fetch, (uint32_t)player_id);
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

    const char *link = strcmp(row->cause, "pickUp") == 0 ? "dropped by" : "with";
    json_text(json, "$link", row->other_player_id ? link : is_by_operator ? "by" : "at");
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

static void list_event(Call *call, const void *stored, cJSON *json) {
    events_describe(&call->fetch, stored, json);
}

static const LogFormat EVENTS_FORMAT = {"events", list_event, "{time:date}  {type}",
                                        "No events are recorded."};

static const LogFormat HISTORY_FORMAT = {
    "history", list_item_change,
    "{time:date}  {name}: {cause} {quantity} {itemId}{?from} from {from}{/}{?to} to {to}{/}"
    "{?other}, {$link} {other}{/}",
    "No item changes are recorded."};

static const LogFormat AUDIT_FORMAT = {"audit", list_action, "{time:date}  {actor}: {command}",
                                       "No admin actions are recorded."};

static void read_page(Call *call);

static void list_page(Call *call) {
    Listing *listing = call->work;
    cJSON *items = cJSON_CreateArray();
    for (size_t at = 0; at < listing->rows.size; at += listing->query.table->row_size) {
        listing->format->describe(call, listing->rows.data + at, json_object(items, NULL));
    }
    FetchStatus status = call->fetch.status;
    for (cJSON *item = items->child; item && status == FETCH_OK; item = item->next) {
        call_add_item(call, listing->format->row_text, item, listing->listed++ == 0);
    }
    cJSON_Delete(items);
    if (status == FETCH_FAILED) {
        call_end_array(call);
        call_finish(call, call_has_all(call));
    } else if (status == FETCH_OK && listing->query.cursor.left > 0) {
        call_yield(call, read_page);
    } else if (status == FETCH_OK) {
        call_end_array(call);
        if (listing->listed == 0) {
            call_render(call, listing->format->empty_text, call->json);
        }
        listing->then(call);
    }
}

static void take_page(void *request, const LogPage *page, const char *failure) {
    Call *call = request;
    Listing *listing = call->work;
    if (failure) {
        call_end_array(call);
        call_finish(
            call, call_fail_as(call, FAILURE_UNAVAILABLE, "cannot read the database: %s", failure));
        return;
    }
    buffer_clear(&listing->rows);
    buffer_append(&listing->rows, page->rows.data, page->rows.size);
    listing->query.cursor = page->cursor;
    call_yield(call, list_page);
}

static void read_page(Call *call) {
    const Services *services = &call->host->services;
    const Listing *listing = call->work;
    fetch_clear(&call->fetch);
    call_defer(call);
    services->read_log(services->context, &listing->query, take_page, call);
}

static void free_listing(void *listing) {
    buffer_free(&((Listing *)listing)->rows);
    free(listing);
}

static void start_listing(Call *call, const LogFormat *format, LogQuery query,
                          void (*then)(Call *call)) {
    if (!call->work) {
        call->work = memory_alloc(1, sizeof(Listing));
        call->free_work = free_listing;
    }
    Listing *listing = call->work;
    *listing = (Listing){format, query, then, .rows = listing->rows};
    call_begin_array(call, format->key);
    read_page(call);
}

static void succeed(Call *call) {
    call_finish(call, true);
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

// Only chat asks for an export as text, and it shows no more lines than these.
static size_t export_limit(const Call *call) {
    return call->wants_json ? EXPORT_ROWS_MAX : EXPORT_ROWS_IN_CHAT;
}

static LogQuery ledger_query(const Call *call) {
    return (LogQuery){&ITEM_CHANGES_TABLE, call->player_id, "other_player_id",
                      .limit = export_limit(call)};
}

static LogQuery audit_query(const Call *call) {
    return (LogQuery){&AUDIT_TABLE, call->player_id, "actor_id", .limit = export_limit(call)};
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
    start_listing(call, &HISTORY_FORMAT, query, succeed);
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
    start_listing(call, &AUDIT_FORMAT, query, succeed);
    return true;
}

static void export_events(Call *call) {
    LogQuery query = {&EVENTS_TABLE, call->player_id, .limit = export_limit(call)};
    start_listing(call, &EVENTS_FORMAT, query, succeed);
}

static void export_audit(Call *call) {
    const Listing *history = call->work;
    json_bool(call->json, "historyIsWhole", history->listed < history->query.limit);
    start_listing(call, &AUDIT_FORMAT, audit_query(call), export_events);
}

static bool export(Call *call) {
    call->wants_json |= call->actor.role == ROLE_OPERATOR;
    inspect_player(call);
    reports_export(call);
    if (!call_has_all(call)) {
        return false;
    }
    call_render(call, INSPECT_TEXT, call->json);
    start_listing(call, &HISTORY_FORMAT, ledger_query(call), export_audit);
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
