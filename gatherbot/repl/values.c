#include "gatherbot/repl/values.h"

#include "base/buffer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The length of the word for a number that JSON lacks, if one starts here.
static size_t odd_number_length(const char *text) {
    static const char *const WORDS[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strncmp(text, WORDS[i], strlen(WORDS[i])) == 0) {
            return strlen(WORDS[i]);
        }
    }
    return 0;
}

// Puts quotes around those words, outside strings. values_real reads them from there.
static void quote_odd_numbers(const char *line, Buffer *out) {
    bool in_string = false;
    while (*line) {
        size_t length = in_string ? 0 : odd_number_length(line);
        if (length > 0) {
            buffer_printf(out, "\"%.*s\"", (int)length, line);
        } else {
            length = in_string && line[0] == '\\' && line[1] ? 2 : 1;
            in_string ^= line[0] == '"';
            buffer_append(out, line, length);
        }
        line += length;
    }
}

cJSON *values_parse(const char *line, Error *error) {
    Buffer quoted = {0};
    quote_odd_numbers(line, &quoted);
    const char *end = NULL;
    cJSON *json = cJSON_ParseWithOpts(buffer_text(&quoted), &end, true);
    if (!json) {
        error_set(error, "the line is not JSON, near column %td", end - buffer_text(&quoted) + 1);
    }
    buffer_free(&quoted);
    return json;
}

const cJSON *values_member(const cJSON *request, const char *name) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(request, name);
    return cJSON_IsNull(value) ? NULL : value;
}

double values_real(const cJSON *value) {
    if (cJSON_IsNumber(value)) {
        return value->valuedouble;
    }
    const char *text = values_text(value);
    char *end;
    double real = strtod(text, &end);
    return end != text && *end == '\0' ? real : NAN;
}

static double element(const cJSON *array, int count, int index) {
    if (cJSON_IsObject(array) && count == 3) {
        const cJSON *axis = values_member(array, (const char *[]){"x", "y", "z"}[index]);
        return !axis && index == 1 ? 0 : values_real(axis);
    }
    bool fits = cJSON_IsArray(array) && cJSON_GetArraySize(array) == count;
    return fits ? values_real(cJSON_GetArrayItem(array, index)) : NAN;
}

void values_reals(const cJSON *value, double *reals, int count) {
    for (int i = 0; value && i < count; i++) {
        reals[i] = element(value, count, i);
    }
}

void values_floats(const cJSON *value, float *floats, int count) {
    for (int i = 0; value && i < count; i++) {
        double real = element(value, count, i);
        floats[i] = fabs(real) <= FLT_MAX ? (float)real : NAN;
    }
}

uint32_t values_count(const cJSON *value, uint32_t missing) {
    if (!value) {
        return missing;
    }
    double real = values_real(value);
    if (real >= UINT32_MAX) {
        return UINT32_MAX;
    }
    return real > 0 && real == floor(real) ? (uint32_t)real : 0;
}

uint32_t values_wrapping(const cJSON *value, uint32_t missing) {
    if (!value) {
        return missing;
    }
    double real = values_real(value);
    // As far from the proper value as can be, which is neither on time nor in order.
    uint32_t farthest = missing + (UINT32_C(1) << 31);
    return isfinite(real) ? (uint32_t)(int64_t)fmod(real, UINT32_MAX + 1.0) : farthest;
}

bool values_bool(const cJSON *value, bool missing) {
    if (!value) {
        return missing;
    }
    return cJSON_IsTrue(value) || (cJSON_IsNumber(value) && value->valuedouble != 0);
}

const char *values_text(const cJSON *value) {
    return cJSON_IsString(value) ? value->valuestring : "";
}

uint32_t values_catalog_number(const GatherClient *client, GatherTable table, const cJSON *value) {
    return gather_catalog_find(client, table, values_text(value));
}

cJSON *values_of_float(float value) {
    // Adding 0 turns -0 into 0.
    return cJSON_CreateNumber(round(value * 1e6) / 1e6 + 0.0);
}

cJSON *values_of_catalog_number(const GatherClient *client, GatherTable table, uint32_t number) {
    return number == 0 ? cJSON_CreateNull()
                       : cJSON_CreateString(gather_catalog_id(client, table, number));
}

bool values_read_request_id(const cJSON *request, uint32_t *request_id, Error *error) {
    const cJSON *value = values_member(request, "requestId");
    double id = value ? cJSON_GetNumberValue(value) : -1;
    if (value && !(id >= 0 && id < UINT32_MAX && id == floor(id))) {
        return error_set(error, "a requestId is a whole number from 0 to %u", UINT32_MAX - 1);
    }
    *request_id = (uint32_t)(id + 1);
    return true;
}

void values_add_request_id(cJSON *json, uint32_t request_id) {
    if (request_id != 0) {
        cJSON_AddNumberToObject(json, "requestId", request_id - 1);
    }
}
