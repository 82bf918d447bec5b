// The life of each ENet connection, from its first datagram to its peer being free again. It is
// the Transport of these connections.
#pragma once

#include "server/host/host.h"
#include "server/os/udp/udp_socket.h"

typedef struct Peers Peers;

Peers *peers_create(UdpSocket *udp, Error *error);

// Whoever is still connected is told once that the server has gone.
void peers_destroy(Peers *peers);

void peers_set_time(Peers *peers, uint64_t now_us);

// Handles a datagram that is ENet's, and tells the host what follows from it.
void peers_receive(Peers *peers, Host *host, const Datagram *datagram);

// A datagram of ENet's came back from this address, where nothing listens any more.
void peers_bounced(Peers *peers, const Host *host, Address address);

// Resends, pings and times out, if that is due. It may call the host.
void peers_sweep(Peers *peers, Host *host);
uint64_t peers_next_sweep_us(const Peers *peers);

// Sends what the host has queued.
void peers_flush(Peers *peers);

// Whether no connection is open or closing.
bool peers_are_gone(const Peers *peers);
