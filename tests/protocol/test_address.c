#include "protocol/address.h"
#include "tests/support/suite.h"

static Address parsed(const char *text) {
    Address address;
    ck_assert_msg(address_parse(text, &address), "%s", text);
    return address;
}

START_TEST(an_address_reads_back_as_it_is_written) {
    const char *const texts[] = {"192.0.2.1", "192.0.2.1:10578", "2001:db8::1", "[2001:db8::1]:443",
                                 "[1111:2222:3333:4444:5555:6666:7777:8888]:65535"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        AddressText written = address_text(parsed(texts[i]));
        ck_assert_str_eq(written.text, texts[i]);
    }
    const char *const others[] = {"",      ":1", "[", "1.2.3", "1.2.3.4:", "1.2.3.4:65536",
                                  "[::1]", "a:1"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ck_assert_msg(!address_parse(others[i], &(Address){0}), "%s", others[i]);
    }
}

START_TEST(a_mapped_address_is_the_ipv4_one) {
    ck_assert(
        address_equal(parsed("[::ffff:192.0.2.1]:7"), (Address)ADDRESS_IPV4(192, 0, 2, 1, 7)));
    ck_assert(address_is_loopback(parsed("::ffff:127.0.0.1")));
    ck_assert(address_is_loopback(parsed("::1")));
    ck_assert(!address_is_loopback(parsed("7f00::1")));
    ck_assert(!address_is_loopback(parsed("2001:db8::127.0.0.1")));
}

START_TEST(a_subscriber_is_one_ipv4_address_or_one_ipv6_subnet) {
    ck_assert(address_same_subscriber(parsed("2001:db8:0:1::1"), parsed("2001:db8:0:1:ffff::2")));
    ck_assert(!address_same_subscriber(parsed("2001:db8:0:1::1"), parsed("2001:db8:0:2::1")));
    ck_assert(address_same_subscriber(parsed("192.0.2.1:1"), parsed("[::ffff:192.0.2.1]:2")));
    ck_assert(!address_same_subscriber(parsed("::ffff:192.0.2.1"), parsed("::ffff:192.0.2.2")));
    ck_assert(!address_same_subscriber(parsed("192.0.2.1"), parsed("::1")));
}

void test_register(TCase *tests) {
    tcase_add_test(tests, an_address_reads_back_as_it_is_written);
    tcase_add_test(tests, a_mapped_address_is_the_ipv4_one);
    tcase_add_test(tests, a_subscriber_is_one_ipv4_address_or_one_ipv6_subnet);
}
