#include "protocol/limits.h"
#include "server/os/limits.h"
#include "server/os/net/engine.h"
#include "server/os/net/screen.h"
#include "tests/support/suite.h"

#include <poll.h>
#include <string.h>

#define LOOPBACK ((Address)ADDRESS_IPV4(127, 0, 0, 1, 0))

static void wait_for_input(int socket) {
    ck_assert_int_eq(poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, -1), 1);
}

enum {
    RUN_OFFLOADED,
    RUN_PLAIN,
    RUN_OFFLOAD_REFUSED,
    RUN_KINDS
};

START_TEST(a_run_arrives_as_its_datagrams) {
    static uint8_t run[(SEGMENTS_MAX + 2) * DATAGRAM_SIZE_MAX + 7];
    for (size_t i = 0; i < sizeof run; i++) {
        run[i] = (uint8_t)(i / DATAGRAM_SIZE_MAX);
    }
    Udp *sender = udp_open(LOOPBACK, NULL);
    Udp *receiver = udp_open(LOOPBACK, NULL);
    udp_set_offload(sender, _i != RUN_PLAIN);
    // The kernel refuses to segment without checksums.
    int no_check = _i == RUN_OFFLOAD_REFUSED;
    setsockopt(udp_descriptor(sender), SOL_SOCKET, SO_NO_CHECK, &no_check, sizeof no_check);
    udp_send(sender, (Route){.remote = LOOPBACK}, run, 1); // to port 0, which fails
    udp_send(sender, (Route){.remote = udp_address(receiver)}, run, sizeof run);
    udp_flush(sender);

    for (size_t at = 0; at < sizeof run;) {
        Datagram *datagrams;
        wait_for_input(udp_descriptor(receiver));
        size_t count = udp_read(receiver, &datagrams);
        for (size_t i = 0; i < count; at += datagrams[i++].size) {
            ck_assert_uint_eq(datagrams[i].size, MIN_OF(sizeof run - at, DATAGRAM_SIZE_MAX));
            ck_assert_mem_eq(datagrams[i].data, run + at, datagrams[i].size);
        }
    }
    udp_close(sender);
    udp_close(receiver);
}

static ScreenVerdict screen_fragment(uint32_t count, uint32_t total, size_t cut) {
    // After the header for slot 5: a reliable packet of one byte, then the fragment.
    uint8_t data[9 + sizeof(ENetProtocolSendFragment)] = {
        0, 5, ENET_PROTOCOL_COMMAND_SEND_RELIABLE, 0, 0, 1, 0, 1, 'x'};
    ENetProtocolSendFragment fragment = {.header.command = ENET_PROTOCOL_COMMAND_SEND_FRAGMENT,
                                         .fragmentCount = htonl(count),
                                         .totalLength = htonl(total)};
    memcpy(data + 9, &fragment, sizeof fragment);
    return screen_datagram(data, sizeof data - cut).verdict;
}

START_TEST(fragments_that_claim_too_much_are_abuse) {
    ck_assert_int_eq(screen_fragment(4, CLIENT_PACKET_SIZE_MAX, 0), SCREEN_PASS);
    ck_assert_int_eq(screen_fragment(1000000, 1, 0), SCREEN_ABUSE);
    ck_assert_int_eq(screen_fragment(4, SERVER_PACKET_SIZE_MAX + 1, 0), SCREEN_ABUSE);
    ck_assert_int_eq(screen_fragment(4, 1, 1), SCREEN_IGNORE);
}

// A stock client, and the engine with that client in one of its higher slots.
typedef struct {
    Udp *udp;
    Engine *engine;
    ENetHost *client;
    ENetPeer *server;
    uint64_t now_us;
    size_t received_count;
} Pair;

enum {
    SLOT = 4000
};

static void exchange(Pair *pair) {
    ENetEvent event;
    enet_host_service(pair->client, &event, 0);
    Datagram *datagrams;
    size_t count = udp_read(pair->udp, &datagrams);
    for (size_t i = 0; i < count; i++) {
        screen_datagram(datagrams[i].data, datagrams[i].size);
        engine_focus(pair->engine, SLOT, datagrams[i].route);
        engine_feed(pair->engine, datagrams[i].data, datagrams[i].size);
        while (engine_run(pair->engine, &event)) {
            ck_assert_int_ne(event.type, ENET_EVENT_TYPE_DISCONNECT);
            pair->received_count += event.type == ENET_EVENT_TYPE_RECEIVE;
            enet_packet_destroy(event.packet);
        }
    }
    udp_flush(pair->udp);
}

static uint32_t pass_time(Pair *pair, uint64_t duration_us) {
    pair->now_us += duration_us;
    return engine_set_time(pair->engine, pair->now_us);
}

static Pair open_pair(uint32_t start_ms) {
    Pair pair = {.udp = udp_open(LOOPBACK, NULL)};
    pair.engine = engine_create(pair.udp, NULL);
    while (pass_time(&pair, STALL_MS * US_PER_MS) < start_ms) {
    }
    enet_time_set(pass_time(&pair, 0)); // the client shares ENet's one clock
    pair.client = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0);
    ENetAddress address = {htonl(INADDR_LOOPBACK), udp_address(pair.udp).port};
    pair.server = enet_host_connect(pair.client, &address, CHANNEL_COUNT, 0);
    while (engine_peer(pair.engine, SLOT)->state != ENET_PEER_STATE_CONNECTED) {
        exchange(&pair);
    }
    return pair;
}

static void close_pair(Pair *pair) {
    enet_host_destroy(pair->client);
    engine_destroy(pair->engine);
    udp_close(pair->udp);
}

static void send_to_server(Pair *pair) {
    size_t expected = pair->received_count + 1;
    enet_peer_send(pair->server, 0, enet_packet_create("hi", 2, ENET_PACKET_FLAG_RELIABLE));
    while (pair->received_count < expected) {
        exchange(pair);
    }
}

START_TEST(a_stock_client_is_held_to_our_mtu) {
    Pair pair = open_pair(1);
    ck_assert_uint_eq(pair.server->mtu, DATAGRAM_SIZE_MAX);
    ck_assert_uint_eq(engine_peer(pair.engine, SLOT)->mtu, DATAGRAM_SIZE_MAX);
    close_pair(&pair);
}

START_TEST(a_stall_of_an_hour_times_nobody_out) {
    Pair pair = open_pair(1);
    enet_peer_ping(engine_peer(pair.engine, SLOT));
    engine_flush(pair.engine);
    pass_time(&pair, 3600 * US_PER_S);
    ck_assert(!engine_run(pair.engine, &(ENetEvent){0}));
    send_to_server(&pair);
    close_pair(&pair);
}

START_TEST(a_connection_outlives_the_wrap_of_the_clock) {
    Pair pair = open_pair(UINT32_MAX - 5000);
    for (int step = 0; step < 200; step++) {
        pass_time(&pair, STALL_MS * US_PER_MS);
        send_to_server(&pair);
    }
    ck_assert_uint_lt(pass_time(&pair, 0), 60000);
    close_pair(&pair);
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_run_arrives_as_its_datagrams, 0, RUN_KINDS);
    tcase_add_test(tests, fragments_that_claim_too_much_are_abuse);
    tcase_add_test(tests, a_stock_client_is_held_to_our_mtu);
    tcase_add_test(tests, a_stall_of_an_hour_times_nobody_out);
    tcase_add_test(tests, a_connection_outlives_the_wrap_of_the_clock);
}
