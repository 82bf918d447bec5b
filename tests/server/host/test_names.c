#include "base/text.h"
#include "server/host/names.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

static bool same_name(const char *a, const char *b) {
    char *folded_a = names_fold(a);
    char *folded_b = names_fold(b);
    bool same = strcmp(folded_a, folded_b) == 0;
    free(folded_a);
    free(folded_b);
    return same;
}

START_TEST(names_that_differ_by_case_spacing_or_form_are_one) {
    const char *const pairs[][2] = {
        {"Ann Lee", "annlee"},      {"Ann", " A\u00a0n\u3000n "},
        {"Zo\u00eb", "ZOE\u0308"},  {"Ann", "\uff21\uff4e\uff4e"},
        {"Stra\u00dfe", "STRASSE"}, {"\ufb01n", "fin"},
        {"Ann", "A\u200bn\u00adn"}, {"Ann", "Ann\u3164"},
        {"Ann", "Ann\u2800"},       {"Ann", "\U0001d400nn"},
        {"ΟΔΟΣ", "οδος"},           {"ガ", "ｶﾞ"},
        {"Ann", "An\u034fn\ufe0f"}, {"Ann", "Ann\U000e0041"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        ck_assert_msg(same_name(pairs[i][0], pairs[i][1]), "%s", pairs[i][1]);
    }
    ck_assert(!same_name("Zoe", "Zo\u00eb"));
    ck_assert(!same_name("山田", "山口"));
}
END_TEST

START_TEST(a_name_is_tidied_and_keeps_its_script) {
    const char *const pairs[][2] = {
        {"  Ann \u00a0 Lee ", "Ann Lee"},
        {"Zoe\u0308", "Zo\u00eb"},
        {"A\u200bnn", "Ann"},
        {"山田 太郎", "山田 太郎"},
        {"<b>%s'\"", "<b>%s'\""},
        {"می\u200cخواهم", "می\u200cخواهم"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        char name[NAME_LENGTH_MAX + 1];
        ck_assert(names_clean(pairs[i][0], name, NULL));
        ck_assert_str_eq(name, pairs[i][1]);
    }
}
END_TEST

START_TEST(a_name_that_steers_or_shows_nothing_is_refused) {
    char too_long[NAME_LENGTH_MAX + 2];
    text_format(too_long, sizeof too_long, "%0*d", NAME_LENGTH_MAX + 1, 0);
    const char *const names[] = {"",     "  ",      "\u200b\u200d", "\u3164",  "\u0301",
                                 "a\nb", "\x1b[2J", "a\xc2\x9b",    "a\u2028", "\xff",
                                 "#12",  "＃12",    too_long};
    char name[NAME_LENGTH_MAX + 1];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert_msg(!names_clean(names[i], name, NULL), "name %zu", i);
    }
    ck_assert(names_clean(too_long + 1, name, NULL));
}
END_TEST

START_TEST(a_sentence_is_cut_between_characters) {
    char out[6];
    ck_assert(!names_clean_sentence(out, sizeof out, "éééé"));
    ck_assert_str_eq(out, "éé");
    ck_assert(names_clean_sentence(out, sizeof out, "\n a\x1b\xffz\r"));
    ck_assert_str_eq(out, "a  z");
}
END_TEST

static bool look_alike(const char *a, const char *b) {
    NameSkeletons left = names_skeletons(a);
    NameSkeletons right = names_skeletons(b);
    bool alike = false;
    for (size_t i = 0; i < NAME_SKELETON_COUNT; i++) {
        alike |= strcmp(left.of[i], right.of[i]) == 0;
    }
    names_free_skeletons(&left);
    names_free_skeletons(&right);
    return alike;
}

START_TEST(names_that_look_alike_share_a_skeleton) {
    const char *const alike[][2] = {{"Cara", "\u0421ara"},
                                    {"Cara", "\u0441AR\u0410"},
                                    {"Bob", "\u0412OB"},
                                    {"Bill", "BiII"},
                                    {"Bob", "B0b"},
                                    {"Tom", "Torn"},
                                    {"Pop", "\u0420\u043e\u0440"},
                                    {"Ann Lee", "\u0391nnLee"}};
    for (size_t i = 0; i < COUNT_OF(alike); i++) {
        ck_assert_msg(look_alike(alike[i][0], alike[i][1]), "%s", alike[i][1]);
    }
    const char *const distinct[] = {"Ian",  "Lan",  "Zoe",  "Zoë",   "Anna", "Анна",
                                    "Аня",  "Ivan", "Иван", "Νίκος", "山田", "山口",
                                    "محمد", "أحمد", "bot1", "bot7"};
    for (size_t a = 0; a < COUNT_OF(distinct); a++) {
        for (size_t b = 0; b < a; b++) {
            ck_assert_msg(!look_alike(distinct[a], distinct[b]), "%s, %s", distinct[a],
                          distinct[b]);
        }
    }
}
END_TEST

START_TEST(nobody_passes_for_the_server_or_its_staff) {
    const char *const reserved[] = {"Server",   "ADMIN",       "\u0410dmin", "Adm1n",      "ADMlN",
                                    "[Server]", "s e r v e r", "Moderator:", "old-orchard"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        ck_assert_msg(names_is_reserved(reserved[i], "Old Orchard"), "%s", reserved[i]);
    }
    const char *const free_names[] = {"Observer", "Badminton", "Orchard", "\U0001f332", "***"};
    for (size_t i = 0; i < COUNT_OF(free_names); i++) {
        ck_assert_msg(!names_is_reserved(free_names[i], "Old Orchard"), "%s", free_names[i]);
    }
    ck_assert(!names_is_reserved("***", ""));
}
END_TEST

START_TEST(a_redacted_name_goes_in_every_spelling_but_not_from_longer_words) {
    const Redaction redaction = {7, 3, {"Zoë Lee", "Ann", "山田"}};
    const char *const cases[][2] = {{"insulted ANN's cat, ann!", "insulted #7's cat, #7!"},
                                    {"Anna and Joann stay", "Anna and Joann stay"},
                                    {"\"zoe\u0308  lee\" ZoëLee Zoë", "\"#7\" #7 Zoë"},
                                    {"これは山田です", "これは#7です"},
                                    {"\xff Ann", "\xff #7"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[100] = "";
        memcpy(text, cases[i][0], strlen(cases[i][0]));
        names_redact(&redaction, text, sizeof text);
        ck_assert_str_eq(text, cases[i][1]);
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, names_that_differ_by_case_spacing_or_form_are_one);
    tcase_add_test(tests, a_name_is_tidied_and_keeps_its_script);
    tcase_add_test(tests, a_name_that_steers_or_shows_nothing_is_refused);
    tcase_add_test(tests, a_sentence_is_cut_between_characters);
    tcase_add_test(tests, names_that_look_alike_share_a_skeleton);
    tcase_add_test(tests, nobody_passes_for_the_server_or_its_staff);
    tcase_add_test(tests, a_redacted_name_goes_in_every_spelling_but_not_from_longer_words);
}
