// A range of addresses, as in 192.0.2.0/24 or 2001:db8::/48. The narrowest is one IPv4 address, or
// an IPv6 /64.
#pragma once

#include "protocol/address.h"

// This is also how a ban is stored. The family needs no member: a range is IPv4 if `first` and
// `prefix_bits` both fit in 32 bits, which leaves out only IPv6's reserved ::/32 and what holds it.
typedef struct {
    uint64_t first; // an IPv4 address, or the first 64 bits of an IPv6 one
    uint32_t prefix_bits;
} Network;

// The narrowest that holds the address.
Network network_of(Address address);

// An address, with or without `/BITS`. An IPv6 range is widened to its /64.
bool network_parse(const char *text, Network *network);
AddressText network_text(Network network);

bool network_contains(Network network, Address address);

// For a table of fixed size, whose buckets addresses must share. Whoever has an IPv6 /48 has 65,536
// subscribers' addresses, so all those get only 16 keys between them, and a /32 gets 256.
uint64_t network_bucket_key(Address address);
