// Small glTF files for tests, made of pieces of JSON in which ' stands for ".
#pragma once

#include "base/buffer.h"
#include "gltf/document.h"

// Zeroed, it is empty. Views and accessors are numbered in the order of adding.
typedef struct {
    Buffer binary;
    Buffer views;
    Buffer accessors;
    int view_count;
    Buffer text;
    Gltf gltf;
    Error error;
} TestModel;

// `fields` are more of the view's own, each after a comma.
int test_model_view(TestModel *model, const void *bytes, size_t size, const char *fields);
void test_model_accessor(TestModel *model, const char *fields);

// A view and an accessor for `count` elements of `width` floats.
void test_model_floats(TestModel *model, const float *values, int count, int width);

// Opens the file, which must succeed. `members` are the rest of its top-level object.
Gltf *test_model_open(TestModel *model, const char *members);
void test_model_free(TestModel *model);
