#include "base/text.h"
#include "platform/flags.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char line[128];
    bool json;
    const char *file;
    FlagList sets;
    uint32_t bots;
    double seconds;
    const char *rest; // the first word that is no option
    Error error;
} Call;

static bool read_line(Call *call, const char *line) {
    *call = (Call){0};
    text_copy(call->line, sizeof call->line, line);
    char *words[16] = {0};
    char *left = call->line;
    for (size_t i = 0; left; i++) {
        words[i] = strsep(&left, " ");
    }
    const Flag flags[] = {
        {"--json", .on = &call->json, .letter = 'j'},
        {"--password-file", .text = &call->file, .letter = 'p', .is_path = true},
        {"--set", .list = &call->sets},
        {"--bots", .count = &call->bots, .min = 1, .max = 10},
        {"--seconds", .real = &call->seconds, .max = 60},
    };
    char *const *next = words;
    bool ok = flags_read(flags, COUNT_OF(flags), &next, &call->error);
    call->rest = *next;
    return ok;
}

START_TEST(options_are_read_up_to_the_first_other_word) {
    Call call;
    ck_assert(read_line(&call, "-jp a --set=x=1 --set y --bots 3 --seconds=1.5 give -100"));
    ck_assert(call.json && call.bots == 3 && call.seconds == 1.5 && call.sets.count == 2);
    ck_assert_str_eq(call.file, "a");
    ck_assert_str_eq(call.sets.items[0], "x=1");
    ck_assert_str_eq(call.rest, "give");
    free(call.sets.items);
    ck_assert(read_line(&call, "-- --json") && !call.json);
    ck_assert_str_eq(call.rest, "--json");
}
END_TEST

START_TEST(an_option_that_is_nearly_right_is_refused_by_name) {
    const char *const cases[][2] = {
        {"--password=hunter2", "unknown option --password; did you mean --password-file?"},
        {"--json --bost 1", "unknown option --bost; did you mean --bots?"},
        {"-x", "unknown option -x"},
        {"--json=yes", "--json takes no value"},
        {"--bots", "--bots needs a value"},
        {"--password-file=", "--password-file needs a value"},
        {"-p a -p b", "--password-file is given twice"},
        {"--bots 1.5", "--bots takes a whole number from 1 to 10, not \"1.5\""},
        {"--seconds nan", "--seconds takes a number from 0 to 60, not \"nan\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Call call;
        ck_assert(!read_line(&call, cases[i][0]));
        ck_assert_str_eq(call.error.message, cases[i][1]);
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, options_are_read_up_to_the_first_other_word);
    tcase_add_test(tests, an_option_that_is_nearly_right_is_refused_by_name);
}
