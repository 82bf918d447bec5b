// Numbers typed by a person. Each takes the whole string or nothing.
#pragma once

#include "base/common.h"

bool number_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value);

// Finite and decimal, with a point as the separator.
bool number_parse_real(const char *text, double min, double max, double *value);
