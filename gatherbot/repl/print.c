#include "gatherbot/repl/print.h"

#include "base/common.h"
#include "gatherbot/repl/parts.h"
#include "platform/json_output.h"

#include <stdio.h>
#include <string.h>

// The fields of a message, in the order they are printed.
enum {
    PLAYER_ID = 1 << 0,
    RESOURCE_ID = 1 << 1,
    ITEM = 1 << 2,
    QUANTITY = 1 << 3,
    SLOT = 1 << 4,
    SKILL = 1 << 5,
    LEVEL = 1 << 6,
    XP = 1 << 7,
    PLACE = 1 << 8,
    REQUEST = 1 << 9,
    REASON = 1 << 10,
    MESSAGE = 1 << 11,
    TEXT = 1 << 12
};

typedef struct {
    const char *type;
    unsigned fields;
    // Adds the fields that only this message has.
    void (*add_more)(cJSON *json, const GatherClient *client, const GatherEvent *event);
} Layout;

static const Layout LAYOUTS[] = {
    [GATHER_EVENT_JOINED] = {"welcome", PLAYER_ID, parts_add_welcome},
    [GATHER_EVENT_SYNCED] = {"synced", 0, NULL},
    [GATHER_EVENT_DISCONNECTED] = {"disconnected", REASON | MESSAGE, NULL},
    [GATHER_EVENT_SETTINGS] = {"serverSettings", 0, parts_add_settings},
    [GATHER_EVENT_NOTICE] = {"notice", TEXT, parts_add_topic},
    [GATHER_EVENT_PLACED] = {"placed", PLACE, parts_add_placement},
    [GATHER_EVENT_REFUSED] = {"requestRefused", REQUEST | REASON | MESSAGE, NULL},

    [GATHER_EVENT_PLAYER_ENTERED] = {"playerEntered", PLAYER_ID, parts_add_player},
    [GATHER_EVENT_PLAYER_LEFT] = {"playerLeft", PLAYER_ID, NULL},
    [GATHER_EVENT_PLAYER_MOVED] = {"playerMoved", PLAYER_ID | PLACE, NULL},
    [GATHER_EVENT_PLAYER_TELEPORTED] = {"playerMoved", PLAYER_ID | PLACE, NULL},
    [GATHER_EVENT_PLAYER_UPDATED] = {"playerUpdated", PLAYER_ID, parts_add_player},
    [GATHER_EVENT_EQUIPMENT] = {"equipmentUpdated", PLAYER_ID, parts_add_equipment},
    [GATHER_EVENT_COSMETICS] = {"cosmeticsUpdated", PLAYER_ID, parts_add_cosmetics},
    [GATHER_EVENT_TOOL_SHOWN] = {"gatheringToolShow", PLAYER_ID | RESOURCE_ID | ITEM | SLOT, NULL},
    [GATHER_EVENT_TOOL_HIDDEN] = {"gatheringToolHide", PLAYER_ID | SLOT, NULL},
    [GATHER_EVENT_CHAT] = {"chat", PLAYER_ID | TEXT, NULL},
    [GATHER_EVENT_LEVEL_GAINED] = {"levelGained", PLAYER_ID | SKILL | LEVEL, NULL},

    [GATHER_EVENT_BODY_LOST] = {"NotifyBodyPose", PLAYER_ID, parts_add_body},
    [GATHER_EVENT_BODY_POSE] = {"NotifyBodyPose", PLAYER_ID, parts_add_body},
    [GATHER_EVENT_HAND_POSE] = {"NotifyHandPose", PLAYER_ID, parts_add_hands},

    [GATHER_EVENT_RESOURCE_ENTERED] = {"resourceEntered", RESOURCE_ID, parts_add_resource},
    [GATHER_EVENT_RESOURCE_LEFT] = {"resourceLeft", RESOURCE_ID, NULL},
    [GATHER_EVENT_RESOURCE_MOVED] = {"resourceMoved", RESOURCE_ID, parts_add_resource},
    [GATHER_EVENT_RESOURCE_DEPLETED] = {"resourceDepleted", RESOURCE_ID, NULL},
    [GATHER_EVENT_RESOURCE_RESPAWNED] = {"resourceRespawned", RESOURCE_ID, NULL},
    [GATHER_EVENT_GROUND_ITEM_ENTERED] = {"groundItemEntered", 0, parts_add_ground_item},
    [GATHER_EVENT_GROUND_ITEM_LEFT] = {"groundItemLeft", 0, parts_add_ground_item},
    [GATHER_EVENT_FIXTURE_ENTERED] = {"fixtureEntered", 0, parts_add_fixture},
    [GATHER_EVENT_FIXTURE_LEFT] = {"fixtureLeft", 0, parts_add_fixture},

    [GATHER_EVENT_BAG] = {"bagUpdated", ITEM | QUANTITY, parts_add_bag_index},
    [GATHER_EVENT_BANK] = {"bankUpdated", ITEM | QUANTITY, NULL},
    [GATHER_EVENT_SKILL] = {"skillUpdated", SKILL | LEVEL | XP, NULL},
    [GATHER_EVENT_COSMETIC_OWNED] = {"cosmeticOwned", 0, parts_add_ownership},
    [GATHER_EVENT_GATHERING_STARTED] = {"gatheringStarted", RESOURCE_ID, NULL},
    [GATHER_EVENT_GATHERING_STOPPED] = {"gatheringStopped", REASON, NULL},
    [GATHER_EVENT_ITEM_GAINED] = {"itemGained", ITEM | QUANTITY, NULL},
    [GATHER_EVENT_XP_GAINED] = {"xpGained", SKILL | XP, NULL},
    [GATHER_EVENT_SWING_LANDED] = {"swingLanded", RESOURCE_ID, NULL},
};

static cJSON *start(const char *type) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "type", type);
    return json;
}

static void add_fields(cJSON *json, unsigned fields, const GatherClient *client,
                       const GatherEvent *event) {
    if (fields & PLAYER_ID) {
        cJSON_AddNumberToObject(json, "playerId", event->player_id);
    }
    if (fields & RESOURCE_ID) {
        cJSON_AddNumberToObject(json, "resourceId", event->resource_id);
    }
    if (fields & ITEM) {
        parts_add_id(json, "itemId", client, GATHER_TABLE_ITEMS, event->item);
    }
    if (fields & QUANTITY) {
        cJSON_AddNumberToObject(json, "quantity", event->quantity);
    }
    if (fields & SLOT) {
        parts_add_id(json, "slot", client, GATHER_TABLE_SLOTS, event->slot);
    }
    if (fields & SKILL) {
        parts_add_id(json, "skill", client, GATHER_TABLE_SKILLS, event->skill);
    }
    if (fields & LEVEL) {
        cJSON_AddNumberToObject(json, "level", event->level);
    }
    if (fields & XP) {
        cJSON_AddNumberToObject(json, "xp", event->xp);
    }
    if (fields & PLACE) {
        parts_add_place(json, event->position, event->yaw);
    }
    if (fields & REQUEST) {
        cJSON_AddStringToObject(json, "request", event->request);
    }
    if (fields & REASON) {
        cJSON_AddStringToObject(json, "reason", event->reason);
    }
    if (fields & (MESSAGE | TEXT)) {
        cJSON_AddStringToObject(json, fields & TEXT ? "text" : "message", event->text);
    }
}

static void print_as(const Layout *layout, const GatherClient *client, const GatherEvent *event) {
    cJSON *json = start(layout->type);
    add_fields(json, layout->fields, client, event);
    if (layout->add_more) {
        layout->add_more(json, client, event);
    }
    json_output(json);
}

void print_event(const GatherClient *client, const GatherEvent *event) {
    if (event->type >= COUNT_OF(LAYOUTS) || !LAYOUTS[event->type].type) {
        return;
    }
    print_as(&LAYOUTS[event->type], client, event);
    // A script that follows positions by playerMoved learns of its own teleports and corrections.
    if (event->type == GATHER_EVENT_PLACED && strcmp(event->reason, "join") != 0) {
        GatherEvent moved = *event;
        moved.player_id = gather_session(client)->player_id;
        print_as(&LAYOUTS[GATHER_EVENT_PLAYER_MOVED], client, &moved);
    }
}

void print_stats(const GatherClient *client) {
    GatherStats stats = {.size = sizeof stats};
    gather_stats(client, &stats);
    cJSON *json = start("stats");
    cJSON_AddNumberToObject(json, "timeMs", gather_server_time_ms(client));
    cJSON_AddBoolToObject(json, "onLane", stats.on_lane);
    parts_add_float(json, "roundTripMs", stats.round_trip_ms);
    cJSON_AddNumberToObject(json, "bytesReceived", (double)stats.bytes_received);
    cJSON_AddNumberToObject(json, "datagramsLost", (double)stats.datagrams_lost);
    cJSON_AddNumberToObject(json, "posesReceived", (double)stats.poses_received);
    json_output(json);
}

void print_input_error(uint64_t line_number, const char *message) {
    cJSON *json = start("inputError");
    cJSON_AddNumberToObject(json, "line", (double)line_number);
    cJSON_AddStringToObject(json, "message", message);
    json_output(json);
}
