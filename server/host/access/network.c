#include "server/host/access/network.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static uint32_t mask_of(uint32_t prefix_bits) {
    return (uint32_t)(UINT64_MAX << (32 - prefix_bits));
}

Network network_of(Address address) {
    Network network = {.prefix_bits = 32};
    for (size_t i = 0; i < sizeof address.ip; i++) {
        network.first = network.first << 8 | address.ip[i];
    }
    return network;
}

// Reads up to three digits, and steps past them.
static bool take_number(const char **text, uint32_t max, uint32_t *number) {
    size_t digits = strspn(*text, "0123456789");
    *number = (uint32_t)strtoul(*text, NULL, 10);
    *text += digits;
    return digits >= 1 && digits <= 3 && *number <= max;
}

bool network_parse(const char *text, Network *network) {
    *network = (Network){.prefix_bits = 32};
    for (int i = 0; i < 4; i++) {
        uint32_t byte;
        if ((i > 0 && *text++ != '.') || !take_number(&text, UINT8_MAX, &byte)) {
            return false;
        }
        network->first = network->first << 8 | byte;
    }
    if (*text == '/') {
        text++;
        if (!take_number(&text, 32, &network->prefix_bits)) {
            return false;
        }
    }
    network->first &= mask_of(network->prefix_bits);
    return *text == '\0';
}

AddressText network_text(Network network) {
    AddressText out;
    uint32_t ip = network.first;
    text_format(out.text, sizeof out.text, "%u.%u.%u.%u/%u", ip >> 24, ip >> 16 & 0xff,
                ip >> 8 & 0xff, ip & 0xff, network.prefix_bits);
    if (network.prefix_bits == 32) {
        *strchr(out.text, '/') = '\0';
    }
    return out;
}

bool network_contains(Network network, Address address) {
    return (network_of(address).first & mask_of(network.prefix_bits)) == network.first;
}
