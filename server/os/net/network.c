#include "server/os/net/network.h"

#include "base/memory.h"
#include "protocol/seal.h"
#include "server/os/limits.h"
#include "server/os/net/bind.h"
#include "server/os/net/peers.h"

#include <stdlib.h>

#define TRAFFIC_WINDOW_US (100 * US_PER_MS)

struct Network {
    Udp *udp;
    Peers *peers;
    uv_poll_t poll;
    uint64_t now_us;
    bool readable;
    // A wake-up costs more than a datagram, so a busy server reads on a timer instead.
    bool busy;
    uint64_t window_start_us;
    uint64_t window_datagrams;
};

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    Network *network = poll->data;
    network->readable = true;
}

static void warn_of_small_buffer(const Udp *udp, const Settings *settings, const Log *log) {
    size_t size = udp_receive_buffer_size(udp);
    if (size / SOCKET_BUFFER_PER_PLAYER < settings->max_player_count &&
        !address_is_loopback(udp_address(udp))) {
        log_line(log, LOG_LEVEL_WARNING,
                 "the system limits the socket's buffer to %zu KiB, which suits about %zu players; "
                 "for more, run: sysctl -w net.core.rmem_max=%d net.core.wmem_max=%d",
                 size / 1024, size / SOCKET_BUFFER_PER_PLAYER, SOCKET_BUFFER_SIZE,
                 SOCKET_BUFFER_SIZE);
    }
}

Network *network_open(uv_loop_t *loop, const Settings *settings, const Log *log, Error *error) {
    Address address;
    if (!bind_resolve(settings->bind_address, (uint16_t)settings->port, "GameServer", &address,
                      error)) {
        return NULL;
    }
    Udp *udp = udp_open(address, error);
    if (!udp) {
        return NULL;
    }
    Peers *peers = peers_create(udp, error);
    if (!peers) {
        udp_close(udp);
        return NULL;
    }
    warn_of_small_buffer(udp, settings, log);

    Network *network = memory_alloc(1, sizeof *network);
    *network = (Network){.udp = udp, .peers = peers, .poll.data = network};
    uv_poll_init(loop, &network->poll, udp_descriptor(udp));
    uv_poll_start(&network->poll, UV_READABLE, on_readable);
    return network;
}

static void on_closed(uv_handle_t *poll) {
    Network *network = poll->data;
    peers_destroy(network->peers);
    udp_flush(network->udp);
    udp_close(network->udp);
    free(network);
}

void network_close(Network *network) {
    uv_close((uv_handle_t *)&network->poll, on_closed);
}

void network_apply_settings(Network *network, const Settings *settings) {
    udp_set_offload(network->udp, settings->use_offload);
}

Address network_address(const Network *network) {
    return udp_address(network->udp);
}

Transport network_transport(Network *network) {
    return peers_transport(network->peers);
}

static void deliver(Network *network, Host *host, const Datagram *datagram) {
    if (datagram->size == 0) {
        return;
    }
    if (datagram->data[0] == SEAL_MARK) {
        host_lane_received(host, datagram->route.remote, datagram->data, datagram->size);
    } else if (datagram->data[0] == PING_MARK) {
        uint8_t answer[PING_SIZE];
        size_t size = host_answer_ping(host, datagram->data, datagram->size, answer);
        udp_send(network->udp, datagram->route, answer, size);
    } else if (!(datagram->data[0] & LANE_BIT)) {
        peers_receive(network->peers, host, datagram);
    }
}

static void read_socket(Network *network, Host *host) {
    size_t count = READ_BATCH;
    for (int batch = 0; batch < READ_BATCHES_PER_TURN && count == READ_BATCH; batch++) {
        Datagram *datagrams;
        count = udp_read(network->udp, &datagrams);
        for (size_t i = 0; i < count; i++) {
            if (i + 1 < count) {
                host_prefetch(host, datagrams[i + 1].data, datagrams[i + 1].size);
            }
            deliver(network, host, &datagrams[i]);
        }
        network->window_datagrams += count;
    }
    network->readable = count == READ_BATCH;
}

static void adapt_to_traffic(Network *network) {
    uint64_t elapsed_us = network->now_us - network->window_start_us;
    if (elapsed_us < TRAFFIC_WINDOW_US) {
        return;
    }
    bool busy = network->window_datagrams * US_PER_S / elapsed_us > BUSY_DATAGRAMS_PER_S;
    if (busy != network->busy) {
        uv_poll_start(&network->poll, busy ? 0 : UV_READABLE, on_readable);
    }
    network->busy = busy;
    network->window_start_us = network->now_us;
    network->window_datagrams = 0;
}

void network_receive(Network *network, Host *host, uint64_t now_us) {
    network->now_us = now_us;
    peers_set_time(network->peers, now_us);
    // Also when nothing woke us: after a stall, the host must hear its players before it misses
    // them.
    read_socket(network, host);
    peers_sweep(network->peers, host);
    adapt_to_traffic(network);
}

uint64_t network_send(Network *network) {
    peers_flush(network->peers);
    udp_flush(network->udp);
    uint64_t sweep_us = peers_next_sweep_us(network->peers);
    if (network->readable) {
        return network->now_us;
    }
    return network->busy ? MIN_OF(sweep_us, network->now_us + US_PER_MS) : sweep_us;
}

bool network_is_quiet(const Network *network) {
    return peers_are_gone(network->peers);
}
