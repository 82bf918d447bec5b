// The host's own small languages.

#include "base/text.h"
#include "server/host/access.h"
#include "server/host/access/network.h"
#include "server/host/console/command.h"
#include "tests/server/host/operator.h"

#include <stdlib.h>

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
    tcase_add_test(tests, lines_split_at_blanks_and_quotes);
    tcase_add_test(tests, a_network_of_either_family_holds_only_its_own);
    tcase_add_test(tests, a_network_holds_the_addresses_under_its_prefix);
}
