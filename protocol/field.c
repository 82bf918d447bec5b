#include "protocol/field.h"

#include "protocol/json.h"
#include "protocol/limits.h"

#include <assert.h>

static void serialize_varint(Stream *stream, const Field *field) {
    uint32_t *value = field->value;
    stream_varint(stream, value);
    stream_require(stream, *value >= field->min && *value <= field->max);
}

static void serialize_json(Stream *stream, const Field *field) {
    const char **text = field->value;
    *text = *text ? *text : "null";
    stream_text(stream, text, field->max);
    JsonVerdict verdict = stream->failed ? JSON_INVALID : json_check(*text);
    stream_require(stream, verdict == JSON_VALID);
    if (verdict == JSON_TOO_DEEP) {
        stream->passed_max = JSON_DEPTH_MAX;
    }
}

static void serialize_list(FieldVisitor *visitor, const Field *list) {
    uint32_t *count = list->value;
    stream_count(visitor->stream, count, list->max);
    for (uint32_t i = 0; i < *count; i++) {
        field_visit_element(visitor, list, i);
    }
}

void field_serialize(FieldVisitor *visitor, const Field *field) {
    Stream *stream = visitor->stream;
    switch (field->type) {
    case FIELD_BOOL:
        stream_bool(stream, field->value);
        break;
    case FIELD_U8:
        stream_u8(stream, field->value);
        break;
    case FIELD_U16:
    case FIELD_MILLIMETRES:
    case FIELD_YAW:
        stream_u16(stream, field->value);
        break;
    case FIELD_U64:
        stream_u64(stream, field->value);
        break;
    case FIELD_F32:
        stream_f32(stream, field->value);
        break;
    case FIELD_VARINT:
        serialize_varint(stream, field);
        break;
    case FIELD_QUANTITY:
    case FIELD_TENTHS:
    case FIELD_CATALOG:
        stream_varint(stream, field->value);
        break;
    case FIELD_TEXT:
        stream_text(stream, field->value, field->max);
        break;
    case FIELD_JSON:
        serialize_json(stream, field);
        break;
    case FIELD_BYTES:
        stream_bytes(stream, field->value, field->max);
        break;
    case FIELD_POSITION:
        position_serialize(stream, field->value);
        break;
    case FIELD_ROTATION:
        rotation_serialize(stream, field->value);
        break;
    case FIELD_LIST:
        serialize_list(visitor, field);
        break;
    }
}

void field_visit_element(FieldVisitor *visitor, const Field *list, uint32_t index) {
    assert(list->type == FIELD_LIST && index < list->max);
    list->element(visitor, (char *)list->elements + index * list->element_size);
}

bool field_has_more(const FieldVisitor *visitor, bool has_values) {
    const Stream *stream = visitor->stream;
    if (stream && stream_is_reading(stream)) {
        return stream->at < stream->size;
    }
    return has_values || visitor->fills;
}

void field_bool(FieldVisitor *visitor, const char *name, bool *value) {
    visitor->visit(visitor, &(Field){FIELD_BOOL, name, .value = value});
}

void field_u8(FieldVisitor *visitor, const char *name, uint8_t *value) {
    visitor->visit(visitor, &(Field){FIELD_U8, name, .value = value});
}

void field_u16(FieldVisitor *visitor, const char *name, uint16_t *value) {
    visitor->visit(visitor, &(Field){FIELD_U16, name, .value = value});
}

void field_u64(FieldVisitor *visitor, const char *name, uint64_t *value) {
    visitor->visit(visitor, &(Field){FIELD_U64, name, .value = value});
}

void field_f32(FieldVisitor *visitor, const char *name, float *value) {
    visitor->visit(visitor, &(Field){FIELD_F32, name, .value = value});
}

void field_varint(FieldVisitor *visitor, const char *name, uint32_t *value) {
    visitor->visit(visitor, &(Field){FIELD_VARINT, name, .value = value, .max = UINT32_MAX});
}

void field_bounded(FieldVisitor *visitor, const char *name, uint32_t *value, uint32_t min,
                   uint32_t max) {
    visitor->visit(visitor, &(Field){FIELD_VARINT, name, .value = value, .min = min, .max = max});
}

void field_quantity(FieldVisitor *visitor, const char *name, uint32_t *value) {
    visitor->visit(visitor, &(Field){FIELD_QUANTITY, name, .value = value});
}

void field_tenths(FieldVisitor *visitor, const char *name, uint32_t *value) {
    visitor->visit(visitor, &(Field){FIELD_TENTHS, name, .value = value});
}

void field_millimetres(FieldVisitor *visitor, const char *name, uint16_t *value) {
    visitor->visit(visitor, &(Field){FIELD_MILLIMETRES, name, .value = value});
}

void field_catalog(FieldVisitor *visitor, const char *name, uint32_t *value, GatherTable table) {
    visitor->visit(visitor, &(Field){FIELD_CATALOG, name, .value = value, .table = table});
}

void field_text(FieldVisitor *visitor, const char *name, const char **value, uint32_t length_max) {
    visitor->visit(visitor, &(Field){FIELD_TEXT, name, .value = value, .max = length_max});
}

void field_json(FieldVisitor *visitor, const char *name, const char **value, uint32_t length_max) {
    visitor->visit(visitor, &(Field){FIELD_JSON, name, .value = value, .max = length_max});
}

void field_bytes(FieldVisitor *visitor, const char *name, uint8_t *bytes, uint32_t size) {
    visitor->visit(visitor, &(Field){FIELD_BYTES, name, .value = bytes, .max = size});
}

void field_position(FieldVisitor *visitor, const char *name, Position *value) {
    visitor->visit(visitor, &(Field){FIELD_POSITION, name, .value = value});
}

void field_rotation(FieldVisitor *visitor, const char *name, Rotation *value) {
    visitor->visit(visitor, &(Field){FIELD_ROTATION, name, .value = value});
}

void field_root(FieldVisitor *visitor, Root *value) {
    field_position(visitor, "position", &value->position);
    visitor->visit(visitor, &(Field){FIELD_YAW, "yaw", .value = &value->yaw});
}

void field_list(FieldVisitor *visitor, const char *name, uint32_t *count, uint32_t count_max,
                void *elements, size_t element_size, FieldElement *element) {
    visitor->visit(visitor, &(Field){FIELD_LIST, name, .value = count, .max = count_max,
                                     .elements = elements, .element_size = element_size,
                                     .element = element});
}
