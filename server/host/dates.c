#include "server/host/dates.h"

#include "base/text.h"
#include "server/host/access/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    DURATION_DIGITS_MAX = 9
};

static const struct {
    char letter;
    int64_t seconds;
} UNITS[] = {{'y', 365 * S_PER_DAY},
             {'w', 7 * S_PER_DAY},
             {'d', S_PER_DAY},
             {'h', 3600},
             {'m', 60},
             {'s', 1}};

DateText date_text(int64_t unix_s) {
    time_t time = (time_t)MIN_OF(MAX_OF(unix_s, 0), FOREVER_S);
    struct tm parts;
    gmtime_r(&time, &parts);
    DateText out;
    text_format(out.text, sizeof out.text, "%04d-%02d-%02d %02d:%02d:%02d UTC",
                parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min,
                parts.tm_sec);
    return out;
}

DateText date_until(int64_t until_s) {
    DateText out = {0};
    if (until_s < FOREVER_S) {
        text_format(out.text, sizeof out.text, " until %s", date_text(until_s).text);
    }
    return out;
}

DateText duration_text(uint64_t seconds) {
    unsigned hours = (unsigned)(seconds / 3600 % 24);
    unsigned minutes = (unsigned)(seconds / 60 % 60);
    DateText out;
    if (seconds >= S_PER_DAY) {
        text_format(out.text, sizeof out.text, "%" PRIu64 "d %uh", seconds / S_PER_DAY, hours);
    } else if (hours > 0) {
        text_format(out.text, sizeof out.text, "%uh %um", hours, minutes);
    } else if (minutes > 0) {
        text_format(out.text, sizeof out.text, "%um %us", minutes, (unsigned)(seconds % 60));
    } else {
        text_format(out.text, sizeof out.text, "%us", (unsigned)seconds);
    }
    return out;
}

static int64_t unit_seconds(char letter) {
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (UNITS[i].letter == text_lower(letter)) {
            return UNITS[i].seconds;
        }
    }
    return 0;
}

bool duration_parse(const char *text, int64_t *seconds) {
    *seconds = 0;
    do {
        size_t digits = strspn(text, "0123456789");
        int64_t unit = unit_seconds(text[digits]);
        if (digits == 0 || digits > DURATION_DIGITS_MAX || unit == 0) {
            return false;
        }
        *seconds = MIN_OF(*seconds + strtoll(text, NULL, 10) * unit, FOREVER_S);
        text += digits + 1;
    } while (*text);
    return true;
}
