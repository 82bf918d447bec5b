// A bad link: a UDP proxy on loopback that loses and delays datagrams both ways, and limits the
// rate towards each client's socket. It prints its port, and runs until it is stopped.
#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"
#include "bench/relay/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>

enum {
    DATAGRAM_SIZE = 1500,
    HEADERS_SIZE = 28,
    BUFFER_MS = 300, // before a limited link; what finds it full is dropped
    DELAY_MAX_MS = 1000,
    WHEEL_MS = 4096,
    EVENTS_MAX = 1024
};

#define LISTENER UINT32_MAX

typedef struct {
    struct sockaddr_in client;
    int socket; // to the server
    uint64_t busy_until_us;
} Flow;

typedef struct {
    size_t flow;
    bool is_to_client;
    size_t size;
    uint8_t data[DATAGRAM_SIZE];
} Packet;

typedef struct {
    uint16_t server_port;
    uint32_t loss_percent;
    uint32_t delay_ms;
    uint32_t jitter_ms;
    uint64_t kbit_per_s;

    int listener;
    int poller;
    Random random;
    uint64_t now_us;
    ARRAY(Flow) flows;
    Map flows_by_port;
    ARRAY(Packet *) wheel[WHEEL_MS]; // by the millisecond in which they leave
} Proxy;

static void hold(Proxy *proxy, const Packet *packet) {
    uint64_t leaves_us = proxy->now_us;
    if (packet->is_to_client && proxy->kbit_per_s > 0) {
        Flow *flow = &proxy->flows.items[packet->flow];
        if (flow->busy_until_us > proxy->now_us + BUFFER_MS * US_PER_MS) {
            return;
        }
        leaves_us = MAX_OF(flow->busy_until_us, leaves_us) +
                    (packet->size + HEADERS_SIZE) * 8 * US_PER_MS / proxy->kbit_per_s;
        flow->busy_until_us = leaves_us;
    }
    if (random_below(&proxy->random, 100) >= proxy->loss_percent) {
        uint64_t leaves_ms = leaves_us / US_PER_MS + proxy->delay_ms - proxy->jitter_ms +
                             random_below(&proxy->random, 2 * proxy->jitter_ms + 1);
        Packet *copy = memcpy(memory_alloc(1, sizeof *copy), packet, sizeof *copy);
        ARRAY_PUSH(&proxy->wheel[leaves_ms % WHEEL_MS], copy);
    }
}

static size_t flow_of(Proxy *proxy, struct sockaddr_in client) {
    size_t flow = proxy->flows.count;
    if (!map_get(&proxy->flows_by_port, &client.sin_port, sizeof client.sin_port, &flow)) {
        map_put(&proxy->flows_by_port, &client.sin_port, sizeof client.sin_port, flow);
        ARRAY_PUSH(&proxy->flows, (Flow){client, support_connect(proxy->server_port), 0});
        support_watch(proxy->poller, proxy->flows.items[flow].socket, (uint32_t)flow);
    }
    return flow;
}

static void receive(Proxy *proxy, uint32_t tag) {
    Packet packet = {.flow = tag, .is_to_client = tag != LISTENER};
    int socket = packet.is_to_client ? proxy->flows.items[tag].socket : proxy->listener;
    for (;;) {
        struct sockaddr_in from = {0};
        ssize_t size = recvfrom(socket, packet.data, sizeof packet.data, 0,
                                (struct sockaddr *)&from, &(socklen_t){sizeof from});
        if (size < 0) {
            return;
        }
        packet.size = (size_t)size;
        packet.flow = packet.is_to_client ? tag : flow_of(proxy, from);
        hold(proxy, &packet);
    }
}

static void release(Proxy *proxy, size_t spoke) {
    for (size_t i = 0; i < proxy->wheel[spoke].count; i++) {
        Packet *packet = proxy->wheel[spoke].items[i];
        Flow *flow = &proxy->flows.items[packet->flow];
        if (packet->is_to_client) {
            sendto(proxy->listener, packet->data, packet->size, 0, (struct sockaddr *)&flow->client,
                   sizeof flow->client);
        } else {
            send(flow->socket, packet->data, packet->size, 0);
        }
        free(packet);
    }
    proxy->wheel[spoke].count = 0;
}

int main(int argc, char **argv) {
    support_expect_arguments(argc, 5,
                             "proxy SERVER_PORT LOSS_PERCENT DELAY_MS JITTER_MS KBIT_PER_S");
    Proxy *proxy = memory_alloc(1, sizeof *proxy);
    proxy->server_port = (uint16_t)support_number(argv[1], 1, UINT16_MAX);
    proxy->loss_percent = (uint32_t)support_number(argv[2], 0, 100);
    proxy->delay_ms = (uint32_t)support_number(argv[3], 0, DELAY_MAX_MS);
    proxy->jitter_ms = (uint32_t)support_number(argv[4], 0, proxy->delay_ms);
    proxy->kbit_per_s = (uint64_t)support_number(argv[5], 0, 1000000);
    proxy->poller = epoll_create1(0);
    proxy->listener = support_listen();
    support_watch(proxy->poller, proxy->listener, LISTENER);

    for (uint64_t released_ms = support_tick() / US_PER_MS;;) {
        proxy->now_us = support_tick();
        struct epoll_event events[EVENTS_MAX];
        int count = epoll_wait(proxy->poller, events, EVENTS_MAX, 0);
        for (int i = 0; i < count; i++) {
            receive(proxy, events[i].data.u32);
        }
        for (; released_ms <= proxy->now_us / US_PER_MS; released_ms++) {
            release(proxy, released_ms % WHEEL_MS);
        }
    }
}
