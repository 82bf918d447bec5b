// libgather's events, for JavaScript. Most are the message that caused them, by its name and with
// its fields, so a new message needs no code here. src/events.ts has the types of the others.
#include "javascript/wasm/exports.h"
#include "javascript/wasm/values.h"
#include "libgather/unstable.h"

// Those that carry a whole thing, or that may come of no message, as when a connection ends.
static const char *const NAMES[] = {
    [GATHER_EVENT_JOINED] = "joined",
    [GATHER_EVENT_DISCONNECTED] = "disconnected",
    [GATHER_EVENT_REFUSED] = "requestRefused",
    [GATHER_EVENT_SETTINGS] = "serverSettings",
    [GATHER_EVENT_CATALOG] = "catalog",
    [GATHER_EVENT_CHAT] = "chat",
    [GATHER_EVENT_PLAYER_ENTERED] = "playerEntered",
    [GATHER_EVENT_PLAYER_LEFT] = "playerLeft",
    [GATHER_EVENT_PLAYER_UPDATED] = "playerUpdated",
    [GATHER_EVENT_EQUIPMENT] = "equipmentUpdated",
    [GATHER_EVENT_COSMETICS] = "cosmeticsUpdated",
    [GATHER_EVENT_TOOL_HIDDEN] = "gatheringToolHide",
    [GATHER_EVENT_TRADE_CLOSED] = "tradeClosed",
    [GATHER_EVENT_RESOURCE_ENTERED] = "resourceEntered",
    [GATHER_EVENT_RESOURCE_LEFT] = "resourceLeft",
    [GATHER_EVENT_RESOURCE_MOVED] = "resourceMoved",
    [GATHER_EVENT_RESOURCE_DEPLETED] = "resourceDepleted",
    [GATHER_EVENT_RESOURCE_RESPAWNED] = "resourceRespawned",
    [GATHER_EVENT_GROUND_ITEM_ENTERED] = "groundItemEntered",
    [GATHER_EVENT_GROUND_ITEM_LEFT] = "groundItemLeft",
    [GATHER_EVENT_FIXTURE_ENTERED] = "fixtureEntered",
    [GATHER_EVENT_FIXTURE_LEFT] = "fixtureLeft",
    [GATHER_EVENT_OBJECT_ENTERED] = "objectEntered",
    [GATHER_EVENT_OBJECT_LEFT] = "objectLeft",
    [GATHER_EVENT_OBJECT_OWNED] = "objectOwned",
    [GATHER_EVENT_OBJECT_MOVED] = "objectMoved",
    [GATHER_EVENT_OBJECT_OFFERED] = "objectOffered",
};

static JsValue thing_of(const GatherClient *client, const GatherEvent *event) {
    const void *const things[SHAPE_COUNT] = {
        [SHAPE_SESSION] = event->session,   [SHAPE_PLAYER] = event->player,
        [SHAPE_RESOURCE] = event->resource, [SHAPE_GROUND_ITEM] = event->ground_item,
        [SHAPE_FIXTURE] = event->fixture,   [SHAPE_OBJECT] = event->object};
    for (ShapeId shape = 0; shape < SHAPE_COUNT; shape++) {
        if (things[shape]) {
            return values_of_struct(client, shape, things[shape]);
        }
    }
    return JS_NULL;
}

static JsValue value_of(const GatherClient *client, const GatherEvent *event) {
    JsValue value = js_object();
    switch (event->type) {
    case GATHER_EVENT_JOINED:
        return values_of_struct(client, SHAPE_SESSION, gather_session(client));
    case GATHER_EVENT_CATALOG:
        return value;
    case GATHER_EVENT_DISCONNECTED:
        js_set(value, "reason", js_text(event->reason));
        js_set(value, "message", js_text(event->text));
        js_set(value, "retryMs", js_number(event->retry_ms));
        return value;
    case GATHER_EVENT_REFUSED:
        js_set(value, "request", js_text(event->request));
        js_set(value, "reason", js_text(event->reason));
        js_set(value, "message", js_text(event->text));
        return value;
    case GATHER_EVENT_CHAT:
        js_set(value, "text", js_text(event->text));
        break;
    case GATHER_EVENT_TOOL_HIDDEN:
        js_set(value, "slot", values_of_catalog_number(client, GATHER_TABLE_SLOTS, event->slot));
        break;
    case GATHER_EVENT_TRADE_CLOSED:
        js_set(value, "reason", js_text(event->reason));
        break;
    default:
        return thing_of(client, event);
    }
    js_set(value, "playerId", js_number(event->player_id));
    return value;
}

static void add(JsValue events, const char *name, JsValue value, uint32_t request_id) {
    JsValue entry = js_object();
    js_set(entry, "type", js_text(name));
    js_set(entry, "value", value);
    js_set(entry, "requestId", js_number(request_id));
    js_push(events, entry);
}

JsValue events_poll(GatherClient *client) {
    gather_poll(client);
    JsValue events = js_array();
    for (uint32_t i = 0; i < gather_event_count(client); i++) {
        const GatherEvent *event = gather_event(client, i);
        const Record *cause = client_event_cause(client, event);
        Message message;
        MessageText text;
        if (event->type < COUNT_OF(NAMES) && NAMES[event->type]) {
            add(events, NAMES[event->type], value_of(client, event), event->request_id);
        } else if (cause && message_read(cause, FROM_SERVER, &message, &text) == MESSAGE_READ_OK) {
            add(events, message_name(message.type), values_of_message(client, &message),
                event->request_id);
        }
    }
    return events;
}
