#include "tests/support/suite.h"

#include <sodium.h>
#include <stdlib.h>

// Only a hang reaches this: speed is for the benchmarks to judge.
enum {
    TIMEOUT_S = 300
};

int main(int argc, char **argv) {
    (void)argc;
    if (sodium_init() < 0) {
        return EXIT_FAILURE;
    }
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, TIMEOUT_S);
    test_register(tests);

    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
