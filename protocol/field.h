// The fields that messages are made of.
//
// Each message has one function that lists its fields in order, with their names and bounds. It
// hands them to a visitor, so that the one list serves to write a record, to read one, and to turn
// either into the JSON of `gatherbot repl`.
#pragma once

#include "gather/catalog.h"
#include "protocol/root.h"

typedef enum {
    FIELD_BOOL,
    FIELD_U8,
    FIELD_U16,
    FIELD_U64,
    FIELD_F32,
    FIELD_VARINT,
    FIELD_QUANTITY,
    FIELD_TENTHS,
    FIELD_MILLIMETRES,
    FIELD_CATALOG,
    FIELD_TEXT,
    FIELD_JSON,
    FIELD_BYTES,
    FIELD_POSITION,
    FIELD_ROTATION,
    FIELD_YAW,
    FIELD_LIST
} FieldType;

typedef struct FieldVisitor FieldVisitor;

// Lists the fields of one element of a list. An element that is a single value has no name: NULL.
typedef void FieldElement(FieldVisitor *visitor, void *element);

typedef struct {
    FieldType type;
    const char *name;
    void *value;       // as the function of its type takes it; for a list, the count
    uint32_t min;      // of a varint
    uint32_t max;      // of a varint, a text's length or a list's count; or the number of bytes
    GatherTable table; // that a catalog number is in
    // Of a list.
    void *elements;
    size_t element_size;
    FieldElement *element;
} Field;

// A visitor with state of its own starts with this struct.
struct FieldVisitor {
    void (*visit)(FieldVisitor *visitor, const Field *field);
    // The record's body, if the visitor reads or writes one.
    Stream *stream;
    // The visitor fills the message from something other than a record.
    bool fills;
};

// The visitor that reads or writes its `stream`, as docs/protocol.md lays each type out.
void field_serialize(FieldVisitor *visitor, const Field *field);

// Lists the fields of the element at `index`.
void field_visit_element(FieldVisitor *visitor, const Field *list, uint32_t index);

// Whether to go on to the fields that a later release added to a message. A record that is read has
// them if it has bytes left, and one that is written has them if `has_values`.
bool field_has_more(const FieldVisitor *visitor, bool has_values);

void field_bool(FieldVisitor *visitor, const char *name, bool *value);
void field_u8(FieldVisitor *visitor, const char *name, uint8_t *value);
void field_u16(FieldVisitor *visitor, const char *name, uint16_t *value);
void field_u64(FieldVisitor *visitor, const char *name, uint64_t *value);
void field_f32(FieldVisitor *visitor, const char *name, float *value);
void field_varint(FieldVisitor *visitor, const char *name, uint32_t *value);
void field_bounded(FieldVisitor *visitor, const char *name, uint32_t *value, uint32_t min,
                   uint32_t max);

// A varint that is 1 where JSON leaves it out.
void field_quantity(FieldVisitor *visitor, const char *name, uint32_t *value);

// A varint of tenths, and a u16 of millimetres. JSON has whole units and metres.
void field_tenths(FieldVisitor *visitor, const char *name, uint32_t *value);
void field_millimetres(FieldVisitor *visitor, const char *name, uint16_t *value);

// A varint that is a number in the catalog, or 0. JSON has the content's own id, or null.
void field_catalog(FieldVisitor *visitor, const char *name, uint32_t *value, GatherTable table);

// UTF-8, as for stream_text.
void field_text(FieldVisitor *visitor, const char *name, const char **value, uint32_t length_max);

// Any JSON value that protocol/json.h lets pass, as text. NULL is written as `null`.
void field_json(FieldVisitor *visitor, const char *name, const char **value, uint32_t length_max);

// JSON does not show these.
void field_bytes(FieldVisitor *visitor, const char *name, uint8_t *bytes, uint32_t size);

void field_position(FieldVisitor *visitor, const char *name, Position *value);

// It is the identity where JSON leaves it out.
void field_rotation(FieldVisitor *visitor, const char *name, Rotation *value);

// Two fields: `position` and `yaw`.
void field_root(FieldVisitor *visitor, Root *value);

// A varint count, then that many of `elements`, an array with room for `count_max`.
void field_list(FieldVisitor *visitor, const char *name, uint32_t *count, uint32_t count_max,
                void *elements, size_t element_size, FieldElement *element);
