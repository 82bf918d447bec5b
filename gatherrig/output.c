#include "gatherrig/output.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>

Shown output_shown(const char *text) {
    Shown shown;
    text_escape(shown.text, sizeof shown.text, text);
    return shown;
}

GatherRigBone output_bone(const GatherRigSkeleton *skeleton, int32_t index) {
    GatherRigBone bone = {.size = sizeof bone};
    gatherrig_skeleton_bone(skeleton, index, &bone);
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
