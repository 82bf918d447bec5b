// Reads a file's expressions: VRM 1.0's, VRM 0.x's, and morph targets with ARKit's names.
#include "base/face_names.h"
#include "base/text.h"
#include "gltf/document.h"
#include "libgatherrig/check.h"
#include "libgatherrig/face/face.h"

#include <stdlib.h>
#include <string.h>

#define NO_EXPRESSION (-1)

typedef struct {
    const Gltf *gltf;
    GatherRigFace *rig;
    GatherRigError *error;
    int32_t *first_nodes; // that shows each mesh, plus 1
    int32_t *next_nodes;  // after each, that shows the same mesh, plus 1
    size_t bind_count;    // with those that name nothing
    bool failed;
} FaceReader;

static int find_name(const char *const *names, int count, const char *name) {
    for (int i = 0; i < count; i++) {
        if (names[i] && text_equal_nocase(names[i], name)) {
            return i;
        }
    }
    return NO_EXPRESSION;
}

// By the name of a preset in either version, or of an ARKit shape.
static int find_expression(const char *name) {
    static const char *const OTHER_NAMES[EXPRESSION_FIRST_ARKIT] = {
        "joy", NULL,      "sorrow",  "fun",   NULL,       "a",         "i",        "u",     "e",
        "o",   "blink_l", "blink_r", "blink", "lookLeft", "lookRight", "lookDown", "lookUp"};
    int shape = find_name(ARKIT_NAMES, GATHER_ARKIT_COUNT, name);
    if (shape != NO_EXPRESSION) {
        return EXPRESSION_FIRST_ARKIT + shape;
    }
    int preset = find_name(EXPRESSION_NAMES, GATHER_EXPRESSION_COUNT, name);
    return preset != NO_EXPRESSION ? preset : find_name(OTHER_NAMES, EXPRESSION_FIRST_ARKIT, name);
}

static float number_or(const cJSON *object, const char *key, float absent) {
    const cJSON *value = gltf_get(object, key);
    bool is_sound = cJSON_IsNumber(value) && fabs(value->valuedouble) <= GLTF_NUMBER_MAX;
    return is_sound ? (float)value->valuedouble : absent;
}

static const cJSON *first_primitive(const Gltf *gltf, int32_t mesh) {
    return cJSON_GetArrayItem(gltf_get(gltf->meshes.items[mesh], "primitives"), 0);
}

static bool count_bind(FaceReader *reader) {
    if (!reader->failed && ++reader->bind_count > FACE_BINDS_MAX) {
        reader->failed =
            !rig_fail(reader->error, "its expressions have over %d binds", FACE_BINDS_MAX);
    }
    return !reader->failed;
}

// A bind to a target that is not there is left out, as VRM's own loaders leave it.
static void bind_node(FaceReader *reader, int expression, int32_t node, int64_t target,
                      float weight) {
    GatherRigFace *rig = reader->rig;
    int32_t mesh = node != GLTF_NONE ? reader->gltf->nodes[node].mesh : GLTF_NONE;
    if (!count_bind(reader) || mesh == GLTF_NONE || target < 0 || target > FACE_BINDS_MAX ||
        !cJSON_GetArrayItem(gltf_get(first_primitive(reader->gltf, mesh), "targets"),
                            (int)target)) {
        return;
    }
    if (!ARRAY_TRY_RESERVE(&rig->binds, rig->binds.count + 1) ||
        !ARRAY_TRY_RESERVE(&rig->morphs, rig->morphs.count + 1)) {
        reader->failed = !rig_fail_memory(reader->error);
        return;
    }
    size_t morph = 0;
    while (morph < rig->morphs.count &&
           (rig->morphs.items[morph].node != node || rig->morphs.items[morph].target != target)) {
        morph++;
    }
    rig->morphs.items[morph] = (GatherRigMorph){node, mesh, (int32_t)target};
    rig->morphs.count += morph == rig->morphs.count;
    rig->binds.items[rig->binds.count++] = (MorphBind){expression, morph, weight};
    rig->expressions[expression].is_bound = true;
    rig->has_arkit |= expression >= EXPRESSION_FIRST_ARKIT;
}

static void bind_mesh(FaceReader *reader, int expression, int32_t mesh, int64_t target,
                      float weight) {
    int32_t node = mesh != GLTF_NONE ? reader->first_nodes[mesh] : 0;
    for (; node > 0 && !reader->failed; node = reader->next_nodes[node - 1]) {
        bind_node(reader, expression, node - 1, target, weight);
    }
}

static Override read_override(const cJSON *expression, const char *key) {
    const char *word = gltf_text(expression, key);
    return strcmp(word, "block") == 0   ? OVERRIDE_BLOCK
           : strcmp(word, "blend") == 0 ? OVERRIDE_BLEND
                                        : OVERRIDE_NONE;
}

// The first of a name counts. Returns NO_EXPRESSION for any other, and for one that no face drives.
static int begin_expression(FaceReader *reader, const char *name, const cJSON *json) {
    int found = find_expression(name ? name : "");
    if (found == NO_EXPRESSION || reader->rig->expressions[found].is_bound) {
        return NO_EXPRESSION;
    }
    reader->rig->expressions[found] =
        (Expression){.is_binary = cJSON_IsTrue(gltf_get(json, "isBinary")),
                     .overrides = {[FACE_PART_MOUTH] = read_override(json, "overrideMouth"),
                                   [FACE_PART_BLINK] = read_override(json, "overrideBlink"),
                                   [FACE_PART_GAZE] = read_override(json, "overrideLookAt")}};
    return found;
}

static void read_vrm1_expressions(FaceReader *reader, const cJSON *group) {
    const cJSON *json;
    cJSON_ArrayForEach(json, group) {
        int expression = begin_expression(reader, json->string, json);
        const cJSON *binds =
            expression != NO_EXPRESSION ? gltf_get(json, "morphTargetBinds") : NULL;
        const cJSON *bind;
        cJSON_ArrayForEach(bind, binds) {
            int32_t node = gltf_index(gltf_get(bind, "node"), reader->gltf->node_list.count);
            bind_node(reader, expression, node, gltf_count(bind, "index", -1),
                      number_or(bind, "weight", 1));
        }
    }
}

static void read_vrm0_expressions(FaceReader *reader, const cJSON *groups) {
    const cJSON *json;
    cJSON_ArrayForEach(json, groups) {
        const char *preset = gltf_text(json, "presetName");
        bool is_custom = find_expression(preset) == NO_EXPRESSION;
        int expression =
            begin_expression(reader, is_custom ? gltf_text(json, "name") : preset, json);
        const cJSON *binds = expression != NO_EXPRESSION ? gltf_get(json, "binds") : NULL;
        const cJSON *bind;
        cJSON_ArrayForEach(bind, binds) {
            int32_t mesh = gltf_index(gltf_get(bind, "mesh"), reader->gltf->meshes.count);
            bind_mesh(reader, expression, mesh, gltf_count(bind, "index", -1),
                      number_or(bind, "weight", 100) / 100);
        }
    }
}

// Exporters put the names on the mesh or on its primitives, and some put "blendShape1." ahead.
static void read_target_names(FaceReader *reader) {
    const Gltf *gltf = reader->gltf;
    Expression declared[EXPRESSION_COUNT];
    memcpy(declared, reader->rig->expressions, sizeof declared);
    for (int32_t mesh = 0; mesh < gltf->meshes.count; mesh++) {
        const cJSON *names = gltf_get(gltf_get(gltf->meshes.items[mesh], "extras"), "targetNames");
        if (!names) {
            names = gltf_get(gltf_get(first_primitive(gltf, mesh), "extras"), "targetNames");
        }
        int64_t target = 0;
        const cJSON *json;
        cJSON_ArrayForEach(json, names) {
            const char *name = cJSON_IsString(json) ? json->valuestring : "";
            const char *dot = strrchr(name, '.');
            int expression = find_expression(dot ? dot + 1 : name);
            if (expression >= EXPRESSION_FIRST_ARKIT && !declared[expression].is_bound) {
                bind_mesh(reader, expression, mesh, target, 1);
            }
            target++;
        }
    }
}

static void read_gaze(GatherRigFace *rig, const cJSON *vrm1, const cJSON *vrm0) {
    static const char *const KEYS[][GAZE_MAP_COUNT] = {
        {"lookAtHorizontalInner", "lookAtHorizontalOuter", "lookAtVerticalDown",
         "lookAtVerticalUp"},
        {"rangeMapHorizontalInner", "rangeMapHorizontalOuter", "rangeMapVerticalDown",
         "rangeMapVerticalUp"}};
    const cJSON *look = vrm1 ? gltf_get(vrm1, "lookAt") : gltf_get(vrm0, "firstPerson");
    rig->looks_by_expression = vrm1 ? strcmp(gltf_text(look, "type"), "expression") == 0
                                    : strcmp(gltf_text(look, "lookAtTypeName"), "BlendShape") == 0;
    for (int i = 0; i < GAZE_MAP_COUNT; i++) {
        const cJSON *map = gltf_get(look, KEYS[vrm1 != NULL][i]);
        rig->gaze[i] = (GazeMap){
            number_or(map, vrm1 ? "inputMaxValue" : "xRange", 90),
            number_or(map, vrm1 ? "outputScale" : "yRange", rig->looks_by_expression ? 1 : 10)};
    }
}

static bool read_face(const Gltf *gltf, GatherRigFace *rig, GatherRigError *error) {
    int32_t *links =
        rig_allocate((size_t)gltf->meshes.count + gltf->node_list.count + 1, sizeof *links, error);
    if (!links) {
        return false;
    }
    FaceReader reader = {gltf, rig, error, links, .next_nodes = links + gltf->meshes.count};
    for (int32_t node = gltf->node_list.count; node-- > 0;) {
        int32_t mesh = gltf->nodes[node].mesh;
        if (mesh != GLTF_NONE) {
            reader.next_nodes[node] = reader.first_nodes[mesh];
            reader.first_nodes[mesh] = node + 1;
        }
    }
    const cJSON *vrm1 = gltf_extension(gltf->json, "VRMC_vrm");
    const cJSON *vrm0 = vrm1 ? NULL : gltf_extension(gltf->json, "VRM");
    read_vrm1_expressions(&reader, gltf_get(gltf_get(vrm1, "expressions"), "preset"));
    read_vrm1_expressions(&reader, gltf_get(gltf_get(vrm1, "expressions"), "custom"));
    read_vrm0_expressions(&reader,
                          gltf_get(gltf_get(vrm0, "blendShapeMaster"), "blendShapeGroups"));
    read_target_names(&reader);
    read_gaze(rig, vrm1, vrm0);
    free(links);
    return !reader.failed;
}

GatherRigFace *gatherrig_face_read(const void *bytes, size_t size, GatherRigError *error) {
    GatherRigFace *rig = rig_allocate(1, sizeof *rig, error);
    if (!rig) {
        return NULL;
    }
    Gltf gltf;
    Error cause;
    bool is_read = gltf_open(&gltf, bytes, size, NULL, NULL, &cause)
                       ? read_face(&gltf, rig, error)
                       : rig_fail(error, "%s", cause.message);
    gltf_close(&gltf);
    if (!is_read) {
        gatherrig_face_destroy(rig);
        return NULL;
    }
    return rig;
}

void gatherrig_face_destroy(GatherRigFace *rig) {
    if (rig) {
        free(rig->binds.items);
        free(rig->morphs.items);
        free(rig);
    }
}
