// Reads and writes the JSON values that the repl's lines are made of.
//
// Nothing that is read is judged here: a value that the wire cannot hold becomes one that the
// server will refuse.
#pragma once

#include "base/error.h"
#include "gather/catalog.h"

#include <cjson/cJSON.h>

// Parses a line, which may spell numbers NaN and Infinity, as Python does. NULL if it is no JSON.
cJSON *values_parse(const char *line, Error *error);

// NULL if the field is missing or null.
const cJSON *values_member(const cJSON *request, const char *name);

// A number, or text that spells one. Anything else is NaN.
double values_real(const cJSON *value);

// An array of `count` values, or a position as content has it, {x, y, z}. Anything else is all NaN.
// A NULL value leaves `reals` as it is.
void values_reals(const cJSON *value, double *reals, int count);
void values_floats(const cJSON *value, float *floats, int count);

// An id or a quantity. What is negative or not whole is 0, and what is too large is the largest.
uint32_t values_count(const cJSON *value, uint32_t missing);

// A sequence or a time, which wraps.
uint32_t values_wrapping(const cJSON *value, uint32_t missing);

bool values_bool(const cJSON *value, bool missing);

// The empty string, for anything but text.
const char *values_text(const cJSON *value);

// The number of a catalog entry, given by its id. 0 if there is none.
uint32_t values_catalog_number(const GatherClient *client, GatherTable table, const cJSON *value);

// To six decimals, which hides the noise of a float.
cJSON *values_of_float(float value);

// The content's own id, or null for the number 0.
cJSON *values_of_catalog_number(const GatherClient *client, GatherTable table, uint32_t number);

// A script may count its requests from 0, which on the wire means none. So there each id is one
// higher. Reading fails on anything but a whole number that fits.
bool values_read_request_id(const cJSON *request, uint32_t *request_id, Error *error);
void values_add_request_id(cJSON *json, uint32_t request_id);
