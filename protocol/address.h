// An IP address of either family, and a port.
#pragma once

#include "base/common.h"

#include <string.h>

enum {
    IPV4_SIZE = 4,
    IPV6_SUBNET_BITS = 64, // the least that a provider gives to one customer
    ADDRESS_TEXT_SIZE = sizeof "[ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255]:65535"
};

// An IPv4 address is held in its IPv4-mapped form, ::ffff:a.b.c.d, so it has one value whichever
// kind of socket it came through.
typedef struct {
    uint8_t ip[16]; // in network order
    uint16_t port;
} Address;

typedef struct {
    char text[ADDRESS_TEXT_SIZE];
} AddressText;

// An initializer.
#define ADDRESS_IPV4(a, b, c, d, port)                                                             \
    { {[10] = 0xff, 0xff, a, b, c, d}, port }

// The bytes are in network order, as in `struct in_addr`.
Address address_from_ipv4(const void *bytes, uint16_t port);
void address_to_ipv4(Address address, void *bytes);

bool address_is_ipv4(Address address);
bool address_is_loopback(Address address);

// Whether it is 0.0.0.0 or ::, which a listener takes for every address of the machine.
bool address_is_any(Address address);

bool address_equal(Address a, Address b);
bool address_same_ip(Address a, Address b);

// What limits and bans count as one address: an IPv4 address, or the /64 of an IPv6 one, within
// which a client can pick a new address at will. The rest, and the port, are zero.
Address address_subscriber(Address address);
bool address_same_subscriber(Address a, Address b);

// "192.0.2.1:10578" or "[2001:db8::1]:10578". Where the port is 0, the address alone.
AddressText address_text(Address address);

// Reads whatever address_text writes. It looks up no name.
bool address_parse(const char *text, Address *address);

// Where the host stands in "HOST:PORT", or in a URL.
typedef struct {
    const char *start;
    int length;
} AddressHost;

static inline AddressHost address_host_of(const char *text) {
    const char *scheme_end = strstr(text, "://");
    const char *start = scheme_end ? scheme_end + strlen("://") : text;
    size_t brackets = *start == '[' ? strcspn(start, "]") : 0;
    return (AddressHost){start, (int)(brackets + strcspn(start + brackets, ":/"))};
}
