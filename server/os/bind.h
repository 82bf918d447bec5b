// Turns the address and port of a settings section into a bound socket, or into advice.
#pragma once

#include "base/error.h"
#include "protocol/address.h"

#include <sys/socket.h>

// `name` is an address, or a hostname that has an IPv4 one. It may block. `type` is SOCK_STREAM, or
// SOCK_DGRAM, which ENet holds to IPv4.
bool bind_resolve(int type, const char *name, uint16_t port, const char *section, Address *address,
                  Error *error);

// Returns a non-blocking socket of `type`, or -1. A port of 0 becomes the one that was picked. The
// address :: takes both families.
int bind_socket(int type, Address *address, const char *section, Error *error);

// Returns the listener's next connection, non-blocking, or -1.
int bind_accept(int listener, Address *from);
