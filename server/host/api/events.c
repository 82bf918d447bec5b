#include "server/host/api/events.h"

#include "server/game/tables.h"
#include "server/host/console/json.h"

static const char *or_null(const char *text) {
    return text[0] ? text : NULL;
}

static void add_common(Fetch *fetch, const char *type, int64_t unix_s, int64_t player_id,
                       cJSON *json) {
    const AccountRow *account = fetch_row_by_id(fetch, (uint32_t)player_id);
    json_text(json, "type", type);
    json_integer(json, "time", unix_s);
    json_integer(json, "playerId", player_id);
    json_text(json, "name", account ? account->name : NULL);
    json_text(json, "subject", account ? or_null(account->subject) : NULL);
}

void events_describe(Fetch *fetch, const EventRow *row, cJSON *json) {
    add_common(fetch, row->type, row->unix_s, row->player_id, json);
    cJSON *fields = cJSON_Parse(row->fields);
    while (cJSON_IsObject(fields) && fields->child) {
        cJSON *field = cJSON_DetachItemViaPointer(fields, fields->child);
        if (cJSON_GetObjectItemCaseSensitive(json, field->string)) {
            cJSON_Delete(field);
        } else {
            memory_require(cJSON_AddItemToObject(json, field->string, field));
        }
    }
    cJSON_Delete(fields);
}

static void describe_item_change(Fetch *fetch, const ItemChangeRow *row, cJSON *json) {
    add_common(fetch, "itemChanged", row->unix_s, row->player_id, json);
    json_text(json, "cause", row->cause);
    json_text(json, "itemId", row->item);
    json_integer(json, "quantity", row->quantity);
    json_text(json, "from", or_null(row->source));
    json_text(json, "to", or_null(row->destination));
    json_text(json, "other", or_null(row->other));
    json_integer(json, "otherPlayerId", row->other_player_id);
}

void events_fetch_player(Fetch *fetch, const FeedEntry *entry) {
    int64_t player_id = entry->table == &EVENTS_TABLE
                            ? ((const EventRow *)entry->row)->player_id
                            : ((const ItemChangeRow *)entry->row)->player_id;
    fetch_row_by_id(fetch, (uint32_t)player_id);
}

cJSON *events_describe_page(Fetch *fetch, const FeedPage *page) {
    cJSON *json = cJSON_CreateObject();
    cJSON *events = json_array(json, "events");
    for (size_t i = 0; i < page->entries.count; i++) {
        const FeedEntry *entry = &page->entries.items[i];
        cJSON *event = json_object(events, NULL);
        json_integer(event, "id", entry->id);
        if (entry->table == &EVENTS_TABLE) {
            events_describe(fetch, entry->row, event);
        } else {
            describe_item_change(fetch, entry->row, event);
        }
    }
    json_integer(json, "cursor", page->next_after);
    json_integer(json, "latestCursor", page->last_id);
    return json;
}
