#include "gatherbot/repl/faces.h"

#include "base/face_names.h"
#include "base/text.h"
#include "gatherbot/repl/values.h"
#include "platform/lines.h"

#include <math.h>
#include <string.h>

static bool read_weights(const cJSON *object, const char *const *names, size_t count,
                         float *weights, Error *error) {
    if (object && !cJSON_IsObject(object)) {
        return error_set(error, "\"%s\" is an object of names and weights", object->string);
    }
    const cJSON *weight;
    cJSON_ArrayForEach(weight, object) {
        size_t index = 0;
        while (index < count && strcmp(names[index], weight->string) != 0) {
            index++;
        }
        if (index == count || !(values_real(weight) >= 0 && values_real(weight) <= 1)) {
            char shown[64];
            text_escape(shown, sizeof shown, weight->string);
            return error_set(error, "\"%s\" is not one of \"%s\" with a weight from 0 to 1", shown,
                             object->string);
        }
        weights[index] = (float)values_real(weight);
    }
    return true;
}

bool faces_read(const cJSON *request, GatherFace *face, Error *error) {
    const cJSON *arkit = values_member(request, "arkit");
    const cJSON *expressions = values_member(request, "expressions");
    float gaze[2] = {0};
    values_floats(values_member(request, "gaze"), gaze, 2);
    if (isnan(gaze[0]) || isnan(gaze[1]) || (arkit && expressions)) {
        return error_set(error, "a face has a \"gaze\" of [yaw, pitch], and either "
                                "\"expressions\" or \"arkit\"");
    }
    GatherFace read = {sizeof read, arkit ? GATHER_FACE_ARKIT : GATHER_FACE_VRM,
                       .gaze_yaw = gaze[0], .gaze_pitch = gaze[1]};
    if (!read_weights(arkit, ARKIT_NAMES, GATHER_ARKIT_COUNT, read.arkit, error) ||
        !read_weights(expressions, EXPRESSION_NAMES, GATHER_EXPRESSION_COUNT, read.expressions,
                      error)) {
        return false;
    }
    *face = read;
    return true;
}

static void add_weights(cJSON *object, const char *const *names, size_t count,
                        const float *weights) {
    for (size_t i = 0; i < count; i++) {
        if (weights[i] > 0) {
            cJSON_AddItemToObject(object, names[i], values_of_float(weights[i]));
        }
    }
}

bool faces_print(GatherClient *client, const cJSON *request, Error *error) {
    uint32_t player_id = values_count(values_member(request, "playerId"), 0);
    GatherFace face = {.size = sizeof face};
    if (!gather_face(client, player_id, &face)) {
        return error_set(error, "no other player in range has the id %u", player_id);
    }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "type", "face");
    cJSON_AddNumberToObject(json, "playerId", player_id);
    cJSON *gaze = cJSON_AddArrayToObject(json, "gaze");
    cJSON_AddItemToArray(gaze, values_of_float(face.gaze_yaw));
    cJSON_AddItemToArray(gaze, values_of_float(face.gaze_pitch));
    if (face.kind == GATHER_FACE_ARKIT) {
        add_weights(cJSON_AddObjectToObject(json, "arkit"), ARKIT_NAMES, GATHER_ARKIT_COUNT,
                    face.arkit);
    } else {
        add_weights(cJSON_AddObjectToObject(json, "expressions"), EXPRESSION_NAMES,
                    GATHER_EXPRESSION_COUNT, face.expressions);
    }
    lines_print_json(json);
    return true;
}
