// Opens what a client sends, and takes each record to the module that it is for.
//
// Either function may end the connection.
#pragma once

#include "server/host/connection/connection.h"

void dispatch_packet(Host *host, Connection *connection, Channel channel, uint8_t *packet,
                     size_t size);

// Returns whether the datagram was truly this connection's.
bool dispatch_lane(Host *host, Connection *connection, Address from, uint8_t *datagram,
                   size_t size);
