// Opens what a client sends, and takes each record to the module that it is for: a login to the
// access checks, a pose to the relay, and the rest to the table of requests.
//
// Any of these may end the connection.
#pragma once

#include "server/host/connection/connections.h"

typedef struct Host Host;

void dispatch_packet(Host *host, Connection *connection, Channel channel, uint8_t *packet,
                     size_t size);

// Judges a login, or judges again one that had to wait, and welcomes the player if it passes.
void dispatch_login(Host *host, uint16_t slot, const LoginMessage *login);

// A datagram that claims to be some player's.
void dispatch_lane(Host *host, Address from, uint8_t *datagram, size_t size);

// Tries the requests again that have been waiting for the database.
void dispatch_resume_requests(Host *host);
