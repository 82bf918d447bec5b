#include "gatherbot/repl/requests.h"

#include "base/nearest.h"
#include "base/text.h"
#include "gatherbot/repl/fields.h"
#include "gatherbot/repl/poses.h"
#include "gatherbot/repl/print.h"

#include <math.h>
#include <string.h>

#define WAIT_MAX_MS 86400000.0

static uint32_t item_of(const Script *script, const cJSON *request) {
    return fields_entry(script->client, GATHER_TABLE_ITEMS, fields_get(request, "itemId"));
}

static uint32_t quantity_of(const cJSON *request) {
    return fields_count(fields_get(request, "quantity"), 1);
}

static uint32_t cosmetic_of(const Script *script, const cJSON *request) {
    return fields_entry(script->client, GATHER_TABLE_COSMETICS, fields_get(request, "cosmeticId"));
}

static uint32_t id_of(const cJSON *request, const char *name) {
    return fields_count(fields_get(request, name), 0);
}

static const char *first_text(const Message *message) {
    switch (message->type) {
    case MESSAGE_CHAT:
        return message->chat.text;
    case MESSAGE_DETACH_ALL_COSMETICS:
        return message->detach_all_cosmetics.slot;
    case MESSAGE_SET_APPEARANCE:
        return message->set_appearance.appearance.avatar;
    default:
        return "";
    }
}

// The codec writes nothing that is too long or not UTF-8. Only a request's first field can be, and
// the server reads no further than the fault, so the start of that field is sent alone.
static void send(Script *script, const Message *message) {
    if (client_send_message(script->client, message) != GATHER_ERROR_INVALID) {
        return;
    }
    const char *text = first_text(message);
    uint32_t count = message->type == MESSAGE_SET_COSMETICS ? message->set_cosmetics.cosmetics.count
                                                            : (uint32_t)strlen(text);
    uint8_t field[2 * CHAT_LENGTH_MAX];
    Stream body = stream_writer(field, sizeof field);
    stream_varint(&body, &count);
    stream_bytes(&body, (char *)text, strnlen(text, CHAT_LENGTH_MAX));

    uint8_t bytes[RECORD_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    record_write(&packet, &(Record){message->type, field, body.at});
    client_send_records(script->client, true, bytes, packet.at);
}

static void fill_cosmetics(const Script *script, const cJSON *request, CosmeticList *list) {
    const cJSON *id;
    cJSON_ArrayForEach(id, fields_get(request, "cosmeticIds")) {
        if (list->count < COSMETICS_WORN_MAX) {
            list->cosmetics[list->count] = fields_entry(script->client, GATHER_TABLE_COSMETICS, id);
        }
        list->count++;
    }
}

static void fill_appearance(const Script *script, const cJSON *request, Appearance *appearance) {
    const GatherPlayer *self = gather_self(script->client);
    const cJSON *avatar = fields_get(request, "avatar");
    const cJSON *height = fields_get(request, "height");
    double height_mm = round((height ? fields_real(height) : self->height_m) * 1000);
    *appearance = (Appearance){
        .avatar = avatar ? fields_text(avatar) : self->avatar,
        .height_mm = (uint16_t)(height_mm >= 0 && height_mm <= UINT16_MAX ? height_mm : 0),
        .left_handed = fields_bool(fields_get(request, "leftHanded"), self->left_handed)};
}

static void fill(const Script *script, const cJSON *request, Message *message) {
    switch (message->type) {
    case MESSAGE_RESOURCE_GATHER:
        message->resource_gather.resource_id = id_of(request, "resourceId");
        break;
    case MESSAGE_EQUIP_ITEM:
        message->equip_item.item = item_of(script, request);
        break;
    case MESSAGE_UNEQUIP_ITEM:
        message->unequip_item.slot =
            fields_entry(script->client, GATHER_TABLE_SLOTS, fields_get(request, "slot"));
        break;
    case MESSAGE_DROP_ITEM:
        message->drop_item = (DropItemMessage){item_of(script, request), quantity_of(request)};
        break;
    case MESSAGE_PICK_UP_ITEM:
        message->pick_up_item.ground_item_id = id_of(request, "groundItemId");
        break;
    case MESSAGE_BANK_DEPOSIT:
        message->bank_deposit =
            (BankDepositMessage){item_of(script, request), quantity_of(request)};
        break;
    case MESSAGE_BANK_WITHDRAW:
        message->bank_withdraw =
            (BankWithdrawMessage){item_of(script, request), quantity_of(request)};
        break;
    case MESSAGE_USE_DOOR:
        message->use_door.fixture_id = id_of(request, "fixtureId");
        break;
    case MESSAGE_CHAT:
        message->chat.text = fields_text(fields_get(request, "text"));
        break;
    case MESSAGE_EQUIP_COSMETIC:
        message->equip_cosmetic.cosmetic = cosmetic_of(script, request);
        break;
    case MESSAGE_TOGGLE_COSMETIC:
        message->toggle_cosmetic.cosmetic = cosmetic_of(script, request);
        break;
    case MESSAGE_DETACH_COSMETIC:
        message->detach_cosmetic.cosmetic = cosmetic_of(script, request);
        break;
    case MESSAGE_DETACH_ALL_COSMETICS:
        message->detach_all_cosmetics.slot = fields_text(fields_get(request, "slot"));
        break;
    case MESSAGE_SET_COSMETICS:
        fill_cosmetics(script, request, &message->set_cosmetics.cosmetics);
        break;
    case MESSAGE_SET_APPEARANCE:
        fill_appearance(script, request, &message->set_appearance.appearance);
        break;
    default:
        break;
    }
}

static void move(Script *script, const cJSON *request) {
    const GatherPlayer *self = gather_self(script->client);
    double position[3];
    memcpy(position, self->position, sizeof position);
    fields_reals(fields_get(request, "position"), position, 3);
    double yaw = fields_get(request, "yaw") ? fields_real(fields_get(request, "yaw")) : self->yaw;
    if (!isfinite(yaw)) {
        // Every yaw on the wire is valid, so the position has to carry the fault.
        position[0] = NAN;
    }
    client_send_move(script->client, (Root){position_from_metres(position), yaw_from_radians(yaw)});
}

static void follow(Script *script, const cJSON *request) {
    uint32_t ids[GATHER_FOLLOWED_MAX];
    uint32_t count = 0;
    const cJSON *id;
    cJSON_ArrayForEach(id, fields_get(request, "playerIds")) {
        if (count < GATHER_FOLLOWED_MAX) {
            ids[count++] = fields_count(id, 0);
        }
    }
    gather_follow(script->client, ids, count);
}

static void set_budget(Script *script, const cJSON *request) {
    gather_set_budget(script->client, id_of(request, "kbitPerSecond"));
}

static void get_cosmetics(Script *script, const cJSON *request) {
    (void)request;
    const GatherPlayer *self = gather_self(script->client);
    print_event(
        script->client,
        &(GatherEvent){.type = GATHER_EVENT_COSMETICS, .player_id = self->id, .player = self});
}

static void get_stats(Script *script, const cJSON *request) {
    (void)request;
    print_stats(script->client);
}

static void wait(Script *script, const cJSON *request) {
    double ms = fmin(fmax(fields_real(fields_get(request, "ms")), 0), WAIT_MAX_MS);
    script->resume_us = gather_now_us(script->client) + (uint64_t)(ms * US_PER_MS);
}

// The requests that are not simply one of the game's messages.
static const struct {
    const char *type;
    void (*run)(Script *script, const cJSON *request);
} SPECIALS[] = {
    {"move", move},
    {"RequestBodyPose", poses_send_body},
    {"RequestHandPose", poses_send_hands},
    {"follow", follow},
    {"setBudget", set_budget},
    {"getCosmetics", get_cosmetics},
    {"getStats", get_stats},
    {"wait", wait},
};

static bool run(Script *script, const cJSON *request, Error *error) {
    const char *type = fields_text(fields_get(request, "type"));
    if (*type == '\0') {
        return error_set(error, "a request is an object with a \"type\"");
    }
    Nearest nearest = {.typed = type};
    for (size_t i = 0; i < COUNT_OF(SPECIALS); i++) {
        if (strcmp(SPECIALS[i].type, type) == 0) {
            SPECIALS[i].run(script, request);
            return true;
        }
        nearest_offer(&nearest, SPECIALS[i].type);
    }
    for (MessageType known = MESSAGE_RESOURCE_GATHER; message_name(known); known++) {
        if (strcmp(message_name(known), type) == 0) {
            Message message;
            memset(&message, 0, sizeof message);
            message.type = known;
            fill(script, request, &message);
            send(script, &message);
            return true;
        }
        nearest_offer(&nearest, message_name(known));
    }
    char shown[NEAREST_LENGTH_MAX];
    text_escape(shown, sizeof shown, type);
    if (nearest.best) {
        return error_set(error, "\"%s\" is no request; did you mean %s?", shown, nearest.best);
    }
    return error_set(error, "\"%s\" is no request", shown);
}

bool requests_run(Script *script, const char *line, Error *error) {
    if (line[strspn(line, " \t\r")] == '\0') {
        return true;
    }
    cJSON *request = fields_parse(line, error);
    bool ran = request && run(script, request, error);
    cJSON_Delete(request);
    return ran;
}
