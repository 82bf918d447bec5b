#include "gatherview/bridge/arguments.h"

#include <math.h>

static const cJSON *get(const Arguments *arguments, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(arguments->object, name);
}

static bool require(Arguments *arguments, const char *name, bool valid) {
    if (!valid && !arguments->bad) {
        arguments->bad = name;
    }
    return valid;
}

static double within(Arguments *arguments, const char *name, const cJSON *item, double min,
                     double max) {
    double value = cJSON_GetNumberValue(item);
    return require(arguments, name, value >= min && value <= max) ? value : 0;
}

const char *arguments_text(Arguments *arguments, const char *name) {
    const char *text = cJSON_GetStringValue(get(arguments, name));
    require(arguments, name, text);
    return text ? text : "";
}

bool arguments_flag(Arguments *arguments, const char *name) {
    require(arguments, name, cJSON_IsBool(get(arguments, name)));
    return cJSON_IsTrue(get(arguments, name));
}

double arguments_number(Arguments *arguments, const char *name, double min, double max) {
    return within(arguments, name, get(arguments, name), min, max);
}

uint32_t arguments_whole(Arguments *arguments, const char *name) {
    double value = arguments_number(arguments, name, 0, UINT32_MAX);
    return require(arguments, name, value == floor(value)) ? (uint32_t)value : 0;
}

void arguments_vector(Arguments *arguments, const char *name, float *values, int count,
                      double limit) {
    const cJSON *array = get(arguments, name);
    require(arguments, name, cJSON_IsArray(array) && cJSON_GetArraySize(array) == count);
    for (int index = 0; index < count; index++) {
        values[index] =
            (float)within(arguments, name, cJSON_GetArrayItem(array, index), -limit, limit);
    }
}
