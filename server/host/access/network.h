// A range of IPv4 addresses, as in 192.0.2.0/24.
#pragma once

#include "protocol/address.h"

typedef struct {
    uint32_t first;
    uint32_t prefix_bits; // 32 for one address
} Network;

Network network_of(Address address);

// An address, with or without `/BITS`.
bool network_parse(const char *text, Network *network);
AddressText network_text(Network network);

bool network_contains(Network network, Address address);
