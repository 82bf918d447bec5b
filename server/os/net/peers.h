// The life of each ENet connection, from its first datagram to its slot being free again. This is
// the host's Transport.
#pragma once

#include "server/host/host.h"
#include "server/os/net/udp.h"

typedef struct Peers Peers;

Peers *peers_create(Udp *udp, Error *error);

// Whoever is still connected is told once that the server has gone.
void peers_destroy(Peers *peers);

Transport peers_transport(Peers *peers);

void peers_set_time(Peers *peers, uint64_t now_us);

// Takes a datagram that is ENet's, and tells the host what follows from it.
void peers_receive(Peers *peers, Host *host, const Datagram *datagram);

// Resends, pings and times out, if that is due. It may call the host.
void peers_sweep(Peers *peers, Host *host);
uint64_t peers_next_sweep_us(const Peers *peers);

// Sends what the host has queued.
void peers_flush(Peers *peers);

// Whether no connection is open or closing.
bool peers_are_gone(const Peers *peers);
