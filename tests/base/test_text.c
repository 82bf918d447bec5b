#include "base/encoding.h"
#include "base/json_print.h"
#include "base/nearest.h"
#include "base/number.h"
#include "base/text.h"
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

START_TEST(every_encoding_of_a_file_gives_the_same_text) {
    static const char *const FILES[] = {
        "61 e282ac 0a 62",          "efbbbf 61 e282ac 0d0a 62",      "61 80 0d 62 1a",
        "6100 ac20 0d00 0a00 6200", "fffe 6100 ac20 0d00 0a00 6200", "feff 0061 20ac 000a 0062",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        uint8_t bytes[32];
        Buffer text = {0};
        ck_assert(encoding_to_utf8(bytes, hex_to_bytes(FILES[i], bytes, 32), &text, NULL));
        ck_assert_str_eq(buffer_text(&text), "a€\nb");
        buffer_free(&text);
    }
}
END_TEST

START_TEST(a_binary_file_is_refused_with_its_line) {
    Buffer text = {0};
    Error error;
    ck_assert(!encoding_to_utf8("ab\ncd\0", 6, &text, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "line 2"));
    buffer_free(&text);
}
END_TEST

static const char *nearest_of(const char *typed) {
    Nearest nearest = {.typed = typed};
    nearest_offer(&nearest, "uPort");
    nearest_offer(&nearest, "sPassword");
    nearest_offer(&nearest, "uTickMs");
    return nearest.best;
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
    tcase_add_test(tests, every_encoding_of_a_file_gives_the_same_text);
    tcase_add_test(tests, a_binary_file_is_refused_with_its_line);
    tcase_add_test(tests, a_typo_finds_its_name_and_nonsense_finds_none);
    tcase_add_test(tests, a_number_is_taken_whole_or_not_at_all);
}
