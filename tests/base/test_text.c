#include "base/did_you_mean.h"
#include "base/json_print.h"
#include "base/number.h"
#include "base/text.h"
#include "base/text_file.h"
#include "tests/support/hex.h"
#include "tests/support/suite.h"

#include <string.h>

START_TEST(text_is_cut_between_characters) {
    char out[5];
    ck_assert(!text_copy(out, sizeof out, "ab€"));
    ck_assert_str_eq(out, "ab");
    ck_assert(!text_format(out, sizeof out, "%s", "a€€"));
    ck_assert_str_eq(out, "a€");
    ck_assert(text_copy(out, sizeof out, "🪓"));
    ck_assert_str_eq(out, "🪓");
}
END_TEST

START_TEST(overlong_forms_surrogates_and_stumps_are_not_utf8) {
    static const char *const BAD[] = {"\xc0\x80",         "\xe0\x80\xaf", "\xed\xa0\x80",
                                      "\xf4\x90\x80\x80", "a\xe2\x82",    "\x80"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        ck_assert(!text_is_valid(BAD[i], strlen(BAD[i])));
    }
    ck_assert(!text_is_valid("a\0b", 3));
    ck_assert(text_is_valid("Åsa 森 🪓", strlen("Åsa 森 🪓")));
}
END_TEST

START_TEST(escaping_spells_out_what_could_steer_a_terminal) {
    char out[64];
    ck_assert(text_escape(out, sizeof out, "é\n\x1b[2J\xff\xc2\x9b"));
    ck_assert_str_eq(out, "é\\n\\x1b[2J\\xff\\u009b");
    ck_assert(text_is_plain(out) && !text_is_plain("a\x1b") && !text_is_plain("\xff"));
    ck_assert(!text_escape(out, 5, "a\x1b"));
    ck_assert_str_eq(out, "a");
}
END_TEST

START_TEST(json_escapes_every_control_and_reads_back_the_same) {
    const char *text = "\x1b \x7f \xc2\x9b é\xe2\x80\xa8";
    Buffer line = {0};
    json_print_line(cJSON_CreateString(text), &line);
    ck_assert_str_eq(buffer_text(&line), "\"\\u001b \\u007f \\u009b é\\u2028\"\n");

    cJSON *json = cJSON_Parse(buffer_text(&line));
    ck_assert_str_eq(cJSON_GetStringValue(json), text);
    cJSON_Delete(json);
    buffer_free(&line);
}
END_TEST

START_TEST(a_mark_and_any_line_end_give_the_same_text) {
    static const char *const FILES[] = {"a€\n\nb", "\ufeffa€\r\n\r\nb", "a€\r\rb", "a€\n\rb"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        Buffer text = {0};
        ck_assert(text_file_decode(FILES[i], strlen(FILES[i]), &text, NULL));
        ck_assert_str_eq(buffer_text(&text), "a€\n\nb");
        buffer_free(&text);
    }
}
END_TEST

START_TEST(any_other_encoding_is_refused_with_its_line) {
    static const char *const FILES[][2] = {
        {"61 0d0a cfe0f0eeebfc", "line 2"}, // Windows-1251
        {"0a 0a 5a6feb 0a", "line 3"},      // Windows-1252
        {"fffe 6100 0a00", "line 1"},       // UTF-16
        {"6100 0a00", "line 1"},            // the same, with no mark
        {"efbbbf 61 0d e282", "line 2"},    // cut short
        {"eda0bd edb280", "line 1"},        // surrogates
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        uint8_t bytes[32];
        Buffer text = {0};
        Error error;
        ck_assert(!text_file_decode(bytes, hex_to_bytes(FILES[i][0], bytes, 32), &text, &error));
        ck_assert_ptr_nonnull(strstr(error.message, FILES[i][1]));
        ck_assert_ptr_nonnull(strstr(error.message, "save it as UTF-8"));
        buffer_free(&text);
    }
}
END_TEST

static const char *nearest_of(const char *typed) {
    DidYouMean typo = {.typed = typed};
    did_you_mean_offer(&typo, "uPort");
    did_you_mean_offer(&typo, "sPassword");
    did_you_mean_offer(&typo, "uTickMs");
    return typo.best;
}

START_TEST(a_typo_finds_its_name_and_nonsense_finds_none) {
    ck_assert_str_eq(nearest_of("uprot"), "uPort");
    ck_assert_str_eq(nearest_of("password"), "sPassword");
    ck_assert_ptr_null(nearest_of("banana"));
}
END_TEST

START_TEST(a_number_is_taken_whole_or_not_at_all) {
    static const char *const BAD[] = {"", " 1", "1x", "0x10", "nan", "inf", "1e999", "101", "-"};
    int64_t integer = 0;
    double real = 0;
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        ck_assert(!number_parse_integer(BAD[i], -100, 100, &integer));
        ck_assert(!number_parse_real(BAD[i], -100, 100, &real));
    }
    ck_assert(number_parse_integer("-100", -100, 100, &integer) && integer == -100);
    ck_assert(number_parse_real("1.75e1", -100, 100, &real) && real == 17.5);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, text_is_cut_between_characters);
    tcase_add_test(tests, overlong_forms_surrogates_and_stumps_are_not_utf8);
    tcase_add_test(tests, escaping_spells_out_what_could_steer_a_terminal);
    tcase_add_test(tests, json_escapes_every_control_and_reads_back_the_same);
    tcase_add_test(tests, a_mark_and_any_line_end_give_the_same_text);
    tcase_add_test(tests, any_other_encoding_is_refused_with_its_line);
    tcase_add_test(tests, a_typo_finds_its_name_and_nonsense_finds_none);
    tcase_add_test(tests, a_number_is_taken_whole_or_not_at_all);
}
