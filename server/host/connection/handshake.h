// The server's side of the greeting and of the Noise handshake.
#pragma once

#include "server/host/connection/connection.h"

// Takes the next packet. A wrong one ends the connection.
void handshake_take_packet(Host *host, Connection *connection, uint8_t *packet, size_t size);

// Sends the frozen refusal, which any release can read.
void handshake_refuse(Host *host, const Connection *connection, DisconnectReason reason,
                      const char *message);

void handshake_free(Connection *connection);
