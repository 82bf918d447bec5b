// The files that gatherrig reads. Each error starts with the path.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "gatherrig/gatherrig.h"

// The caller frees `bytes` either way.
bool input_read(const char *path, Buffer *bytes, Error *error);

// A file, or the standard humanoid for the word `vrm`. NULL on failure.
GatherRigSkeleton *input_skeleton(const char *path, Error *error);

bool input_fitting(const char *path, GatherRigFitting *fitting, Error *error);

// The file's name, without its folder and extension.
void input_stem(const char *path, char stem[GATHERRIG_NAME_SIZE]);

// Blames the file for the library's error, and returns false.
bool input_fail(const char *path, const GatherRigError *cause, Error *error);
