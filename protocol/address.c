#include "protocol/address.h"

#include "base/number.h"
#include "base/text.h"

#include <assert.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

enum {
    IPV4_AT = 12
};

static const Address IPV4_ANY = ADDRESS_IPV4(0, 0, 0, 0, 0);

Address address_from_ipv4(const void *bytes, uint16_t port) {
    Address address = ADDRESS_IPV4(0, 0, 0, 0, port);
    memcpy(address.ip + IPV4_AT, bytes, IPV4_SIZE);
    return address;
}

void address_to_ipv4(Address address, void *bytes) {
    assert(address_is_ipv4(address));
    memcpy(bytes, address.ip + IPV4_AT, IPV4_SIZE);
}

bool address_is_ipv4(Address address) {
    return memcmp(address.ip, IPV4_ANY.ip, IPV4_AT) == 0;
}

bool address_is_loopback(Address address) {
    return address_is_ipv4(address) ? address.ip[IPV4_AT] == 127
                                    : address_same_ip(address, (Address){.ip[15] = 1});
}

bool address_is_any(Address address) {
    return address_same_ip(address, IPV4_ANY) || address_same_ip(address, (Address){0});
}

bool address_equal(Address a, Address b) {
    return a.port == b.port && address_same_ip(a, b);
}

bool address_same_ip(Address a, Address b) {
    return memcmp(a.ip, b.ip, sizeof a.ip) == 0;
}

Address address_subscriber(Address address) {
    Address subscriber = {0};
    memcpy(subscriber.ip, address.ip,
           address_is_ipv4(address) ? sizeof address.ip : IPV6_SUBNET_BITS / 8);
    return subscriber;
}

bool address_same_subscriber(Address a, Address b) {
    return address_same_ip(address_subscriber(a), address_subscriber(b));
}

AddressText address_text(Address address) {
    bool is_ipv4 = address_is_ipv4(address);
    AddressText ip;
    inet_ntop(is_ipv4 ? AF_INET : AF_INET6, address.ip + (is_ipv4 ? IPV4_AT : 0), ip.text,
              sizeof ip.text);
    if (address.port == 0) {
        return ip;
    }
    AddressText out;
    text_format(out.text, sizeof out.text, is_ipv4 ? "%s:%u" : "[%s]:%u", ip.text, address.port);
    return out;
}

static bool parse_ip(const char *text, Address *address) {
    *address = IPV4_ANY;
    return inet_pton(AF_INET, text, address->ip + IPV4_AT) == 1 ||
           inet_pton(AF_INET6, text, address->ip) == 1;
}

bool address_parse(const char *text, Address *address) {
    if (parse_ip(text, address)) {
        return true;
    }
    bool bracketed = text[0] == '[';
    const char *start = text + bracketed;
    const char *end = strstr(start, bracketed ? "]:" : ":");
    int64_t port;
    if (!end || !number_parse_integer(end + bracketed + 1, 1, UINT16_MAX, &port)) {
        return false;
    }
    AddressText ip;
    text_format(ip.text, sizeof ip.text, "%.*s", (int)(end - start), start);
    bool valid = parse_ip(ip.text, address);
    address->port = (uint16_t)port;
    return valid;
}
