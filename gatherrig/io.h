// The files that gatherrig reads, whose errors start with the path, and what its reports are made
// of.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "gatherrig/gatherrig.h"

#include <cjson/cJSON.h>

// The caller frees `bytes` either way.
bool input_read(const char *path, Buffer *bytes, Error *error);

// A file, or the standard humanoid for the word `vrm`. NULL on failure.
GatherRigSkeleton *input_skeleton(const char *path, Error *error);

bool input_fitting(const char *path, GatherRigFitting *fitting, Error *error);

// The file's name, without its folder and extension.
void input_stem(const char *path, char stem[GATHERRIG_NAME_SIZE]);

// Blames the file for the library's error, and returns false.
bool input_fail(const char *path, const GatherRigError *cause, Error *error);

// A name from a file, safe for a terminal.
typedef struct {
    char text[1024];
} EscapedText;

EscapedText output_escape(const char *text);

// The bone must be there.
GatherRigBone output_bone(const GatherRigSkeleton *skeleton, int32_t index);

// A NULL `text` is null.
void output_add_text(cJSON *object, const char *key, const char *text);

// Without the digits that a float does not hold. What is not finite is null.
cJSON *output_number(float value);
void output_add_floats(cJSON *object, const char *key, const float *values, int count);
