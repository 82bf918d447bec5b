// What gatherrig's reports are made of.
#pragma once

#include "gatherrig/gatherrig.h"

#include <cjson/cJSON.h>

// A name from a file, safe for a terminal.
typedef struct {
    char text[1024];
} Shown;

Shown output_shown(const char *text);

// The bone must be there.
GatherRigBone output_bone(const GatherRigSkeleton *skeleton, int32_t index);

// A NULL `text` is null.
void output_add_text(cJSON *object, const char *key, const char *text);

// Without the digits that a float does not hold.
cJSON *output_number(float value);
void output_add_floats(cJSON *object, const char *key, const float *values, int count);
