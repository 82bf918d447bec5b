// Reading avatars, and reading and writing fitted items.
#include "base/memory.h"
#include "javascript/wasm/rig/exports.h"

static JsValue node_of(const GatherRigSkeleton *skeleton, int32_t index) {
    GatherRigBone bone = {.size = sizeof bone};
    gatherrig_skeleton_bone(skeleton, index, &bone);
    return js_number(bone.node);
}

static JsValue describe_avatar(const AvatarFile *file, int32_t bone_count) {
    const GatherRigSkeleton *skeleton = file->skeleton;
    JsValue nodes = js_array();
    for (int32_t i = 0; i < bone_count; i++) {
        js_push(nodes, node_of(skeleton, i));
    }
    JsValue hands = js_array();
    js_push(hands, node_of(skeleton, gatherrig_skeleton_humanoid(skeleton, GATHER_BONE_LEFT_HAND)));
    js_push(hands,
            node_of(skeleton, gatherrig_skeleton_humanoid(skeleton, GATHER_BONE_RIGHT_HAND)));
    JsValue morphs = js_array();
    for (int32_t i = 0; file->face && i < gatherrig_face_morph_count(file->face); i++) {
        JsValue morph = js_object();
        js_set(morph, "node", js_number(gatherrig_face_morphs(file->face)[i].node));
        js_set(morph, "target", js_number(gatherrig_face_morphs(file->face)[i].target));
        js_push(morphs, morph);
    }
    JsValue result = js_object();
    js_set(result, "pointer", js_number((uintptr_t)file));
    js_set(result, "nodes", nodes);
    js_set(result, "hands", hands);
    js_set(result, "morphs", morphs);
    return result;
}

// Posing is the test of a skeleton: its refusal names what is missing.
static bool can_pose(const GatherRigSkeleton *skeleton, GatherRigError *error) {
    GatherRigFitting fitting = {.size = sizeof fitting};
    GatherRigFitDef def = {.size = sizeof def, .slot = "weapon"};
    return gatherrig_fitting_make(skeleton, &def, &fitting, error);
}

JsValue files_read_avatar(const void *bytes, size_t size) {
    GatherRigError error;
    AvatarFile *file = memory_alloc(1, sizeof *file);
    // Only glTF has a face, so a file of another format goes no further.
    file->face = bytes ? gatherrig_face_read(bytes, size, &error) : NULL;
    file->skeleton = !bytes       ? gatherrig_skeleton_standard(&error)
                     : file->face ? gatherrig_skeleton_read(bytes, size, &error)
                                  : NULL;
    if (!file->skeleton || !can_pose(file->skeleton, &error)) {
        files_free_avatar(file);
        return js_text(error.message);
    }
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(file->skeleton, &info);
    return describe_avatar(file, info.bone_count);
}

void files_free_avatar(AvatarFile *file) {
    gatherrig_skeleton_destroy(file->skeleton);
    gatherrig_face_destroy(file->face);
    free(file);
}

static JsValue describe_fitting(const GatherRigFitting *fitting) {
    JsValue matrix = fitting->portable ? js_array() : JS_NULL;
    for (size_t i = 0; matrix && i < COUNT_OF(fitting->anchor_matrix); i++) {
        js_push(matrix, js_number(fitting->anchor_matrix[i]));
    }
    JsValue result = js_object();
    js_set(result, "version", js_number(fitting->version));
    js_set(result, "slot", js_text(fitting->slot));
    js_set(result, "bone", js_text(gatherrig_humanoid_name(fitting->bone)));
    js_set(result, "anchorMatrix", matrix);
    return result;
}

JsValue files_read_fitting(const void *bytes, size_t size, GatherRigFitting *fitting) {
    GatherRigError error;
    fitting->size = sizeof *fitting;
    if (!gatherrig_fitting_read(bytes, size, fitting, &error)) {
        return js_text(error.message);
    }
    return fitting->version > 0 ? describe_fitting(fitting) : JS_NULL;
}

static GatherRigFitDef read_def(JsValue options) {
    GatherRigFitDef def = {.size = sizeof def,
                           .slot = js_to_text(js_member(options, "slot")),
                           .scale = (float)js_to_number(js_member(options, "scale")),
                           .humanoid_axes = true,
                           .avatar_id = js_to_text(js_member(options, "avatarId")),
                           .weapon_type = js_to_text(js_member(options, "weaponType")),
                           .exported_at = js_to_text(js_member(options, "exportedAt"))};
    for (uint32_t axis = 0; axis < 3; axis++) {
        def.position_m[axis] =
            (float)js_to_number(js_element(js_member(options, "position"), axis));
        def.rotation[axis] = (float)js_to_number(js_element(js_member(options, "rotation"), axis));
    }
    return def;
}

JsValue files_make_fitting(const AvatarFile *avatar, JsValue options, GatherRigFitting *fitting) {
    GatherRigFitDef def = read_def(options);
    GatherRigError error;
    fitting->size = sizeof *fitting;
    return gatherrig_fitting_make(avatar->skeleton, &def, fitting, &error)
               ? describe_fitting(fitting)
               : js_text(error.message);
}

JsValue files_write_fitting(const void *item, size_t item_size, const AvatarFile *avatar,
                            JsValue options) {
    GatherRigFitDef def = read_def(options);
    GatherRigError error;
    size_t size;
    void *bytes = gatherrig_fitting_write(item, item_size, avatar->skeleton, &def, &size, &error);
    if (!bytes) {
        return js_text(error.message);
    }
    JsValue result = js_array();
    js_push(result, js_number((uintptr_t)bytes));
    js_push(result, js_number((double)size));
    return result;
}
