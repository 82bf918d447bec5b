// An IPv4 address and port, which is all that ENet has.
#pragma once

#include "base/common.h"

typedef struct {
    uint8_t ip[4];
    uint16_t port;
} Address;

typedef struct {
    char text[sizeof "255.255.255.255:65535"];
} AddressText;

bool address_same_host(Address a, Address b);
bool address_is_loopback(Address address);

// "192.0.2.1:10578", or without the port where it is 0.
AddressText address_text(Address address);
