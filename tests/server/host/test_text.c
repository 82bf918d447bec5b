// The host's own small languages.

#include "base/text.h"
#include "server/host/access/network.h"
#include "server/host/console/words.h"
#include "server/host/dates.h"
#include "server/host/names.h"
#include "tests/server/host/operator.h"

#include <stdlib.h>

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
    const char *const names[] = {"",        "  ",   "\u200b\u200d", "\u3164",
                                 "\u0301",  "a\nb", "\x1b[2J",      "a\xc2\x9b",
                                 "a\u2028", "\xff", "#12",          too_long};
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

START_TEST(lines_split_at_blanks_and_quotes) {
    const char *const cases[][2] = {
        {"  a \t b\r\n", "a|b|"},
        {"\"Ann Lee\" 'x y' -1", "Ann Lee|x y|-1|"},
        {"\"a \\\"b\\\" \\\\\" ''", "a \"b\" \\||"},
        {"O'Neil 'tis \"open", "O'Neil|'tis|\"open|"},
        {"'O'Neil Jr' c:\\x", "O'Neil Jr|c:\\x|"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Words words = words_split(cases[i][0]);
        Buffer joined = {0};
        for (size_t at = 0; at < words.list.count; at++) {
            buffer_printf(&joined, "%s|", words.list.items[at].text);
        }
        ck_assert_str_eq(buffer_text(&joined), cases[i][1]);
        buffer_free(&joined);
        words_free(&words);
    }
}
END_TEST

START_TEST(a_duration_needs_its_units) {
    int64_t seconds;
    ck_assert(duration_parse("1d12H30m5s", &seconds));
    ck_assert_int_eq(seconds, 131405);
    ck_assert(duration_parse("999999999y999999999y", &seconds));
    ck_assert_str_eq(date_text(seconds).text, "9999-12-31 23:59:59 UTC");
    const char *const others[] = {"", "3", "d", "2nd", "1h30", "-5m", "9999999999s"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ck_assert_msg(!duration_parse(others[i], &seconds), "%s", others[i]);
    }
}
END_TEST

START_TEST(a_network_holds_the_addresses_under_its_prefix) {
    Network network;
    ck_assert(network_parse("192.0.2.77/26", &network));
    ck_assert_str_eq(network_text(network).text, "192.0.2.64/26");
    ck_assert(network_contains(network, (Address)ADDRESS_IPV4(192, 0, 2, 127, 1)));
    ck_assert(!network_contains(network, (Address)ADDRESS_IPV4(192, 0, 2, 128, 1)));
    const char *const others[] = {
        "",         "1.2.3",     "1.2.3.4.5", "1.2.3.256",         "1.2.3.4/33",
        "1.2.3.4/", "1.2.3.4:5", "::/8",      "::ffff:1.2.3.4/64", "2001:db8::/129"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ck_assert_msg(!network_parse(others[i], &network), "%s", others[i]);
    }
}
END_TEST

START_TEST(a_network_of_either_family_holds_only_its_own) {
    static const struct {
        const char *typed, *shown, *inside, *outside;
    } CASES[] = {
        {"2001:db8:0:1::7", "2001:db8:0:1::/64", "2001:db8:0:1:f::", "2001:db8:0:2::7"},
        {"FD00:1::/32", "fd00:1::/32", "fd00:1:ffff::1", "253.0.0.1"},
        {"::ffff:192.0.2.9/120", "192.0.2.0/24", "192.0.2.1", "0:0:c000:201::"},
        {"::1", "::/64", "::1", "192.0.2.1"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Network network;
        Address address;
        ck_assert(network_parse(CASES[i].typed, &network));
        AddressText shown = network_text(network);
        ck_assert_str_eq(shown.text, CASES[i].shown);
        ck_assert(address_parse(CASES[i].inside, &address) && network_contains(network, address));
        ck_assert(address_parse(CASES[i].outside, &address) && !network_contains(network, address));
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, names_that_differ_by_case_spacing_or_form_are_one);
    tcase_add_test(tests, a_name_is_tidied_and_keeps_its_script);
    tcase_add_test(tests, a_name_that_steers_or_shows_nothing_is_refused);
    tcase_add_test(tests, a_sentence_is_cut_between_characters);
    tcase_add_test(tests, lines_split_at_blanks_and_quotes);
    tcase_add_test(tests, a_duration_needs_its_units);
    tcase_add_test(tests, a_network_of_either_family_holds_only_its_own);
    tcase_add_test(tests, a_network_holds_the_addresses_under_its_prefix);
}
