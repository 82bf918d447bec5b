#include "server/host/dates.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utf8proc.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define S_PER_MONTH (30 * S_PER_DAY)

// Each list of words has a space on both sides of every word.
static const struct {
    const char *words;
    int64_t seconds;
} UNITS[] = {{" y yr yrs year years ", 365 * S_PER_DAY},
             {" mo mos month months ", S_PER_MONTH},
             {" w wk wks week weeks ", 7 * S_PER_DAY},
             {" d day days ", S_PER_DAY},
             {" h hr hrs hour hours ", 3600},
             {" m min mins minute minutes ", 60},
             {" s sec secs second seconds ", 1}};
static const char FOREVER_WORDS[] = " forever permanent permanently perm perma ";
static const char NUMBER_WORDS[] = " a an one two three four five six seven eight nine ten twelve "
                                   "fifteen twenty thirty few next ";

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
    DateText out = {" for ever"};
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

uint64_t term_served_us(int64_t since_s, int64_t until_s, uint64_t now_us) {
    int64_t length_s = MAX_OF(until_s, 0) - MAX_OF(since_s, 0);
    return until_s >= FOREVER_S ? NEVER_US : now_us + (uint64_t)MAX_OF(length_s, 0) * US_PER_S;
}

static size_t word_length(const char *text) {
    return strcspn(text, " ");
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " ");
}

static bool is_among(const char *words, const char *word, size_t length) {
    char padded[16];
    return length > 0 && text_format(padded, sizeof padded, " %.*s ", (int)length, word) &&
           strcasestr(words, padded);
}

// 0 if the word is no unit.
static int64_t unit_seconds(const char *word, size_t length) {
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (is_among(UNITS[i].words, word, length)) {
            return UNITS[i].seconds;
        }
    }
    return 0;
}

// A number and its unit.
typedef struct {
    double seconds;
    int64_t unit_s; // 0 if there is none
    bool is_spaced; // "7 days", as against "7d"
    const char *end;
} Amount;

static Amount read_amount(const char *text, int64_t previous_unit_s) {
    const char *end = text + strspn(text, DIGITS);
    if (end == text) {
        return (Amount){0};
    }
    size_t decimals = *end == '.' ? strspn(end + 1, DIGITS) : 0;
    end += decimals > 0 ? 1 + decimals : 0;
    const char *unit = skip_spaces(end);
    size_t length = strspn(unit, LETTERS);
    // Elsewhere a capital M means months, so it is minutes only after a unit shorter than those.
    bool is_unclear =
        length == 1 && *unit == 'M' && (previous_unit_s == 0 || previous_unit_s >= S_PER_MONTH);
    int64_t unit_s = is_unclear ? 0 : unit_seconds(unit, length);
    return (Amount){strtod(text, NULL) * (double)unit_s, unit_s, unit != end, unit + length};
}

// Returns the end of the last whole word that is part of the duration.
static const char *read_amounts(const char *text, double *seconds) {
    const char *end = text;
    double sum = 0;
    for (Amount amount = read_amount(text, 0); amount.unit_s != 0;) {
        sum += amount.seconds;
        bool ends_word = word_length(amount.end) == 0;
        if (ends_word) {
            end = amount.end;
            *seconds = sum;
        }
        // "1d 12h" is one duration, but "7d 2 hours of spam" is a duration and a reason.
        Amount next = read_amount(skip_spaces(amount.end), amount.unit_s);
        if (ends_word && (next.unit_s >= amount.unit_s || next.is_spaced != amount.is_spaced)) {
            break;
        }
        amount = next;
    }
    return end;
}

static bool starts_with_number(const char *text) {
    text += strspn(text, "+-.,~([");
    uint32_t character;
    return *text && text_next(text, strlen(text), &character) > 0 &&
           utf8proc_category((utf8proc_int32_t)character) == UTF8PROC_CATEGORY_ND;
}

// Finds "7d" or "two weeks" anywhere, or a unit that stands alone. Seconds are not looked for,
// since "a second account" is a reason.
static const char *find_stray_duration(const char *text) {
    if (unit_seconds(text, strlen(text)) > 1 && strlen(text) > 1) {
        return text;
    }
    for (const char *word = text, *next; *word; word = next) {
        next = skip_spaces(word + word_length(word));
        const char *bare = word + strspn(word, "([");
        if (read_amount(bare, 1).unit_s > 1 || is_among(" tomorrow ", word, word_length(word)) ||
            (is_among(NUMBER_WORDS, bare, word_length(bare)) &&
             unit_seconds(next, strspn(next, LETTERS)) > 1)) {
            return word;
        }
    }
    return NULL;
}

bool duration_read(const char *text, int64_t *seconds, size_t *length, Error *error) {
    *seconds = FOREVER_S;
    *length = word_length(text);
    if (is_among(FOREVER_WORDS, text, *length)) {
        return true;
    }
    double sum = 0;
    *length = (size_t)(read_amounts(text, &sum) - text);
    if (*length > 0) {
        *seconds = llround(fmin(sum, (double)FOREVER_S));
        return *seconds > 0 ||
               error_set(error, "a DURATION is at least 1s; for no end, write forever");
    }
    const char *unclear = starts_with_number(text) ? text : find_stray_duration(text);
    return !unclear ||
           error_set(error,
                     "\"%.32s\" is not clear: a DURATION comes before any reason, and is a number "
                     "with its unit, such as 30min, 12h, 7d or 1mo, or else forever",
                     unclear);
}
