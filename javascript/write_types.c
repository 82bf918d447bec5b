// Prints the TypeScript types of the protocol's messages and of libgather's structs, and the
// constants that the package needs, so that none of them can drift from the C.
#include "base/face_names.h"
#include "base/humanoid.h"
#include "gatherrig/fitting.h"
#include "javascript/wasm/shapes.h"
#include "protocol/message.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    FieldVisitor visitor;
    bool is_request;
    bool has_names; // it has opened an object's braces
    bool has_bare_value;
} Writer;

static void write_field(FieldVisitor *visitor, const Field *field);

static void finish(const Writer *writer) {
    printf("%s", writer->has_names ? " }" : writer->has_bare_value ? "" : "NoFields");
}

static void write_field_type(const Writer *writer, const Field *field) {
    static const char *const TYPES[FIELD_LIST] = {
        [FIELD_BOOL] = "boolean",     [FIELD_TEXT] = "string",         [FIELD_JSON] = "unknown",
        [FIELD_POSITION] = "Vector3", [FIELD_ROTATION] = "Quaternion", [FIELD_BYTES] = "null"};
    if (field->type == FIELD_LIST) {
        Writer element = {{.visit = write_field, .fills = true}, .is_request = writer->is_request};
        printf("readonly (");
        field_visit_element(&element.visitor, field, 0);
        finish(&element);
        printf(")[]");
    } else if (field->type == FIELD_CATALOG) {
        printf("string%s", writer->is_request ? "" : " | null");
    } else {
        printf("%s", TYPES[field->type] ? TYPES[field->type] : "number");
    }
}

static void write_field(FieldVisitor *visitor, const Field *field) {
    Writer *writer = (Writer *)visitor;
    bool has_default = field->type == FIELD_QUANTITY || field->type == FIELD_JSON ||
                       field->type == FIELD_POSITION || field->type == FIELD_ROTATION;
    if (field->type == FIELD_BYTES) {
        return;
    }
    if (field->name) {
        printf("%s %s%s: ", writer->has_names ? ";" : "{", field->name,
               writer->is_request && has_default ? "?" : "");
    }
    *(field->name ? &writer->has_names : &writer->has_bare_value) = true;
    write_field_type(writer, field);
}

static void write_messages(const char *name, bool requests) {
    printf("export interface %s {\n", name);
    for (uint32_t type = 0; type < MESSAGE_TYPE_LIMIT; type++) {
        if (message_name(type) && message_is_request(type) == requests) {
            Message message;
            memset(&message, 0, sizeof message);
            message.type = type;
            Writer writer = {{.visit = write_field, .fills = true}, .is_request = requests};
            printf("  %s: ", message_name(type));
            message_visit(&message, &writer.visitor);
            finish(&writer);
            printf(";\n");
        }
    }
    printf("}\n");
}

static void write_shape(const Shape *shape) {
    static const char *const TYPES[] = {
        [MEMBER_BOOL] = "boolean",       [MEMBER_U32] = "number",
        [MEMBER_FLOAT] = "number",       [MEMBER_DOUBLE] = "number",
        [MEMBER_TEXT] = "string",        [MEMBER_JSON] = "Record<string, unknown>",
        [MEMBER_KEY] = "string",         [MEMBER_CATALOG] = "string",
        [MEMBER_POSITION] = "Vector3",   [MEMBER_OFFSET] = "Vector3",
        [MEMBER_ROTATION] = "Quaternion"};
    printf("export interface %s {\n", shape->name);
    for (const Member *member = shape->members; member->name; member++) {
        const char *type =
            member->type == MEMBER_STRUCT ? member->shape->name : TYPES[member->type];
        const char *suffix = member->stride                   ? "[]"
                             : member->type == MEMBER_CATALOG ? " | null"
                                                              : "";
        printf("  %s: %s%s;\n", member->name, type, suffix);
    }
    printf("}\n");
}

static void write_vector(const char *name, const float v[3]) {
    printf("export const %s: Vector3 = [%g, %g, %g];\n", name, v[0], v[1], v[2]);
}

static void write_names(const char *list, const char *const *names, size_t count) {
    printf("export const %s = [", list);
    for (size_t i = 0; i < count; i++) {
        printf("\"%s\", ", names[i]);
    }
    printf("] as const;\n");
}

int main(void) {
    printf("// Written by write_types.c.\n"
           "export type Vector3 = readonly [x: number, y: number, z: number];\n"
           "export type Quaternion = readonly [x: number, y: number, z: number, w: number];\n"
           "export type NoFields = Record<string, never>;\n");
    write_messages("ProtocolRequests", true);
    write_messages("ProtocolMessages", false);
    for (ShapeId shape = 0; shape < SHAPE_COUNT; shape++) {
        write_shape(&SHAPES[shape]);
    }
    const char *bones[GATHER_BONE_COUNT];
    for (GatherBone bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        bones[bone] = humanoid_bone(bone)->name;
    }
    write_names("BONES", bones, COUNT_OF(bones));
    write_names("EXPRESSIONS", EXPRESSION_NAMES, COUNT_OF(EXPRESSION_NAMES));
    write_names("ARKIT_SHAPES", ARKIT_NAMES, COUNT_OF(ARKIT_NAMES));
    printf("export const REST_HEIGHT = %g;\n", HUMANOID_HEIGHT_M);
    printf("export const FITTING_SIZE = %zu;\n", sizeof(GatherRigFitting));
    printf("export const VOICE_CHANNELS = %d;\n", GATHERVOICE_CHANNELS);
    GatherBodyPose rest;
    humanoid_rest_pose(&rest);
    write_vector("REST_HIPS", rest.hips);
    write_vector("REST_HEAD", rest.head);
    write_vector("REST_LEFT_HAND", rest.hands[GATHER_HAND_LEFT]);
    write_vector("REST_RIGHT_HAND", rest.hands[GATHER_HAND_RIGHT]);
    return fflush(stdout) != 0;
}
