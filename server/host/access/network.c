#include "server/host/access/network.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum {
    IPV4_BITS = 32,
    IPV6_BITS = 128
};

static bool is_ipv4(Network network) {
    return network.first <= UINT32_MAX && network.prefix_bits <= IPV4_BITS;
}

// `network` is one that network_of made.
static Network widen(Network network, uint32_t prefix_bits) {
    uint32_t spare_bits = network.prefix_bits - MIN_OF(prefix_bits, network.prefix_bits);
    uint64_t first = spare_bits < 64 ? network.first >> spare_bits << spare_bits : 0;
    return (Network){first, network.prefix_bits - spare_bits};
}

Network network_of(Address address) {
    Network network = {.prefix_bits = address_is_ipv4(address) ? IPV4_BITS : IPV6_SUBNET_BITS};
    const uint8_t *bytes = address.ip + (address_is_ipv4(address) ? 12 : 0);
    for (size_t i = 0; i < network.prefix_bits / 8; i++) {
        network.first = network.first << 8 | bytes[i];
    }
    return network;
}

bool network_parse(const char *text, Network *network) {
    size_t length = strcspn(text, "/");
    AddressText ip;
    text_format(ip.text, sizeof ip.text, "%.*s", (int)length, text);
    Address address;
    int64_t width = strchr(ip.text, ':') ? IPV6_BITS : IPV4_BITS;
    int64_t bits = width;
    if (!address_parse(ip.text, &address) || address.port != 0 ||
        (text[length] == '/' && !number_parse_integer(text + length + 1, 0, width, &bits))) {
        return false;
    }
    if (address_is_ipv4(address)) {
        bits -= width - IPV4_BITS; // ::ffff:192.0.2.0/120 is 192.0.2.0/24
    }
    *network = widen(network_of(address), (uint32_t)bits);
    return bits >= 0 && is_ipv4(*network) == address_is_ipv4(address);
}

AddressText network_text(Network network) {
    Address address = {0};
    for (size_t i = 0; i < sizeof network.first; i++) {
        address.ip[i] = (uint8_t)(network.first >> (56 - 8 * i));
    }
    if (is_ipv4(network)) {
        address = address_from_ipv4(address.ip + sizeof network.first - IPV4_SIZE, 0);
    }
    AddressText ip = address_text(address);
    AddressText range;
    text_format(range.text, sizeof range.text, "%s/%u", ip.text, network.prefix_bits);
    return is_ipv4(network) && network.prefix_bits == IPV4_BITS ? ip : range;
}

bool network_contains(Network network, Address address) {
    return is_ipv4(network) == address_is_ipv4(address) &&
           widen(network_of(address), network.prefix_bits).first == network.first;
}

static uint64_t one_of_sixteen(uint64_t prefix) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15; // spreads neighbours
    return prefix * golden_ratio >> 60;
}

uint64_t network_bucket_key(Address address) {
    uint64_t first = network_of(address).first;
    return address_is_ipv4(address)
               ? first
               : first >> 32 << 32 | one_of_sixteen(first >> 16) << 4 | one_of_sixteen(first);
}
