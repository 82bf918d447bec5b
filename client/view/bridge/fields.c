#include "client/view/bridge/fields.h"

#include <math.h>

static const cJSON *get(const Fields *fields, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(fields->object, name);
}

static bool require(Fields *fields, const char *name, bool valid) {
    if (!valid && !fields->bad) {
        fields->bad = name;
    }
    return valid;
}

static double within(Fields *fields, const char *name, const cJSON *item, double min, double max) {
    double value = cJSON_GetNumberValue(item);
    return require(fields, name, value >= min && value <= max) ? value : 0;
}

const char *fields_text(Fields *fields, const char *name) {
    const char *text = cJSON_GetStringValue(get(fields, name));
    require(fields, name, text);
    return text ? text : "";
}

bool fields_flag(Fields *fields, const char *name) {
    require(fields, name, cJSON_IsBool(get(fields, name)));
    return cJSON_IsTrue(get(fields, name));
}

double fields_number(Fields *fields, const char *name, double min, double max) {
    return within(fields, name, get(fields, name), min, max);
}

uint32_t fields_whole(Fields *fields, const char *name) {
    double value = fields_number(fields, name, 0, UINT32_MAX);
    return require(fields, name, value == floor(value)) ? (uint32_t)value : 0;
}

void fields_vector(Fields *fields, const char *name, float *values, int count, double limit) {
    const cJSON *array = get(fields, name);
    require(fields, name, cJSON_IsArray(array) && cJSON_GetArraySize(array) == count);
    for (int index = 0; index < count; index++) {
        values[index] =
            (float)within(fields, name, cJSON_GetArrayItem(array, index), -limit, limit);
    }
}
