// Dates and lengths of time, as people read and type them.
#pragma once

#include "base/common.h"

#define S_PER_DAY INT64_C(86400)

typedef struct {
    char text[48];
} DateText;

// "2030-01-31 18:00:00 UTC".
DateText date_text(int64_t unix_s);

// " until 2030-01-31 18:00:00 UTC", to follow a word; empty for FOREVER_S.
DateText date_until(int64_t until_s);

// In its two largest units, such as "3h 20m".
DateText duration_text(uint64_t seconds);

// One or more numbers, each with its unit of s, m, h, d, w or y, such as "90s" or "1h30m".
bool duration_parse(const char *text, int64_t *seconds);
