// Reads the arguments of a command from a page. One that is missing or out of bounds reads as zero
// or empty and is remembered, so a caller reads them all and then checks once.
#pragma once

#include "base/common.h"

#include <cjson/cJSON.h>

typedef struct {
    const cJSON *object;
    const char *bad; // the name of the first such one, or NULL
} Arguments;

// The result lives as long as the object.
const char *arguments_text(Arguments *arguments, const char *name);
bool arguments_flag(Arguments *arguments, const char *name);
double arguments_number(Arguments *arguments, const char *name, double min, double max);
uint32_t arguments_whole(Arguments *arguments, const char *name);

// Exactly `count` numbers, each within `limit` of zero.
void arguments_vector(Arguments *arguments, const char *name, float *values, int count,
                      double limit);
