#include "javascript/wasm/values.h"

#include <math.h>

JsValue values_of_catalog_number(const GatherClient *client, GatherTable table, uint32_t number) {
    return number == 0 ? JS_NULL : js_text(gather_catalog_id(client, table, number));
}

// To six decimals, so that a height of 1.6 reads as that.
static JsValue of_float(float value) {
    return js_number(round(value * 1e6) / 1e6 + 0.0);
}

static JsValue of_floats(const float *values, int count) {
    JsValue array = js_array();
    for (int i = 0; i < count; i++) {
        js_push(array, of_float(values[i]));
    }
    return array;
}

static JsValue of_position(const double metres[3]) {
    JsValue array = js_array();
    for (int axis = 0; axis < 3; axis++) {
        js_push(array, js_number(metres[axis]));
    }
    return array;
}

// --- Structs. ---

static JsValue of_member(const GatherClient *client, const Member *member, const void *value) {
    switch (member->type) {
    case MEMBER_BOOL:
        return js_bool(*(const bool *)value);
    case MEMBER_U32:
        return js_number(*(const uint32_t *)value);
    case MEMBER_FLOAT:
        return of_float(*(const float *)value);
    case MEMBER_DOUBLE:
        return js_number(*(const double *)value);
    case MEMBER_TEXT:
        return js_text(*(const char *const *)value);
    case MEMBER_JSON:
        return js_parse(*(const char *const *)value);
    case MEMBER_KEY:
        return js_hex(value, GATHER_KEY_SIZE);
    case MEMBER_CATALOG:
        return values_of_catalog_number(client, member->table, *(const uint32_t *)value);
    case MEMBER_POSITION:
        return of_position(value);
    case MEMBER_OFFSET:
        return of_floats(value, 3);
    case MEMBER_ROTATION:
        return of_floats(value, 4);
    case MEMBER_STRUCT:
        return values_of_struct(client, (ShapeId)(member->shape - SHAPES), value);
    }
    return JS_NULL;
}

static JsValue of_member_list(const GatherClient *client, const Member *list, const char *owner) {
    const void *at = owner + list->offset;
    const char *elements = list->is_pointer ? *(const char *const *)at : at;
    const uint32_t *count = (const void *)(owner + list->count_offset);
    JsValue array = js_array();
    for (uint32_t i = 0; i < *count; i++) {
        js_push(array, of_member(client, list, elements + i * list->stride));
    }
    return array;
}

JsValue values_of_struct(const GatherClient *client, ShapeId shape, const void *data) {
    if (!data) {
        return JS_NULL;
    }
    JsValue object = js_object();
    for (const Member *member = SHAPES[shape].members; member->name; member++) {
        js_set(object, member->name,
               member->stride ? of_member_list(client, member, data)
                              : of_member(client, member, (const char *)data + member->offset));
    }
    return object;
}

// --- Messages. ---

typedef struct {
    FieldVisitor visitor;
    const GatherClient *client;
    JsValue result; // an object for the fields, unless one without a name has taken its place
} Builder;

static void build_field(FieldVisitor *visitor, const Field *field);

static JsValue of_field_list(const GatherClient *client, const Field *list) {
    JsValue array = js_array();
    for (uint32_t i = 0; i < *(const uint32_t *)list->value; i++) {
        Builder element = {{.visit = build_field}, client, js_object()};
        field_visit_element(&element.visitor, list, i);
        js_push(array, element.result);
    }
    return array;
}

static JsValue of_field(const GatherClient *client, const Field *field) {
    const void *value = field->value;
    double metres[3];
    float xyzw[4];
    switch (field->type) {
    case FIELD_BOOL:
        return js_bool(*(const bool *)value);
    case FIELD_U8:
        return js_number(*(const uint8_t *)value);
    case FIELD_U16:
        return js_number(*(const uint16_t *)value);
    case FIELD_U64:
        return js_number((double)*(const uint64_t *)value);
    case FIELD_F32:
        return of_float(*(const float *)value);
    case FIELD_VARINT:
    case FIELD_QUANTITY:
        return js_number(*(const uint32_t *)value);
    case FIELD_TENTHS:
        return js_number(*(const uint32_t *)value / 10.0);
    case FIELD_MILLIMETRES:
        return js_number(*(const uint16_t *)value / 1000.0);
    case FIELD_CATALOG:
        return values_of_catalog_number(client, field->table, *(const uint32_t *)value);
    case FIELD_TEXT:
        return js_text(*(const char *const *)value);
    case FIELD_JSON:
        return js_parse(*(const char *const *)value);
    case FIELD_POSITION:
        position_to_metres(*(const Position *)value, metres);
        return of_position(metres);
    case FIELD_ROTATION:
        rotation_to_floats(*(const Rotation *)value, xyzw);
        return of_floats(xyzw, 4);
    case FIELD_YAW:
        return of_float((float)yaw_to_radians(*(const uint16_t *)value));
    case FIELD_LIST:
        return of_field_list(client, field);
    case FIELD_BYTES:
        break;
    }
    return JS_NULL;
}

static void build_field(FieldVisitor *visitor, const Field *field) {
    Builder *builder = (Builder *)visitor;
    JsValue value = of_field(builder->client, field);
    if (field->name) {
        js_set(builder->result, field->name, value);
    } else {
        builder->result = value;
    }
}

JsValue values_of_message(const GatherClient *client, Message *message) {
    Builder builder = {{.visit = build_field}, client, js_object()};
    message_visit(message, &builder.visitor);
    return builder.result;
}
