// Turns the address and port of a settings section into a bound socket, or into advice.
#pragma once

#include "base/error.h"
#include "protocol/address.h"

#include <netinet/in.h>

// `name` is an IPv4 address, or a host name that has one. It may block.
bool bind_resolve(const char *name, uint16_t port, const char *section, Address *address,
                  Error *error);

// Returns a non-blocking socket of `type`, or -1. A port of 0 becomes the one that was picked.
int bind_socket(int type, Address *address, const char *section, Error *error);

struct sockaddr_in bind_name_of(Address address);
Address bind_address_of(const struct sockaddr_in *name);
