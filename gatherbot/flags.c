#include "gatherbot/flags.h"

#include "base/nearest.h"
#include "base/number.h"
#include "base/text.h"

#include <assert.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define FLAGS_MAX 32

static bool refuse_word(const Flag *flags, size_t count, const char *word, Error *error) {
    char name[NEAREST_LENGTH_MAX];
    text_format(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < count; i++) {
        if (strcmp(flags[i].name, name) == 0) {
            return error_set(error, "%s %s value", name, flags[i].on ? "takes no" : "needs a");
        }
        nearest_offer(&nearest, flags[i].name);
    }
    return nearest.best
               ? error_set(error, "\"%s\" is not an option; did you mean %s?", name, nearest.best)
               : error_set(error, "\"%s\" is not an option", name);
}

static bool take_value(const Flag *flag, const char *value, Error *error) {
    int64_t count;
    if (flag->on) {
        *flag->on = true;
    } else if (flag->text) {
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

static bool read_flags(const Flag *flags, size_t count, char *const *words, Error *error) {
    struct option options[FLAGS_MAX + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        options[i] = (struct option){.name = flags[i].name + strlen("--"),
                                     .has_arg = flags[i].on ? no_argument : required_argument};
    }
    char *const *argv = words - 1;
    int argc = 1;
    while (argv[argc]) {
        argc++;
    }
    while (optind < argc) {
        const char *word = argv[optind];
        int found;
        // An abbreviation is refused, since a later flag could change what it means.
        if (getopt_long(argc, argv, "+:", options, &found) != 0 ||
            strcspn(word, "=") != strlen(flags[found].name)) {
            return refuse_word(flags, count, word, error);
        }
        if (!take_value(&flags[found], optarg, error)) {
            return false;
        }
    }
    return true;
}

bool link_flags_read(const Flag *own, size_t own_count, char *const *words, GatherClientDef *def,
                     Error *error) {
    const char *cipher = "aes";
    bool no_lane = false;
    bool no_gro = false;
    def->password = getenv("GATHER_PASSWORD");
    const Flag shared[] = {
        {"--server", .text = &def->server}, {"--password", .text = &def->password},
        {"--cipher", .text = &cipher},      {"--no-lane", .on = &no_lane},
        {"--no-gro", .on = &no_gro},
    };
    Flag flags[FLAGS_MAX];
    assert(own_count + COUNT_OF(shared) <= FLAGS_MAX);
    memcpy(flags, own, own_count * sizeof *flags);
    memcpy(flags + own_count, shared, sizeof shared);
    if (!read_flags(flags, own_count + COUNT_OF(shared), words, error)) {
        return false;
    }
    bool chacha = strcmp(cipher, "chacha") == 0;
    if (!chacha && strcmp(cipher, "aes") != 0) {
        return error_set(error, "--cipher takes aes or chacha, not \"%s\"", cipher);
    }
    def->flags |= (chacha ? GATHER_NO_AES : 0) | (no_lane ? GATHER_NO_LANE : 0) |
                  (no_gro ? GATHER_NO_OFFLOAD : 0);
    return def->server || error_set(error, "--server HOST:PORT is needed");
}
