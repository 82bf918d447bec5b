#include "platform/flags.h"

#include "base/did_you_mean.h"
#include "base/number.h"
#include "base/text.h"

#include <assert.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLAGS_MAX = 64,
    FIRST_CODE = 256 // for the flags that have no letter
};

// The name alone is repeated, since its value may be a password.
static bool refuse(const Flag *flags, size_t flag_count, const char *word, Error *error) {
    char name[DID_YOU_MEAN_LENGTH_MAX];
    text_format(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    DidYouMean typo = {.typed = name + strspn(name, "-")};
    const char *longer = NULL;
    for (size_t i = 0; i < flag_count; i++) {
        if (strcmp(flags[i].name, name) == 0) {
            return error_set(error, "%s takes no value", name);
        }
        did_you_mean_offer(&typo, flags[i].name + 2);
        longer = strncmp(flags[i].name, name, strlen(name)) == 0 ? flags[i].name + 2 : longer;
    }
    const char *meant = longer ? longer : typo.best;
    return meant ? error_set(error, "unknown option %s; did you mean --%s?", name, meant)
                 : error_set(error, "unknown option %s", name);
}

static bool take(const Flag *flag, const char *value, Error *error) {
    int64_t count;
    if (flag->on) {
        *flag->on = true;
    } else if (flag->list) {
        ARRAY_PUSH(flag->list, value);
    } else if (flag->is_path && (*flag->text || !value[0])) {
        return error_set(error, "%s %s", flag->name, value[0] ? "is given twice" : "needs a value");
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

// getopt_long takes any clear start of a name, by which `--password secret` would name a file.
static bool is_abbreviation(const char *word, const Flag *flag) {
    return word[1] == '-' && strcspn(word, "=") != strlen(flag->name);
}

bool flags_read(const Flag *flags, size_t flag_count, char *const **words, Error *error) {
    assert(flag_count <= FLAGS_MAX);
    struct option options[FLAGS_MAX + 1] = {0};
    char letters[2 * FLAGS_MAX + sizeof "+:"] = "+:";
    for (size_t i = 0; i < flag_count; i++) {
        const Flag *flag = &flags[i];
        options[i] = (struct option){flag->name + 2, flag->on ? no_argument : required_argument,
                                     NULL, flag->letter ? flag->letter : FIRST_CODE + (int)i};
        size_t length = strlen(letters);
        if (flag->letter) {
            letters[length] = flag->letter;
            letters[length + 1] = flag->on ? '\0' : ':';
        }
    }
    // getopt_long passes over the first word, as the program's name.
    ARRAY(char *) line = {0};
    ARRAY_PUSH(&line, (char *)"");
    for (char *const *word = *words; *word; word++) {
        ARRAY_PUSH(&line, *word);
    }

    bool ok = true;
    optind = 0; // starts afresh
    while (ok) {
        const char *word = (*words)[MAX_OF(optind, 1) - 1];
        int code = getopt_long((int)line.count, line.items, letters, options, NULL);
        if (code == -1 || !word) {
            break;
        }
        size_t i = 0;
        while (i < flag_count && options[i].val != (code == ':' ? optopt : code)) {
            i++;
        }
        if (i == flag_count || is_abbreviation(word, &flags[i])) {
            ok = refuse(flags, flag_count, word, error);
        } else {
            ok = code == ':' ? error_set(error, "%s needs a value", word)
                             : take(&flags[i], optarg, error);
        }
    }
    *words += optind - 1;
    free(line.items);
    return ok;
}

bool flags_read_all(const Flag *flags, size_t flag_count, char *const *words, Error *error) {
    return flags_read(flags, flag_count, &words, error) &&
           (!*words || error_set(error, "unexpected argument \"%s\"", *words));
}
