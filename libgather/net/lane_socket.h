// The pose lane's own UDP socket. It has a deep buffer, which ENet's lacks, and on Linux one read
// can take a whole batch.
#pragma once

#include "base/common.h"

#include <enet/enet.h>

enum {
    LANE_READ_SIZE = 65536 // the most that the kernel joins into one read
};

typedef enum {
    LANE_READ_DATA,
    LANE_READ_NOTHING,
    LANE_READ_REFUSED // the server's machine says that nothing listens on the port
} LaneReadResult;

// Datagrams that lie end to end. All but the last are `datagram_size` long.
typedef struct {
    size_t size;
    size_t datagram_size;
    uint8_t bytes[LANE_READ_SIZE];
} LaneRead;

// Returns ENET_SOCKET_NULL on failure. Close it with enet_socket_destroy.
ENetSocket lane_socket_open(bool offload);

// From now on it talks to this address, and hears no other.
void lane_socket_aim(ENetSocket socket, const ENetAddress *server);

// Returns false if the last datagram was refused, as in LANE_READ_REFUSED.
bool lane_socket_send(ENetSocket socket, const uint8_t *datagram, size_t size);

LaneReadResult lane_socket_read(ENetSocket socket, LaneRead *read);
