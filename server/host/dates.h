// Dates and durations, as people read and type them.
#pragma once

#include "base/error.h"

#define S_PER_DAY INT64_C(86400)

// The end of something that has none: the last second of the year 9999.
#define FOREVER_S INT64_C(253402300799)

typedef struct {
    char text[48];
} DateText;

// "2030-01-31 18:00:00 UTC".
DateText date_text(int64_t unix_s);

// " until 2030-01-31 18:00:00 UTC" or " for ever", to follow a word.
DateText date_until(int64_t until_s);

// In its two largest units, such as "3h 20m".
DateText duration_text(uint64_t seconds);

// When a ban or an invite that the server has watched since `now_us` has surely had its whole
// length, by the monotonic clock; or NEVER_US. So one that was dated by a wrong clock still ends.
uint64_t term_served_us(int64_t since_s, int64_t until_s, uint64_t now_us);

// Reads the duration that `text` starts with, such as "90s", "1h30m", "7 days" or "forever", and
// gives its `length` in bytes. Text that has none gives FOREVER_S and a length of 0.
//
// It fails where the writer seems to have meant a duration but not clearly which, as in "24", "1M"
// or "griefing 7d": none of those may become a ban for ever.
bool duration_read(const char *text, int64_t *seconds, size_t *length, Error *error);
