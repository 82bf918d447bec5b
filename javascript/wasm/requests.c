// Fills any request of the protocol from a JavaScript object, and sends it.
#include "base/text.h"
#include "javascript/wasm/exports.h"
#include "libgather/unstable.h"

#include <math.h>
#include <string.h>

enum {
    PROBLEM_SIZE = 128
};

typedef struct {
    FieldVisitor visitor;
    const GatherClient *client;
    JsValue source;   // the object that has the fields, or the value of one without a name
    const char *list; // the name of the list that `source` is an element of
    char *problem;    // empty until a field will not do
} Filler;

// Each of these gives NULL, or what the value should have been.

static const char *fill_whole(const Field *field, double number) {
    bool is_whole = number >= 0 && number <= UINT32_MAX && number == floor(number);
    *(uint32_t *)field->value = is_whole ? (uint32_t)number : 0;
    return is_whole ? NULL : "a whole number that is not negative";
}

static const char *fill_text(const Field *field, const char *text) {
    *(const char **)field->value = text;
    return !text ? "a string" : strlen(text) > field->max ? "shorter" : NULL;
}

static bool read_numbers(JsValue array, double *numbers, int32_t count) {
    bool is_valid = js_length(array) == count;
    for (int32_t i = 0; is_valid && i < count; i++) {
        numbers[i] = js_to_number(js_element(array, i));
        is_valid = isfinite(numbers[i]);
    }
    return is_valid;
}

static const char *fill_position(Position *position, JsValue value) {
    double metres[3] = {0};
    bool is_valid = !value || read_numbers(value, metres, 3);
    *position = position_from_metres(metres);
    return is_valid && position_is_valid(*position) ? NULL : "[x, y, z]";
}

static const char *fill_rotation(Rotation *rotation, JsValue value) {
    double xyzw[4] = {0, 0, 0, 1};
    bool is_valid = !value || read_numbers(value, xyzw, 4);
    *rotation = rotation_from_floats(
        (float[]){(float)xyzw[0], (float)xyzw[1], (float)xyzw[2], (float)xyzw[3]});
    return is_valid && rotation_is_valid(*rotation) ? NULL : "a unit quaternion";
}

static const char *fill_list(const Filler *filler, const Field *list, JsValue array) {
    int32_t count = js_length(array);
    if (count < 0 || (uint32_t)count > list->max) {
        return count < 0 ? "an array" : "shorter";
    }
    *(uint32_t *)list->value = (uint32_t)count;
    Filler element = *filler;
    element.list = list->name;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        element.source = js_element(array, i);
        field_visit_element(&element.visitor, list, i);
    }
    return NULL;
}

static const char *fill(const Filler *filler, const Field *field, JsValue value) {
    const char *id;
    double millimetres;
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)field->value = js_to_bool(value) == 1;
        return js_to_bool(value) < 0 ? "true or false" : NULL;
    case FIELD_VARINT:
        return fill_whole(field, js_to_number(value));
    case FIELD_QUANTITY:
        return fill_whole(field, value ? js_to_number(value) : 1);
    case FIELD_MILLIMETRES:
        millimetres = round(js_to_number(value) * 1000);
        if (!(millimetres > 0 && millimetres <= UINT16_MAX)) {
            return "a length in metres";
        }
        *(uint16_t *)field->value = (uint16_t)millimetres;
        return NULL;
    case FIELD_CATALOG:
        id = js_to_text(value);
        *(uint32_t *)field->value = id ? gather_catalog_find(filler->client, field->table, id) : 0;
        return *(uint32_t *)field->value == 0 ? "an id that the world's catalog has" : NULL;
    case FIELD_TEXT:
        return fill_text(field, js_to_text(value));
    case FIELD_JSON:
        return fill_text(field, js_to_json(value));
    case FIELD_POSITION:
        return fill_position(field->value, value);
    case FIELD_ROTATION:
        return fill_rotation(field->value, value);
    case FIELD_LIST:
        return fill_list(filler, field, value);
    default:
        return "of a type that a request can have";
    }
}

static void fill_field(FieldVisitor *visitor, const Field *field) {
    const Filler *filler = (const Filler *)visitor;
    JsValue value = field->name ? js_member(filler->source, field->name) : filler->source;
    const char *wanted = fill(filler, field, value);
    if (wanted && !*filler->problem) {
        text_format(filler->problem, PROBLEM_SIZE, "%s%s must be %s", field->name ? "" : "each of ",
                    field->name ? field->name : filler->list, wanted);
    }
}

// For a few requests the library does more than send them.
static GatherResult send(GatherClient *client, const Message *message) {
    const Appearance *appearance = &message->set_appearance.appearance;
    switch (message->type) {
    case MESSAGE_SET_APPEARANCE:
        return gather_set_appearance(client, appearance->avatar,
                                     (float)appearance->height_mm / 1000, appearance->left_handed);
    case MESSAGE_THROW_OBJECT:
        return gather_throw_object(client, message->object.object_id);
    case MESSAGE_RELEASE_OBJECT:
        return gather_release_object(client, message->object.object_id);
    case MESSAGE_OFFER_OBJECT:
        return gather_offer_object(client, message->object.object_id, message->object.player_id);
    default:
        return client_send_message(client, message);
    }
}

JsValue requests_send(GatherClient *client, const char *name, JsValue fields, uint32_t request_id) {
    uint32_t type = 0;
    while (!message_is_request(type) || strcmp(message_name(type), name) != 0) {
        if (++type == MESSAGE_TYPE_LIMIT) {
            return js_text("there is no such request");
        }
    }
    Message message;
    memset(&message, 0, sizeof message);
    message.type = type;
    char problem[PROBLEM_SIZE] = "";
    Filler filler = {{.visit = fill_field, .fills = true}, client, fields, .problem = problem};
    message_visit(&message, &filler.visitor);
    if (*problem) {
        return js_text(problem);
    }
    gather_set_request_id(client, request_id);
    return js_number(send(client, &message));
}
