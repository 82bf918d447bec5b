#include "gatherrig/io.h"

#include "base/memory.h"
#include "base/text.h"
#include "libgatherrig/rig_limits.h"
#include "platform/file.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The buffers that a .gltf keeps beside it.
typedef struct {
    const char *path;
    ARRAY(Buffer) files;
    size_t size;
} SidecarFiles;

bool input_read(const char *path, Buffer *bytes, Error *error) {
    return file_read(path, RIG_FILE_SIZE_MAX, bytes, error);
}

bool input_fail(const char *path, const GatherRigError *cause, Error *error) {
    return error_set(error, "%s: %s", path, cause->message);
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void input_stem(const char *path, char stem[GATHERRIG_NAME_SIZE]) {
    text_copy(stem, GATHERRIG_NAME_SIZE, base_name(path));
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem) {
        *dot = '\0';
    }
}

// A model gets no file from outside its own folder.
static const void *resolve(void *user, const char *uri, size_t *size) {
    SidecarFiles *sidecars = user;
    size_t folder = (size_t)(base_name(sidecars->path) - sidecars->path);
    Buffer path = {0};
    buffer_append(&path, sidecars->path, folder);
    buffer_append_unescaped(&path, uri);
    const char *relative = buffer_text(&path) + folder;
    Buffer file = {0};
    bool read = relative[0] != '/' && !strstr(relative, "../") &&
                file_read(buffer_text(&path), RIG_FILE_SIZE_MAX - sidecars->size, &file, NULL);
    buffer_free(&path);
    if (!read) {
        buffer_free(&file);
        return NULL;
    }
    ARRAY_PUSH(&sidecars->files, file);
    sidecars->size += file.size;
    *size = file.size;
    return file.data;
}

// The library estimates a humanoid whose buffers are missing, and would scale it by that guess.
static bool check_measured(const GatherRigSkeleton *skeleton, GatherRigError *error) {
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(skeleton, &info);
    return info.missing != GATHER_BONE_NONE || gatherrig_skeleton_measured(skeleton, error);
}

GatherRigSkeleton *input_skeleton(const char *path, Error *error) {
    GatherRigError cause;
    GatherRigSkeleton *skeleton = NULL;
    Buffer bytes = {0};
    SidecarFiles sidecars = {.path = path};
    bool standard = strcmp(path, "vrm") == 0;
    if (standard || input_read(path, &bytes, error)) {
        skeleton = standard ? gatherrig_skeleton_standard(&cause)
                            : gatherrig_skeleton_read_with(bytes.data, bytes.size, resolve,
                                                           &sidecars, &cause);
        if (!skeleton || !check_measured(skeleton, &cause)) {
            gatherrig_skeleton_destroy(skeleton);
            skeleton = NULL;
            input_fail(path, &cause, error);
        }
    }
    for (size_t i = 0; i < sidecars.files.count; i++) {
        buffer_free(&sidecars.files.items[i]);
    }
    free(sidecars.files.items);
    buffer_free(&bytes);
    return skeleton;
}

bool input_fitting(const char *path, GatherRigFitting *fitting, Error *error) {
    GatherRigError cause;
    Buffer bytes = {0};
    bool read = input_read(path, &bytes, error) &&
                (gatherrig_fitting_read(bytes.data, bytes.size, fitting, &cause) ||
                 input_fail(path, &cause, error));
    buffer_free(&bytes);
    return read;
}

EscapedText output_escape(const char *text) {
    EscapedText escaped;
    text_escape(escaped.text, sizeof escaped.text, text);
    return escaped;
}

GatherRigBone output_bone(const GatherRigSkeleton *skeleton, int32_t index) {
    GatherRigBone bone = {.size = sizeof bone};
    gatherrig_skeleton_bone(skeleton, index, &bone);
    assert(bone.name);
    return bone;
}

void output_add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

cJSON *output_number(float value) {
    char digits[32];
    text_format(digits, sizeof digits, "%.7g", value);
    return isfinite(value) ? cJSON_CreateRaw(digits) : cJSON_CreateNull();
}

void output_add_floats(cJSON *object, const char *key, const float *values, int count) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, output_number(values[i]));
    }
}
