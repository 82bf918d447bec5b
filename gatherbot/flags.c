#include "gatherbot/flags.h"

#include "base/nearest.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

static const Flag *find(const Flag *flags, size_t flag_count, const char *word, Error *error) {
    char name[NEAREST_LENGTH_MAX];
    text_format(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < flag_count; i++) {
        if (strcmp(flags[i].name, name) == 0) {
            return &flags[i];
        }
        nearest_offer(&nearest, flags[i].name);
    }
    if (nearest.best) {
        error_set(error, "\"%s\" is not an option; did you mean %s?", name, nearest.best);
    } else {
        error_set(error, "\"%s\" is not an option", name);
    }
    return NULL;
}

static bool take_value(const Flag *flag, const char *value, Error *error) {
    int64_t count;
    if (flag->text) {
        *flag->text = value;
    } else if (flag->count &&
               number_parse_integer(value, (int64_t)flag->min, (int64_t)flag->max, &count)) {
        *flag->count = (uint32_t)count;
    } else if (flag->count || !number_parse_real(value, flag->min, flag->max, flag->real)) {
        return error_set(error, "%s takes a %snumber from %.10g to %.10g, not \"%s\"", flag->name,
                         flag->count ? "whole " : "", flag->min, flag->max, value);
    }
    return true;
}

bool flags_read(const Flag *flags, size_t flag_count, char *const *words, Error *error) {
    while (*words) {
        const char *word = *words++;
        const Flag *flag = find(flags, flag_count, word, error);
        if (!flag) {
            return false;
        }
        const char *equals = strchr(word, '=');
        if (flag->on && equals) {
            return error_set(error, "%s takes no value", flag->name);
        }
        if (flag->on) {
            *flag->on = true;
        } else if (!equals && !*words) {
            return error_set(error, "%s needs a value", flag->name);
        } else if (!take_value(flag, equals ? equals + 1 : *words++, error)) {
            return false;
        }
    }
    return true;
}
