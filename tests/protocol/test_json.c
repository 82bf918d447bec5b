#include "base/common.h"
#include "protocol/json.h"
#include "protocol/limits.h"
#include "tests/support/suite.h"

#include <string.h>

START_TEST(what_every_parser_reads_alike_is_valid) {
    static const char *const TEXTS[] = {"null",
                                        " true ",
                                        "-0",
                                        "1.5e-3",
                                        "[]",
                                        "{ }",
                                        "\"å\\n\\u00e5\\ud83d\\ude00\"",
                                        "{\"a\" : [1, {\"\":false}],\r\n\"b\":\"\\\\\"}"};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        ck_assert_msg(json_check(TEXTS[i]) == JSON_VALID, "%s", TEXTS[i]);
    }
}
END_TEST

START_TEST(what_only_some_parsers_take_is_not) {
    static const char *const TEXTS[] = {"",
                                        "01",
                                        "1.",
                                        ".5",
                                        "+1",
                                        "1e",
                                        "NaN",
                                        "nul",
                                        "[1,]",
                                        "[1",
                                        "{\"a\"}",
                                        "{a:1}",
                                        "1 2",
                                        "\"",
                                        "\"\\",
                                        "\"\t\"",
                                        "\"\\x\"",
                                        "\"\\u12\"",
                                        "\"\\u0000\"",
                                        "\"\\ud83d\"",
                                        "\"\\ude00\"",
                                        "\xef\xbb\xbf[]",
                                        "12345678901234567890123456789012345678901"};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        ck_assert_msg(json_check(TEXTS[i]) == JSON_INVALID, "%s", TEXTS[i]);
    }
}
END_TEST

START_TEST(depth_has_a_limit) {
    for (size_t depth = JSON_DEPTH_MAX; depth <= JSON_DEPTH_MAX + 1; depth++) {
        char text[2 * JSON_DEPTH_MAX + 3] = "";
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        ck_assert_int_eq(json_check(text), depth > JSON_DEPTH_MAX ? JSON_TOO_DEEP : JSON_VALID);
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, what_every_parser_reads_alike_is_valid);
    tcase_add_test(tests, what_only_some_parsers_take_is_not);
    tcase_add_test(tests, depth_has_a_limit);
}
