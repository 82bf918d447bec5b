#include "server/host/dates.h"
#include "tests/support/suite.h"

#include <string.h>

START_TEST(a_clear_duration_is_read_up_to_its_reason) {
    const struct {
        const char *text;
        int64_t seconds;
        const char *rest;
    } cases[] = {{"7days", 7 * S_PER_DAY, ""},
                 {"7 Days of spam", 7 * S_PER_DAY, " of spam"},
                 {"30min", 1800, ""},
                 {"30m", 1800, ""},
                 {"1mo", 30 * S_PER_DAY, ""},
                 {"1.5h", 5400, ""},
                 {"1d12H30M5s", 131405, ""},
                 {"1d 12h spam", 129600, " spam"},
                 {"1 hour 30 minutes", 5400, ""},
                 {"7d 3 strikes", 7 * S_PER_DAY, " 3 strikes"},
                 {"7d 2 hours of spam", 7 * S_PER_DAY, " 2 hours of spam"},
                 {"99999999999999999999y", FOREVER_S, ""},
                 {"Forever 3 strikes", FOREVER_S, " 3 strikes"},
                 {"permanent", FOREVER_S, ""},
                 {"", FOREVER_S, ""},
                 {"made a second account", FOREVER_S, "made a second account"},
                 {"broke rule 3 all day", FOREVER_S, "broke rule 3 all day"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t seconds;
        size_t length;
        ck_assert_msg(duration_read(cases[i].text, &seconds, &length, NULL), "%s", cases[i].text);
        ck_assert_int_eq(seconds, cases[i].seconds);
        ck_assert_str_eq(cases[i].text + length, cases[i].rest);
    }
}
END_TEST

START_TEST(an_unclear_duration_is_refused) {
    const char *const texts[] = {"24",
                                 "1M",
                                 "1 M",
                                 "1y1M",
                                 "0",
                                 "0s",
                                 "1h30",
                                 "-5m",
                                 "1,5h",
                                 ".5h",
                                 "7dyas",
                                 "1e3s",
                                 "7d,",
                                 "\uff17d",
                                 "2:30",
                                 "2030-01-31",
                                 "3 strikes",
                                 "week",
                                 "a week",
                                 "tomorrow",
                                 "for 7 days",
                                 "griefing 7d",
                                 "spam (two weeks)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        int64_t seconds;
        size_t length;
        Error error;
        ck_assert_msg(!duration_read(texts[i], &seconds, &length, &error), "%s", texts[i]);
        ck_assert_ptr_nonnull(strstr(error.message, "DURATION"));
    }
}
END_TEST

START_TEST(an_end_is_always_worded) {
    ck_assert_str_eq(date_until(86400).text, " until 1970-01-02 00:00:00 UTC");
    ck_assert_str_eq(date_until(FOREVER_S).text, " for ever");
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_clear_duration_is_read_up_to_its_reason);
    tcase_add_test(tests, an_unclear_duration_is_refused);
    tcase_add_test(tests, an_end_is_always_worded);
}
