// Sending on a connection's reliable, encrypted channel.
//
// Nothing here ends a connection or calls the game or the relay, so their sinks may use it.
#pragma once

#include "server/host/connection/connection.h"

// Appends the message's record.
void reliable_encode(Buffer *records, const Message *message);

// These queue behind whatever is queued, and leave once `after` is on disk.
void reliable_send(Host *host, Connection *connection, const Message *message, CommitNumber after);
void reliable_send_records(Host *host, Connection *connection, const uint8_t *records, size_t size,
                           CommitNumber after);

// To the player and everyone who sees them, or to every player.
void reliable_broadcast(Host *host, Connection *about, const Message *message, CommitNumber after);
void reliable_send_all(Host *host, const Message *message, CommitNumber after);

// Goes ahead of the queue. It is for saying why the queue is not moving.
void reliable_send_now(Host *host, Connection *connection, const uint8_t *records, size_t size);

// Hands the transport all that may leave.
void reliable_flush(Host *host, Connection *connection);

// Bytes that are queued here or in the transport.
size_t reliable_backlog(const Host *host, const Connection *connection);
