// Reads the fields of a request. Nothing is judged here: a value that the wire cannot hold becomes
// one that the server will refuse.
#pragma once

#include "base/error.h"
#include "gather/catalog.h"

#include <cjson/cJSON.h>

// Parses a line, which may spell numbers NaN and Infinity, as Python does. NULL if it is no JSON.
cJSON *fields_parse(const char *line, Error *error);

// NULL if the field is missing or null.
const cJSON *fields_get(const cJSON *request, const char *name);

// A number, or text that spells one. Anything else is NaN.
double fields_real(const cJSON *value);

// Anything but an array of `count` values is all NaN. A NULL value leaves `reals` as it is.
void fields_reals(const cJSON *value, double *reals, int count);
void fields_floats(const cJSON *value, float *floats, int count);

// An id or a quantity. What is negative or not whole is 0, and what is too large is the largest.
uint32_t fields_count(const cJSON *value, uint32_t missing);

// A sequence or a time, which wraps.
uint32_t fields_wrapping(const cJSON *value, uint32_t missing);

bool fields_bool(const cJSON *value, bool missing);

// The empty string, for anything but text.
const char *fields_text(const cJSON *value);

// The number of a catalog entry, given by its id. 0 if there is none.
uint32_t fields_entry(const GatherClient *client, GatherTable table, const cJSON *value);
