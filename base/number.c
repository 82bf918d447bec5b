#include "base/number.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_made_of(const char *text, const char *characters) {
    return text[0] != '\0' && text[strspn(text, characters)] == '\0';
}

bool number_parse_integer(const char *text, int64_t min, int64_t max, int64_t *value) {
    char *end;
    errno = 0;
    long long parsed = strtoll(text, &end, 10);
    if (!is_made_of(text, "+-0123456789") || *end || errno || parsed < min || parsed > max) {
        return false;
    }
    *value = parsed;
    return true;
}

bool number_parse_real(const char *text, double min, double max, double *value) {
    char *end;
    errno = 0;
    double parsed = strtod(text, &end);
    if (!is_made_of(text, "+-.0123456789eE") || *end || errno || parsed < min || parsed > max) {
        return false;
    }
    *value = parsed;
    return true;
}
