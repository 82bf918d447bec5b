#include "server/os/udp/udp_server.h"

#include "base/memory.h"
#include "base/rate.h"
#include "protocol/seal.h"
#include "server/os/bind.h"
#include "server/os/udp/peers.h"
#include "server/os/udp/udp_limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TRAFFIC_WINDOW_US (100 * US_PER_MS)

struct UdpServer {
    UdpSocket *udp;
    Peers *peers;
    Log log;
    uv_poll_t poll;
    uint64_t now_us;
    bool readable;
    // A wake-up costs more than a datagram, so a busy server reads on a timer instead.
    bool busy;
    uint64_t window_start_us;
    uint64_t window_datagrams;
    uint64_t failures_logged;
    Rate failure_lines;
};

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)events;
    UdpServer *server = poll->data;
    server->readable = true;
    // libuv stops polling a socket that has an error, which here is only an ICMP message to read.
    if (status < 0) {
        uv_poll_start(poll, UV_READABLE, on_readable);
    }
}

static void warn_of_small_buffer(const UdpSocket *udp, const Settings *settings, const Log *log) {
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

UdpServer *udp_server_open(uv_loop_t *loop, const Settings *settings, const Log *log,
                           Error *error) {
    Address address;
    if (!bind_resolve(SOCK_DGRAM, settings->bind_address, (uint16_t)settings->port, "GameServer",
                      &address, error)) {
        return NULL;
    }
    UdpSocket *udp = udp_open(address, error);
    if (!udp) {
        return NULL;
    }
    Peers *peers = peers_create(udp, error);
    if (!peers) {
        udp_close(udp);
        return NULL;
    }
    warn_of_small_buffer(udp, settings, log);

    UdpServer *server = memory_alloc(1, sizeof *server);
    *server = (UdpServer){.udp = udp, .peers = peers, .log = *log, .poll.data = server};
    uv_poll_init(loop, &server->poll, udp_descriptor(udp));
    uv_poll_start(&server->poll, UV_READABLE, on_readable);
    return server;
}

static void on_closed(uv_handle_t *poll) {
    UdpServer *server = poll->data;
    peers_destroy(server->peers);
    udp_flush(server->udp);
    udp_close(server->udp);
    free(server);
}

void udp_server_close(UdpServer *server) {
    uv_close((uv_handle_t *)&server->poll, on_closed);
}

void udp_server_apply_settings(UdpServer *server, const Settings *settings) {
    udp_set_offload(server->udp, settings->use_offload);
}

Address udp_server_address(const UdpServer *server) {
    return udp_address(server->udp);
}

uint64_t udp_server_send_failures(const UdpServer *server) {
    return udp_send_failures(server->udp).count;
}

static void deliver(UdpServer *server, Host *host, const Datagram *datagram) {
    if (datagram->size == 0) {
        return;
    }
    if (datagram->data[0] == SEAL_MARK) {
        host_lane_received(host, datagram->route.remote, datagram->data, datagram->size);
    } else if (datagram->data[0] == PING_MARK) {
        uint8_t answer[PING_SIZE];
        size_t size = host_answer_ping(host, datagram->data, datagram->size, answer);
        udp_send(server->udp, datagram->route, answer, size, sizeof answer);
    } else if (!(datagram->data[0] & LANE_BIT)) {
        peers_receive(server->peers, host, datagram);
    }
}

static void read_socket(UdpServer *server, Host *host) {
    size_t count = READ_BATCH;
    for (int batch = 0; batch < READ_BATCHES_PER_TURN && count == READ_BATCH; batch++) {
        Datagram *datagrams;
        count = udp_read(server->udp, &datagrams);
        for (size_t i = 0; i < count; i++) {
            if (i + 1 < count) {
                host_prefetch(host, datagrams[i + 1].data, datagrams[i + 1].size);
            }
            deliver(server, host, &datagrams[i]);
        }
        server->window_datagrams += count;
    }
    server->readable = count == READ_BATCH;
}

// A bounce from the lane's port says nothing of the connection, which ENet's port carries.
static void read_bounces(UdpServer *server, const Host *host) {
    Datagram *bounces;
    size_t count;
    for (int batch = 0;
         batch < READ_BATCHES_PER_TURN && udp_read_bounces(server->udp, &bounces, &count);
         batch++) {
        for (size_t i = 0; i < count; i++) {
            if (bounces[i].size == 0 || !(bounces[i].data[0] & LANE_BIT)) {
                peers_bounced(server->peers, host, bounces[i].route.remote);
            }
        }
    }
}

static void adapt_to_traffic(UdpServer *server) {
    uint64_t elapsed_us = server->now_us - server->window_start_us;
    if (elapsed_us < TRAFFIC_WINDOW_US) {
        return;
    }
    bool busy = server->window_datagrams * US_PER_S / elapsed_us > BUSY_DATAGRAMS_PER_S;
    if (busy != server->busy) {
        uv_poll_start(&server->poll, busy ? 0 : UV_READABLE, on_readable);
    }
    server->busy = busy;
    server->window_start_us = server->now_us;
    server->window_datagrams = 0;
}

void udp_server_receive(UdpServer *server, Host *host, uint64_t now_us) {
    server->now_us = now_us;
    peers_set_time(server->peers, now_us);
    // Also when nothing woke us: after a stall, the host must hear its players before it misses
    // them.
    read_socket(server, host);
    read_bounces(server, host);
    peers_sweep(server->peers, host);
    adapt_to_traffic(server);
}

// One line tells of all since the last, so a route that fails all day cannot flood the log.
static void log_send_failures(UdpServer *server) {
    SendFailures failures = udp_send_failures(server->udp);
    RateLimit limit = {SEND_FAILURES_LOG_INTERVAL_S * US_PER_S, 1};
    if (failures.count > server->failures_logged &&
        rate_allow(&server->failure_lines, limit, server->now_us)) {
        uint64_t count = failures.count - server->failures_logged;
        log_event(&server->log, LOG_LEVEL_WARNING, (LogFields){.event = "send"},
                  "could not send %" PRIu64 " datagram%s; the last was to %s: %s", count,
                  count == 1 ? "" : "s", address_text(failures.last_address).text,
                  strerror(failures.last_errno));
        server->failures_logged = failures.count;
    }
}

uint64_t udp_server_send(UdpServer *server) {
    peers_flush(server->peers);
    udp_flush(server->udp);
    log_send_failures(server);
    uint64_t sweep_us = peers_next_sweep_us(server->peers);
    if (server->readable) {
        return server->now_us;
    }
    return server->busy ? MIN_OF(sweep_us, server->now_us + US_PER_MS) : sweep_us;
}

bool udp_server_is_quiet(const UdpServer *server) {
    return peers_are_gone(server->peers);
}
