// The quick set of seeds. scripts/soak names others in SOAK_FIRST and SOAK_COUNT, and asks for a
// trace with SOAK_TRACE and for several worlds with SOAK_WORLDS.
#include "tests/soak/soak.h"
#include "tests/support/suite.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    QUICK_SEEDS = 40
};

static int number_in(const char *variable, int otherwise) {
    const char *text = getenv(variable);
    int64_t value;
    return text && number_parse_integer(text, 0, INT32_MAX / 2, &value) ? (int)value : otherwise;
}

static void run_seed(SoakOutcome (*run)(uint64_t seed, bool verbose), int seed) {
    SoakOutcome outcome = run((uint64_t)seed, getenv("SOAK_TRACE") != NULL);
    if (number_in("SOAK_COUNT", 0) > 0) {
        printf("passed %d %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64
               "\n",
               seed, outcome.facts_checked, outcome.ledger_rows, outcome.crashes, outcome.trades,
               outcome.journeys, outcome.fencings);
    }
}

START_TEST(every_promise_holds) {
    run_seed(soak_run, _i);
}
END_TEST

START_TEST(every_promise_holds_among_worlds) {
    run_seed(soak_run_worlds, _i);
}
END_TEST

START_TEST(a_seed_of_several_worlds_gives_the_same_run_again) {
    SoakOutcome first = soak_run_worlds(1, false);
    ck_assert_uint_gt(first.ledger_rows, 20);
    ck_assert_uint_gt(first.journeys, 0);
    ck_assert_uint_eq(soak_run_worlds(1, false).digest, first.digest);
}
END_TEST

START_TEST(a_seed_gives_the_same_run_again) {
    SoakOutcome first = soak_run(1, false);
    ck_assert_uint_gt(first.facts_checked, 100);
    ck_assert_uint_gt(first.ledger_rows, 20);
    ck_assert_uint_gt(first.call_results, 0);
    ck_assert_uint_eq(soak_run(1, false).digest, first.digest);
    ck_assert_uint_ne(soak_run(2, false).digest, first.digest);
}
END_TEST

void test_register(TCase *tests) {
    int first = number_in("SOAK_FIRST", 1);
    int count = number_in("SOAK_COUNT", 0);
    int end = first + (count > 0 ? count : QUICK_SEEDS);
    if (!getenv("SOAK_WORLDS")) {
        tcase_add_loop_test(tests, every_promise_holds, first, end);
    }
    if (count == 0 || getenv("SOAK_WORLDS")) {
        tcase_add_loop_test(tests, every_promise_holds_among_worlds, first, end);
    }
    if (count == 0) {
        tcase_add_test(tests, a_seed_of_several_worlds_gives_the_same_run_again);
        tcase_add_test(tests, a_seed_gives_the_same_run_again);
        // In it, a message to one player follows a broadcast that a failing disk holds up.
        tcase_add_loop_test(tests, every_promise_holds, 3486, 3487);
    }
}
