#include "libgather/net/client_enet.h"

#include "platform/clock.h"
#include "protocol/limits.h"

#include <errno.h>
#include <string.h>

enum {
    CLOCK_STEP_MIN_MS = 250,
    WAITING_SIZE_MAX = 4 << 20, // of packets that wait for an earlier one
    PEER_TIMEOUT_MS = 60000,    // the core gives up first, by a clock that cannot step
    PING_INTERVAL_MS = 2000     // a quarter of ENet's rate, since a server answers thousands
};

// Left to itself, ENet aborts when memory runs out. With this, its functions fail.
static void ENET_CALLBACK ignore_no_memory(void) {
}

GatherResult client_enet_create(ENetInterceptCallback intercept, void *context, ENetHost **host) {
    if (enet_initialize_with_callbacks(ENET_VERSION,
                                       &(ENetCallbacks){.no_memory = ignore_no_memory}) != 0) {
        return GATHER_ERROR_SYSTEM;
    }
    errno = 0;
    ENetHost *made = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0);
    if (!made) {
        GatherResult result = errno == ENOMEM ? GATHER_ERROR_MEMORY : GATHER_ERROR_SYSTEM;
        enet_deinitialize();
        return result;
    }
    made->mtu = DATAGRAM_SIZE_MAX;
    made->maximumPacketSize = SERVER_PACKET_SIZE_MAX;
    made->maximumWaitingData = WAITING_SIZE_MAX;
    made->intercept = intercept;
    // The peer copied the host's MTU when it was made, and copies it again only when it is reset.
    enet_peer_reset(made->peers);
    made->peers->data = context;
    *host = made;
    return GATHER_OK;
}

void client_enet_destroy(ENetHost *host) {
    enet_host_destroy(host);
    enet_deinitialize();
}

void *client_enet_context(const ENetHost *host) {
    return host->peers->data;
}

ENetPeer *client_enet_connect(ENetHost *host, Address server) {
    ENetAddress address = {.port = server.port};
    address_to_ipv4(server, &address.host);
    ENetPeer *peer = enet_host_connect(host, &address, CHANNEL_COUNT, 0);
    if (!peer) {
        return NULL;
    }
    // ENet reports success even if it could not queue its request, which would have had a number.
    if (peer->outgoingReliableSequenceNumber == 0) {
        enet_peer_reset(peer);
        return NULL;
    }
    enet_peer_timeout(peer, 0, PEER_TIMEOUT_MS, PEER_TIMEOUT_MS);
    enet_peer_ping_interval(peer, PING_INTERVAL_MS);
    return peer;
}

bool client_enet_reads_disconnect(const ENetHost *host) {
    size_t header_size = host->receivedData[0] & (ENET_PROTOCOL_HEADER_FLAG_SENT_TIME >> 8)
                             ? sizeof(ENetProtocolHeader)
                             : offsetof(ENetProtocolHeader, sentTime);
    // The sender empties its queues for such a disconnect, so it is the first command.
    return host->receivedDataLength > header_size &&
           (host->receivedData[header_size] & ENET_PROTOCOL_COMMAND_MASK) ==
               ENET_PROTOCOL_COMMAND_DISCONNECT;
}

bool client_enet_has_memory(void) {
    ENetPacket *trial = enet_packet_create(NULL, DATAGRAM_SIZE_MAX, 0);
    bool allocated = trial != NULL;
    enet_packet_destroy(trial);
    return allocated;
}

static uint32_t monotonic_ms(void) {
    return (uint32_t)(clock_monotonic_us() / US_PER_MS);
}

SteadyClock client_enet_start_clock(void) {
    return (SteadyClock){enet_time_get() - monotonic_ms()};
}

void client_enet_hold_clock(SteadyClock clock) {
    int32_t step_ms = (int32_t)(enet_time_get() - monotonic_ms() - clock.offset_ms);
    if (step_ms > CLOCK_STEP_MIN_MS || step_ms < -CLOCK_STEP_MIN_MS) {
        enet_time_set(monotonic_ms() + clock.offset_ms);
    }
}
