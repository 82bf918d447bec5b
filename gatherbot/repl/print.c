#include "gatherbot/repl/print.h"

#include "gatherbot/repl/poses.h"
#include "gatherbot/repl/values.h"
#include "libgather/unstable.h"
#include "platform/lines.h"

#include <string.h>

static cJSON *start(const char *type) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "type", type);
    return json;
}

// --- Most lines are a message as it came: its name, and its fields. ---

typedef struct {
    FieldVisitor visitor;
    const GatherClient *client;
    cJSON *object; // takes the fields that have names
    cJSON *bare;   // the value of one that has none
} Printer;

static void print_field(FieldVisitor *visitor, const Field *field);

static cJSON *list_to_json(const GatherClient *client, const Field *list) {
    cJSON *array = cJSON_CreateArray();
    for (uint32_t i = 0; i < *(const uint32_t *)list->value; i++) {
        Printer element = {{.visit = print_field}, client, .object = cJSON_CreateObject()};
        field_visit_element(&element.visitor, list, i);
        cJSON_AddItemToArray(array, element.bare ? element.bare : element.object);
        if (element.bare) {
            cJSON_Delete(element.object);
        }
    }
    return array;
}

static cJSON *rotation_to_json(Rotation rotation) {
    float xyzw[4];
    rotation_to_floats(rotation, xyzw);
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < COUNT_OF(xyzw); i++) {
        cJSON_AddItemToArray(array, values_of_float(xyzw[i]));
    }
    return array;
}

static cJSON *field_to_json(const GatherClient *client, const Field *field) {
    const void *value = field->value;
    double metres[3];
    switch (field->type) {
    case FIELD_BOOL:
        return cJSON_CreateBool(*(const bool *)value);
    case FIELD_U8:
        return cJSON_CreateNumber(*(const uint8_t *)value);
    case FIELD_U16:
        return cJSON_CreateNumber(*(const uint16_t *)value);
    case FIELD_U64:
        return cJSON_CreateNumber((double)*(const uint64_t *)value);
    case FIELD_F32:
        return values_of_float(*(const float *)value);
    case FIELD_VARINT:
    case FIELD_QUANTITY:
        return cJSON_CreateNumber(*(const uint32_t *)value);
    case FIELD_TENTHS:
        return cJSON_CreateNumber(*(const uint32_t *)value / 10.0);
    case FIELD_MILLIMETRES:
        return cJSON_CreateNumber(*(const uint16_t *)value / 1000.0);
    case FIELD_CATALOG:
        return values_of_catalog_number(client, field->table, *(const uint32_t *)value);
    case FIELD_TEXT:
        return cJSON_CreateString(*(const char *const *)value);
    case FIELD_JSON:
        return cJSON_Parse(*(const char *const *)value);
    case FIELD_POSITION:
        position_to_metres(*(const Position *)value, metres);
        return cJSON_CreateDoubleArray(metres, 3);
    case FIELD_ROTATION:
        return rotation_to_json(*(const Rotation *)value);
    case FIELD_YAW:
        return values_of_float((float)yaw_to_radians(*(const uint16_t *)value));
    case FIELD_LIST:
        return list_to_json(client, field);
    case FIELD_BYTES:
        break;
    }
    return NULL;
}

static void print_field(FieldVisitor *visitor, const Field *field) {
    Printer *printer = (Printer *)visitor;
    cJSON *json = field_to_json(printer->client, field);
    if (!field->name) {
        printer->bare = json;
    } else if (json) {
        cJSON_AddItemToObject(printer->object, field->name, json);
    }
}

cJSON *print_to_json(const GatherClient *client, Message *message) {
    Printer printer = {
        {.visit = print_field}, client, .object = start(message_name(message->type))};
    message_visit(message, &printer.visitor);
    values_add_request_id(printer.object, message->request_id);
    return printer.object;
}

// --- The others say what the library knows besides, or come of no message. ---

static void add_id(cJSON *json, const char *name, const GatherClient *client, GatherTable table,
                   uint32_t number) {
    cJSON_AddItemToObject(json, name, values_of_catalog_number(client, table, number));
}

static void add_position(cJSON *json, const double position[3]) {
    cJSON_AddItemToObject(json, "position", cJSON_CreateDoubleArray(position, 3));
}

static void add_place(cJSON *json, const double position[3], float yaw) {
    add_position(json, position);
    cJSON_AddItemToObject(json, "yaw", values_of_float(yaw));
}

static void add_welcome(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    cJSON_AddStringToObject(json, "name", event->text);
    cJSON_AddStringToObject(json, "serverName", gather_session(client)->server_name);
    if (gather_session(client)->world[0]) {
        cJSON_AddStringToObject(json, "world", gather_session(client)->world);
    }
}

static void add_refusal(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    cJSON_AddStringToObject(json, "request", event->request);
    cJSON_AddStringToObject(json, "reason", event->reason);
    cJSON_AddStringToObject(json, "message", event->text);
}

static void add_disconnect(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    cJSON_AddStringToObject(json, "reason", event->reason);
    cJSON_AddStringToObject(json, "message", event->text);
}

static void add_notice(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    cJSON_AddStringToObject(json, "text", event->text);
    cJSON_AddStringToObject(json, "topic", event->reason);
}

static void add_chat(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    cJSON_AddStringToObject(json, "text", event->text);
}

static void add_move(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    add_place(json, event->position, event->yaw);
}

static void add_placement(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    add_place(json, event->position, event->yaw);
    cJSON_AddStringToObject(json, "cause", event->reason);
    add_id(json, "space", client, GATHER_TABLE_SPACES, event->space);
}

static void add_player(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    const GatherPlayer *player = event->player;
    cJSON_AddStringToObject(json, "name", player->name);
    add_place(json, player->position, player->yaw);
    cJSON_AddStringToObject(json, "avatar", player->avatar);
    cJSON_AddItemToObject(json, "height", values_of_float(player->height_m));
    cJSON_AddBoolToObject(json, "leftHanded", player->left_handed);
}

static void add_equipment(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    cJSON *equipment = cJSON_AddObjectToObject(json, "equipment");
    for (uint32_t i = 0; i < event->player->equipment_count; i++) {
        const GatherStack *stack = &event->player->equipment[i];
        add_id(equipment, gather_catalog_id(client, GATHER_TABLE_SLOTS, stack->slot), client,
               GATHER_TABLE_ITEMS, stack->item);
    }
}

static void add_tool(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    if (event->type == GATHER_EVENT_TOOL_SHOWN) {
        cJSON_AddNumberToObject(json, "resourceId", event->resource_id);
        add_id(json, "itemId", client, GATHER_TABLE_ITEMS, event->item);
    }
    add_id(json, "slot", client, GATHER_TABLE_SLOTS, event->slot);
}

static void add_resource(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    cJSON_AddNumberToObject(json, "resourceId", event->resource_id);
    if (event->type != GATHER_EVENT_RESOURCE_LEFT) {
        add_id(json, "kind", client, GATHER_TABLE_KINDS, event->resource->kind);
        add_position(json, event->resource->position);
        cJSON_AddBoolToObject(json, "depleted", event->resource->depleted);
    }
}

static void add_ground_item(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    const GatherGroundItem *item = event->ground_item;
    cJSON_AddNumberToObject(json, "groundItemId", item->id);
    add_id(json, "itemId", client, GATHER_TABLE_ITEMS, item->item);
    cJSON_AddNumberToObject(json, "quantity", item->quantity);
    add_position(json, item->position);
}

static void add_fixture(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    const GatherFixture *fixture = event->fixture;
    cJSON_AddNumberToObject(json, "fixtureId", fixture->id);
    cJSON_AddStringToObject(json, "kind", fixture->type);
    cJSON_AddStringToObject(json, "name", fixture->name);
    add_position(json, fixture->position);
    add_id(json, "leadsTo", client, GATHER_TABLE_SPACES, fixture->leads_to);
}

static void add_bag_cell(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    add_id(json, "itemId", client, GATHER_TABLE_ITEMS, event->item);
    cJSON_AddNumberToObject(json, "quantity", event->quantity);
    cJSON_AddNumberToObject(json, "index", event->slot);
}

typedef struct {
    const char *type;
    bool has_player_id;
    void (*add_fields)(cJSON *json, const GatherClient *client, const GatherEvent *event);
} Layout;

static const Layout LAYOUTS[] = {
    [GATHER_EVENT_JOINED] = {"welcome", true, add_welcome},
    [GATHER_EVENT_DISCONNECTED] = {"disconnected", false, add_disconnect},
    [GATHER_EVENT_REFUSED] = {"requestRefused", false, add_refusal},
    [GATHER_EVENT_NOTICE] = {"notice", false, add_notice},
    [GATHER_EVENT_PLACED] = {"placed", false, add_placement},
    [GATHER_EVENT_PLAYER_ENTERED] = {"playerEntered", true, add_player},
    [GATHER_EVENT_PLAYER_LEFT] = {"playerLeft", true, NULL},
    [GATHER_EVENT_PLAYER_MOVED] = {"playerMoved", true, add_move},
    [GATHER_EVENT_PLAYER_TELEPORTED] = {"playerMoved", true, add_move},
    [GATHER_EVENT_PLAYER_UPDATED] = {"playerUpdated", true, add_player},
    [GATHER_EVENT_EQUIPMENT] = {"equipmentUpdated", true, add_equipment},
    [GATHER_EVENT_TOOL_SHOWN] = {"gatheringToolShow", true, add_tool},
    [GATHER_EVENT_TOOL_HIDDEN] = {"gatheringToolHide", true, add_tool},
    [GATHER_EVENT_CHAT] = {"chat", true, add_chat},
    [GATHER_EVENT_BODY_LOST] = {"NotifyBodyPose", true, poses_add_body},
    [GATHER_EVENT_BODY_POSE] = {"NotifyBodyPose", true, poses_add_body},
    [GATHER_EVENT_HAND_POSE] = {"NotifyHandPose", true, poses_add_hands},
    [GATHER_EVENT_RESOURCE_ENTERED] = {"resourceEntered", false, add_resource},
    [GATHER_EVENT_RESOURCE_LEFT] = {"resourceLeft", false, add_resource},
    [GATHER_EVENT_RESOURCE_MOVED] = {"resourceMoved", false, add_resource},
    [GATHER_EVENT_GROUND_ITEM_ENTERED] = {"groundItemEntered", false, add_ground_item},
    [GATHER_EVENT_GROUND_ITEM_LEFT] = {"groundItemLeft", false, add_ground_item},
    [GATHER_EVENT_FIXTURE_ENTERED] = {"fixtureEntered", false, add_fixture},
    [GATHER_EVENT_FIXTURE_LEFT] = {"fixtureLeft", false, add_fixture},
    [GATHER_EVENT_BAG] = {"bagUpdated", false, add_bag_cell},
};

static void print_as(const Layout *layout, const GatherClient *client, const GatherEvent *event) {
    cJSON *json = start(layout->type);
    if (layout->has_player_id) {
        cJSON_AddNumberToObject(json, "playerId", event->player_id);
    }
    if (layout->add_fields) {
        layout->add_fields(json, client, event);
    }
    values_add_request_id(json, event->request_id);
    lines_print_json(json);
}

static void print_cause(const GatherClient *client, const GatherEvent *event) {
    const Record *record = client_event_cause(client, event);
    Message message;
    MessageText text;
    if (record && event->type != GATHER_EVENT_CATALOG &&
        message_read(record, FROM_SERVER, &message, &text) == MESSAGE_READ_OK) {
        lines_print_json(print_to_json(client, &message));
    }
}

void print_event(const GatherClient *client, const GatherEvent *event) {
    if (event->type >= COUNT_OF(LAYOUTS) || !LAYOUTS[event->type].type) {
        print_cause(client, event);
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

void print_own_cosmetics(const GatherClient *client) {
    const GatherPlayer *self = gather_self(client);
    Message message = {MESSAGE_COSMETICS_UPDATED, .cosmetics_updated.player_id = self->id};
    CosmeticList *list = &message.cosmetics_updated.cosmetics;
    for (; list->count < self->cosmetic_count; list->count++) {
        list->cosmetics[list->count] = self->cosmetics[list->count];
    }
    lines_print_json(print_to_json(client, &message));
}

void print_game(const GatherClient *client) {
    const GatherGame *game = gather_game(client);
    cJSON *json = start("game");
    if (game) {
        cJSON_AddNumberToObject(json, "bagSize", game->bag_size);
        cJSON_AddItemToObject(json, "levels",
                              cJSON_CreateDoubleArray(game->level_xp, (int)game->level_max));
        cJSON_AddItemToObject(
            json, "cosmeticSlots",
            cJSON_CreateStringArray(game->cosmetic_slots, (int)game->cosmetic_slot_count));
    }
    lines_print_json(json);
}

void print_item(const GatherClient *client, uint32_t number) {
    const GatherItem *item = gather_item(client, number);
    cJSON *json = start("item");
    add_id(json, "itemId", client, GATHER_TABLE_ITEMS, number);
    if (item) {
        cJSON_AddStringToObject(json, "name", item->name);
        cJSON_AddNumberToObject(json, "stackMax", item->stack_max);
        add_id(json, "slot", client, GATHER_TABLE_SLOTS, item->slot);
        cJSON_AddBoolToObject(json, "tradeable", item->tradeable);
        cJSON_AddBoolToObject(json, "gathered", item->gathered);
        cJSON_AddItemToObject(json, "fields", cJSON_Parse(item->fields));
    }
    lines_print_json(json);
}

void print_kind(const GatherClient *client, uint32_t number) {
    const GatherKind *kind = gather_kind(client, number);
    cJSON *json = start("kind");
    add_id(json, "kindId", client, GATHER_TABLE_KINDS, number);
    if (kind) {
        cJSON_AddStringToObject(json, "name", kind->name);
        add_id(json, "skill", client, GATHER_TABLE_SKILLS, kind->skill);
        cJSON_AddNumberToObject(json, "level", kind->level);
        cJSON_AddStringToObject(json, "tool", kind->tool);
        cJSON_AddItemToObject(json, "fields", cJSON_Parse(kind->fields));
    }
    lines_print_json(json);
}

void print_stats(const GatherClient *client) {
    GatherStats stats = {.size = sizeof stats};
    gather_stats(client, &stats);
    cJSON *json = start("stats");
    cJSON_AddNumberToObject(json, "timeMs", gather_server_time_ms(client));
    cJSON_AddBoolToObject(json, "onLane", stats.on_lane);
    cJSON_AddItemToObject(json, "roundTripMs", values_of_float(stats.round_trip_ms));
    cJSON_AddNumberToObject(json, "bytesReceived", (double)stats.bytes_received);
    cJSON_AddNumberToObject(json, "datagramsLost", (double)stats.datagrams_lost);
    cJSON_AddNumberToObject(json, "posesReceived", (double)stats.poses_received);
    lines_print_json(json);
}

void print_input_error(uint64_t line_number, const char *message) {
    cJSON *json = start("inputError");
    cJSON_AddNumberToObject(json, "line", (double)line_number);
    cJSON_AddStringToObject(json, "message", message);
    lines_print_json(json);
}
