// Sending on a connection's two unreliable paths: the lane while it is proven, and otherwise ENet.
#pragma once

#include "server/host/connection/connection.h"

// Settles the features, and draws the keys for `welcome` to carry.
void unreliable_open(Host *host, Connection *connection, uint32_t client_features,
                     DatagramKeys *keys);

Path unreliable_path(const Host *host, const Connection *connection);
size_t unreliable_datagram_size_max(Path path);

// A lane datagram is about to be sealed, or opened.
void unreliable_prefetch(const Connection *connection, bool is_sending);

// Seals in place and sends datagrams that lie end to end, all but the last of the path's full size.
void unreliable_send_datagrams(Host *host, Connection *connection, uint8_t *datagrams, size_t size);

void unreliable_send(Host *host, Connection *connection, const Message *message);

// Takes a `laneProbe` that came on the lane, and echoes it.
void unreliable_probed(Host *host, Connection *connection, Address from, uint64_t token);
