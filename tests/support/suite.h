// What every Check program has in common. A test file defines test_register; main.c runs it.
#pragma once

#include <check.h>
#include <stdbool.h>
#include <stddef.h>

// Adds the file's tests with tcase_add_test.
void test_register(TCase *tests);

// Writes the path of `name` in the optional folder of real data, ../shared/data. Returns false,
// and says so, where it is missing: the caller then leaves out the checks that need it.
bool test_data_path(const char *name, char *path, size_t path_size);
