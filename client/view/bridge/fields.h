// Reads the fields of a command from a page. A field that is missing or out of bounds reads as zero
// or empty and is remembered, so a caller reads them all and then checks once.
#pragma once

#include "base/common.h"

#include <cjson/cJSON.h>

typedef struct {
    const cJSON *object;
    const char *bad; // the name of the first such field, or NULL
} Fields;

// The result lives as long as the object.
const char *fields_text(Fields *fields, const char *name);
bool fields_flag(Fields *fields, const char *name);
double fields_number(Fields *fields, const char *name, double min, double max);
uint32_t fields_whole(Fields *fields, const char *name);

// Exactly `count` numbers, each within `limit` of zero.
void fields_vector(Fields *fields, const char *name, float *values, int count, double limit);
