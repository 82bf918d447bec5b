#include "gatherbot/repl/requests.h"

#include "base/did_you_mean.h"
#include "base/text.h"
#include "gatherbot/repl/faces.h"
#include "gatherbot/repl/print.h"
#include "gatherbot/repl/values.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define WAIT_MAX_MS 86400000.0

// --- Most requests are a message: its name, and its fields. ---

// It writes each field as soon as it has read it, because a Message cannot hold all that a script
// may ask for, and message_write would refuse it. Here that is left to the server.
typedef struct {
    FieldVisitor visitor;
    const GatherClient *client;
    const cJSON *json; // the object that has the fields, or the value of one without a name
} Encoder;

// The server reads no further than a length or a count that is over its limit, so the rest is left
// out.
static void write_text(Stream *body, const Field *field, const char *text) {
    uint32_t length = (uint32_t)strlen(text);
    stream_varint(body, &length);
    stream_bytes(body, (char *)text, length <= field->max ? length : 0);
}

static void encode_text(Stream *body, const Field *field, const cJSON *json) {
    const char *preset = *(const char **)field->value;
    write_text(body, field, json || !preset ? values_text(json) : preset);
}

static void encode_json(Stream *body, const Field *field, const cJSON *json) {
    char *text = json ? cJSON_PrintUnformatted(json) : NULL;
    write_text(body, field, text ? text : "null");
    cJSON_free(text);
}

static void encode_list(const Encoder *encoder, const Field *list, const cJSON *json) {
    uint32_t count = (uint32_t)cJSON_GetArraySize(json);
    stream_varint(encoder->visitor.stream, &count);
    Encoder element = *encoder;
    uint32_t index = 0;
    const cJSON *elements = count <= list->max ? json : NULL;
    cJSON_ArrayForEach(element.json, elements) {
        field_visit_element(&element.visitor, list, index++);
    }
}

// In units of 1 / `scale`. What does not fit is 0.
static uint32_t scaled(const cJSON *json, double scale, uint32_t max) {
    double units = round(values_real(json) * scale);
    return units >= 0 && units <= max ? (uint32_t)units : 0;
}

static void set_field(const GatherClient *client, const Field *field, const cJSON *json) {
    void *value = field->value;
    double reals[3] = {values_real(json)};
    float xyzw[4];
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)value = values_bool(json, false);
        break;
    case FIELD_U8:
        *(uint8_t *)value = (uint8_t)MIN_OF(values_count(json, 0), UINT8_MAX);
        break;
    case FIELD_U16:
        *(uint16_t *)value = (uint16_t)MIN_OF(values_count(json, 0), UINT16_MAX);
        break;
    case FIELD_U64:
        *(uint64_t *)value = reals[0] >= 0 && reals[0] < 0x1p64 ? (uint64_t)reals[0] : 0;
        break;
    case FIELD_F32:
        *(float *)value = fabs(reals[0]) <= FLT_MAX ? (float)reals[0] : NAN;
        break;
    case FIELD_VARINT:
    case FIELD_QUANTITY:
        *(uint32_t *)value = values_count(json, 0);
        break;
    case FIELD_TENTHS:
        *(uint32_t *)value = scaled(json, 10, UINT32_MAX);
        break;
    case FIELD_MILLIMETRES:
        *(uint16_t *)value = (uint16_t)scaled(json, 1000, UINT16_MAX);
        break;
    case FIELD_CATALOG:
        *(uint32_t *)value = values_catalog_number(client, field->table, json);
        break;
    case FIELD_POSITION:
        values_reals(json, reals, 3);
        *(Position *)value = position_from_metres(reals);
        break;
    case FIELD_ROTATION:
        values_floats(json, xyzw, 4);
        *(Rotation *)value = rotation_from_floats(xyzw);
        break;
    case FIELD_YAW:
        *(uint16_t *)value = yaw_from_radians(reals[0]);
        break;
    case FIELD_TEXT:
    case FIELD_JSON:
    case FIELD_LIST:
    case FIELD_BYTES:
        break;
    }
}

static void encode_field(FieldVisitor *visitor, const Field *field) {
    const Encoder *encoder = (const Encoder *)visitor;
    const cJSON *json = field->name ? values_member(encoder->json, field->name) : encoder->json;
    if (json) {
        set_field(encoder->client, field, json);
    } else if (field->type == FIELD_QUANTITY) {
        *(uint32_t *)field->value = 1;
    } else if (field->type == FIELD_ROTATION && !rotation_is_valid(*(Rotation *)field->value)) {
        *(Rotation *)field->value = ROTATION_IDENTITY;
    }
    if (field->type == FIELD_TEXT) {
        encode_text(visitor->stream, field, json);
    } else if (field->type == FIELD_JSON) {
        encode_json(visitor->stream, field, json);
    } else if (field->type == FIELD_LIST) {
        encode_list(encoder, field, json);
    } else if (field->type == FIELD_ROTATION) {
        for (int i = 0; i < 4; i++) { // valid or not
            stream_u16(visitor->stream, (uint16_t *)&((Rotation *)field->value)->xyzw[i]);
        }
    } else if (field->type == FIELD_VARINT) {
        stream_varint(visitor->stream, field->value); // whatever its bounds
    } else {
        field_serialize(visitor, field);
    }
}

void requests_encode(const GatherClient *client, const cJSON *request, Message defaults,
                     Stream *body) {
    Encoder encoder = {{encode_field, body, .fills = true}, client, request};
    message_visit(&defaults, &encoder.visitor);
}

typedef struct {
    FieldVisitor visitor;
    const char *name;
    bool is_found;
} FieldSearch;

static void search_field(FieldVisitor *visitor, const Field *field) {
    FieldSearch *search = (FieldSearch *)visitor;
    search->is_found |= strcmp(field->name, search->name) == 0;
}

// The request still goes, since a program may pass on a message that has more than it needs.
static void warn_of_unknown_fields(const cJSON *request, Message message) {
    for (const cJSON *member = request->child; member; member = member->next) {
        FieldSearch search = {{search_field, .fills = true}, .name = member->string};
        message_visit(&message, &search.visitor);
        if (!search.is_found && strcmp(search.name, "type") != 0 &&
            strcmp(search.name, "requestId") != 0) {
            char shown[DID_YOU_MEAN_LENGTH_MAX];
            text_escape(shown, sizeof shown, search.name);
            fprintf(stderr, "gatherbot: %s has no field \"%s\", so that is ignored\n",
                    message_name(message.type), shown);
        }
    }
}

static void send_message(Script *script, const cJSON *request, const Message *defaults) {
    warn_of_unknown_fields(request, *defaults);
    uint8_t fields[RECORD_SIZE_MAX - RECORD_HEADER_SIZE_MAX];
    Stream body = stream_writer(fields, sizeof fields);
    uint32_t type = defaults->type;
    if (script->request_id != 0) {
        type |= MESSAGE_HAS_ID;
        stream_varint(&body, &script->request_id);
    }
    requests_encode(script->client, request, *defaults, &body);
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    record_write(&packet, &(Record){type, fields, body.at});
    client_send_records(script->client, true, bytes, packet.at);
}

// --- The others have defaults that depend on the player, or are no message. ---

static void set_appearance(Script *script, const cJSON *request) {
    const GatherPlayer *self = gather_self(script->client);
    Appearance now = {self->avatar, (uint16_t)lroundf(self->height_m * 1000), self->left_handed};
    send_message(script, request, &(Message){MESSAGE_SET_APPEARANCE, .set_appearance = {now}});
}

static void move_object(Script *script, const cJSON *request) {
    ObjectMovedMessage now = {.time_ms = gather_server_time_ms(script->client)};
    const GatherObject *object =
        gather_object(script->client, values_count(values_member(request, "objectId"), 0));
    if (object) {
        now.transform = (ObjectTransform){position_from_metres(object->position),
                                          rotation_from_floats(object->rotation)};
    }
    send_message(script, request, &(Message){MESSAGE_MOVE_OBJECT, .object_moved = now});
}

// `to` is a word or a number, and the wire has both as text.
static void send_game_message(Script *script, const cJSON *request) {
    const cJSON *to = values_member(request, "to");
    char *whom = to && !cJSON_IsString(to) ? cJSON_PrintUnformatted(to) : NULL;
    cJSON *fields = cJSON_Duplicate(request, true);
    if (whom) {
        cJSON_ReplaceItemInObjectCaseSensitive(fields, "to", cJSON_CreateString(whom));
    }
    Message defaults = {MESSAGE_GAME_MESSAGE,
                        .game_message = {.to = "server", .is_reliable = true}};
    send_message(script, fields, &defaults);
    cJSON_Delete(fields);
    cJSON_free(whom);
}

static void send_body(Script *script, const cJSON *request) {
    poses_send_body(script->client, &script->bodies, request);
}

static void send_hands(Script *script, const cJSON *request) {
    poses_send_hands(script->client, &script->hands, request);
}

static void move(Script *script, const cJSON *request) {
    const GatherPlayer *self = gather_self(script->client);
    double position[3];
    memcpy(position, self->position, sizeof position);
    values_reals(values_member(request, "position"), position, 3);
    double yaw =
        values_member(request, "yaw") ? values_real(values_member(request, "yaw")) : self->yaw;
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
    cJSON_ArrayForEach(id, values_member(request, "playerIds")) {
        if (count < GATHER_FOLLOWED_MAX) {
            ids[count++] = values_count(id, 0);
        }
    }
    gather_follow(script->client, ids, count);
}

static void set_budget(Script *script, const cJSON *request) {
    gather_set_budget(script->client, values_count(values_member(request, "kbitPerSecond"), 0));
}

static void get_cosmetics(Script *script, const cJSON *request) {
    (void)request;
    print_own_cosmetics(script->client);
}

static void get_game(Script *script, const cJSON *request) {
    (void)request;
    print_game(script->client);
}

static void get_item(Script *script, const cJSON *request) {
    const cJSON *id = values_member(request, "itemId");
    print_item(script->client, values_catalog_number(script->client, GATHER_TABLE_ITEMS, id));
}

static void get_kind(Script *script, const cJSON *request) {
    const cJSON *id = values_member(request, "kindId");
    print_kind(script->client, values_catalog_number(script->client, GATHER_TABLE_KINDS, id));
}

static void get_stats(Script *script, const cJSON *request) {
    (void)request;
    print_stats(script->client);
}

static void wait(Script *script, const cJSON *request) {
    double ms = fmin(fmax(values_real(values_member(request, "ms")), 0), WAIT_MAX_MS);
    script->resume_us = gather_now_us(script->client) + (uint64_t)(ms * US_PER_MS);
}

static const struct {
    const char *type;
    void (*run)(Script *script, const cJSON *request);
} SPECIALS[] = {
    {"move", move},
    {"setAppearance", set_appearance},
    {"moveObject", move_object},
    {"gameMessage", send_game_message},
    {"RequestBodyPose", send_body},
    {"RequestHandPose", send_hands},
    {"follow", follow},
    {"setBudget", set_budget},
    {"getCosmetics", get_cosmetics},
    {"getGame", get_game},
    {"getItem", get_item},
    {"getKind", get_kind},
    {"getStats", get_stats},
    {"wait", wait},
};

// --- These can fail at this end. ---

static bool speak(Script *script, const cJSON *request, Error *error) {
    return script->speech ? speech_speak(script->speech, request, error)
                          : error_set(error, "this player has no voice");
}

static bool set_face(Script *script, const cJSON *request, Error *error) {
    return faces_read(request, &script->face, error);
}

static bool get_face(Script *script, const cJSON *request, Error *error) {
    return faces_print(script->client, request, error);
}

static const struct {
    const char *type;
    bool (*run)(Script *script, const cJSON *request, Error *error);
} FALLIBLES[] = {{"speak", speak}, {"setFace", set_face}, {"getFace", get_face}};

static bool run(Script *script, const cJSON *request, Error *error) {
    const char *type = values_text(values_member(request, "type"));
    if (*type == '\0') {
        return error_set(error, "a request is an object with a \"type\"");
    }
    DidYouMean typo = {.typed = type};
    for (size_t i = 0; i < COUNT_OF(SPECIALS); i++) {
        if (strcmp(SPECIALS[i].type, type) == 0) {
            SPECIALS[i].run(script, request);
            return true;
        }
        did_you_mean_offer(&typo, SPECIALS[i].type);
    }
    for (size_t i = 0; i < COUNT_OF(FALLIBLES); i++) {
        if (strcmp(FALLIBLES[i].type, type) == 0) {
            return FALLIBLES[i].run(script, request, error);
        }
        did_you_mean_offer(&typo, FALLIBLES[i].type);
    }
    for (uint32_t known = 0; known < MESSAGE_TYPE_LIMIT; known++) {
        if (!message_is_request(known)) {
            continue;
        }
        if (strcmp(message_name(known), type) == 0) {
            Message message;
            memset(&message, 0, sizeof message);
            message.type = known;
            send_message(script, request, &message);
            return true;
        }
        did_you_mean_offer(&typo, message_name(known));
    }
    char shown[DID_YOU_MEAN_LENGTH_MAX];
    text_escape(shown, sizeof shown, type);
    if (typo.best) {
        return error_set(error, "\"%s\" is no request; did you mean %s?", shown, typo.best);
    }
    return error_set(error, "\"%s\" is no request", shown);
}

bool requests_run(Script *script, const char *line, Error *error) {
    if (line[strspn(line, " \t\r")] == '\0') {
        return true;
    }
    cJSON *request = values_parse(line, error);
    bool ran = request && values_read_request_id(request, &script->request_id, error) &&
               run(script, request, error);
    cJSON_Delete(request);
    return ran;
}
