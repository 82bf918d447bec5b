#include "server/os/store/trusted_clock.h"
#include "tests/support/suite.h"

#define START_S INT64_C(1800000000)
#define HOUR_S INT64_C(3600)
#define YEAR_S (8760 * HOUR_S)

// Reads it so many hours after its start, with the wall clock `wrong_s` ahead. Returns how much of
// that it believes.
static int64_t believed_s(TrustedClock *clock, int64_t hours, int64_t wrong_s) {
    int64_t true_s = START_S + hours * HOUR_S;
    return trusted_clock_read(clock, hours * HOUR_S * US_PER_S, true_s + wrong_s) - true_s;
}

START_TEST(a_leap_ahead_that_is_undone_ages_nothing) {
    TrustedClock clock = trusted_clock_start(0, START_S);
    ck_assert_int_eq(believed_s(&clock, 100, 0), 0);
    ck_assert_int_eq(believed_s(&clock, 101, YEAR_S), 0);
    ck_assert_int_eq(believed_s(&clock, 123, YEAR_S), 0);
    ck_assert_int_eq(believed_s(&clock, 124, 0), 0);
    ck_assert_int_eq(believed_s(&clock, 125, YEAR_S), 0);
}
END_TEST

START_TEST(drift_a_step_back_and_a_leap_that_lasts_are_followed) {
    TrustedClock clock = trusted_clock_start(0, START_S);
    ck_assert_int_eq(believed_s(&clock, 1, 2), 2);
    ck_assert_int_eq(believed_s(&clock, 2, -YEAR_S), -YEAR_S);
    ck_assert_int_eq(believed_s(&clock, 25, YEAR_S), -YEAR_S);
    ck_assert_int_eq(believed_s(&clock, 26, YEAR_S), YEAR_S);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_leap_ahead_that_is_undone_ages_nothing);
    tcase_add_test(tests, drift_a_step_back_and_a_leap_that_lasts_are_followed);
}
