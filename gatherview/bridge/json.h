// Two shorthands for building updates.
#pragma once

#include <cjson/cJSON.h>

// Appends an empty object to an array, and returns it.
cJSON *json_add_entry(cJSON *array);

// A place in the world, as the page has it: relative to `origin`.
void json_add_place(cJSON *object, const char *name, const double place[3], const double origin[3]);
