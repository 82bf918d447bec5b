#include "protocol/limits.h"
#include "server/os/udp/enet_driver.h"
#include "server/os/udp/enet_filter.h"
#include "server/os/udp/udp_limits.h"
#include "tests/support/suite.h"

#include <errno.h>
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
    enum {
        FULL_SIZE = 576
    };
    static uint8_t run[(SEGMENTS_MAX + 2) * FULL_SIZE + 7];
    for (size_t i = 0; i < sizeof run; i++) {
        run[i] = (uint8_t)(i / FULL_SIZE);
    }
    UdpSocket *sender = udp_open(LOOPBACK, NULL);
    UdpSocket *receiver = udp_open(LOOPBACK, NULL);
    udp_set_offload(sender, _i != RUN_PLAIN);
    // The kernel refuses to segment without checksums.
    int no_check = _i == RUN_OFFLOAD_REFUSED;
    setsockopt(udp_descriptor(sender), SOL_SOCKET, SO_NO_CHECK, &no_check, sizeof no_check);
    udp_send(sender, (Route){.remote = LOOPBACK}, run, 1, 1); // to port 0, which fails
    udp_send(sender, (Route){.remote = udp_address(receiver)}, run, sizeof run, FULL_SIZE);
    udp_flush(sender);
    ck_assert_uint_eq(udp_send_failures(sender).count, 1);
    ck_assert_int_eq(udp_send_failures(sender).last_errno, EINVAL);

    for (size_t at = 0; at < sizeof run;) {
        Datagram *datagrams;
        wait_for_input(udp_descriptor(receiver));
        size_t count = udp_read(receiver, &datagrams);
        for (size_t i = 0; i < count; at += datagrams[i++].size) {
            ck_assert_uint_eq(datagrams[i].size, MIN_OF(sizeof run - at, FULL_SIZE));
            ck_assert_mem_eq(datagrams[i].data, run + at, datagrams[i].size);
        }
    }
    udp_close(sender);
    udp_close(receiver);
}

START_TEST(a_bounce_names_its_port_and_costs_nobody_else_a_datagram) {
    UdpSocket *sender = udp_open(LOOPBACK, NULL);
    UdpSocket *receiver = udp_open(LOOPBACK, NULL);
    UdpSocket *gone = udp_open(LOOPBACK, NULL);
    Address closed = udp_address(gone);
    udp_close(gone);
    udp_send(sender, (Route){.remote = closed}, (const uint8_t *)"lost", 4, 4);
    udp_flush(sender);
    wait_for_input(udp_descriptor(sender));
    udp_send(sender, (Route){.remote = udp_address(receiver)}, (const uint8_t *)"kept", 4, 4);
    udp_flush(sender);
    ck_assert_uint_eq(udp_send_failures(sender).count, 0);

    Datagram *datagrams;
    wait_for_input(udp_descriptor(receiver));
    ck_assert_uint_eq(udp_read(receiver, &datagrams), 1);
    size_t count;
    ck_assert(udp_read_bounces(sender, &datagrams, &count) && count == 1);
    ck_assert(address_equal(datagrams[0].route.remote, closed));
    ck_assert_mem_eq(datagrams[0].data, "lost", 4);
    ck_assert(!udp_read_bounces(sender, &datagrams, &count));
    udp_close(sender);
    udp_close(receiver);
}

static FilterVerdict filter_fragment(uint32_t count, uint32_t total, size_t cut) {
    // After the header for peer 5: a reliable packet of one byte, then the fragment.
    uint8_t data[9 + sizeof(ENetProtocolSendFragment)] = {
        0, 5, ENET_PROTOCOL_COMMAND_SEND_RELIABLE, 0, 0, 1, 0, 1, 'x'};
    ENetProtocolSendFragment fragment = {.header.command = ENET_PROTOCOL_COMMAND_SEND_FRAGMENT,
                                         .fragmentCount = htonl(count),
                                         .totalLength = htonl(total)};
    memcpy(data + 9, &fragment, sizeof fragment);
    return filter_datagram(data, sizeof data - cut).verdict;
}

START_TEST(fragments_that_claim_too_much_are_abuse) {
    ck_assert_int_eq(filter_fragment(4, CLIENT_PACKET_SIZE_MAX, 0), FILTER_PASS);
    ck_assert_int_eq(filter_fragment(1000000, 1, 0), FILTER_ABUSE);
    ck_assert_int_eq(filter_fragment(4, SERVER_PACKET_SIZE_MAX + 1, 0), FILTER_ABUSE);
    ck_assert_int_eq(filter_fragment(4, 1, 1), FILTER_IGNORE);
}

// A stock client, and the driver with that client in one of its higher peers.
typedef struct {
    UdpSocket *udp;
    EnetDriver *driver;
    ENetHost *client;
    ENetPeer *server;
    uint64_t now_us;
    size_t received_count;
} Pair;

enum {
    PEER_ID = 4000
};

static void exchange(Pair *pair) {
    ENetEvent event;
    enet_host_service(pair->client, &event, 0);
    Datagram *datagrams;
    size_t count = udp_read(pair->udp, &datagrams);
    for (size_t i = 0; i < count; i++) {
        filter_datagram(datagrams[i].data, datagrams[i].size);
        driver_focus(pair->driver, PEER_ID, datagrams[i].route);
        driver_feed(pair->driver, datagrams[i].data, datagrams[i].size);
        while (driver_run(pair->driver, &event)) {
            ck_assert_int_ne(event.type, ENET_EVENT_TYPE_DISCONNECT);
            pair->received_count += event.type == ENET_EVENT_TYPE_RECEIVE;
            enet_packet_destroy(event.packet);
        }
    }
    udp_flush(pair->udp);
}

static uint32_t pass_time(Pair *pair, uint64_t duration_us) {
    pair->now_us += duration_us;
    return driver_set_time(pair->driver, pair->now_us);
}

static Pair open_pair(uint32_t start_ms, uint32_t mtu) {
    Pair pair = {.udp = udp_open(LOOPBACK, NULL)};
    pair.driver = driver_create(pair.udp, NULL);
    while (pass_time(&pair, STALL_MS * US_PER_MS) < start_ms) {
    }
    enet_time_set(pass_time(&pair, 0)); // the client shares ENet's one clock
    pair.client = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0);
    pair.client->mtu = mtu;
    enet_peer_reset(pair.client->peers);
    ENetAddress address = {htonl(INADDR_LOOPBACK), udp_address(pair.udp).port};
    pair.server = enet_host_connect(pair.client, &address, CHANNEL_COUNT, 0);
    while (driver_peer(pair.driver, PEER_ID)->state != ENET_PEER_STATE_CONNECTED) {
        exchange(&pair);
    }
    return pair;
}

static void close_pair(Pair *pair) {
    enet_host_destroy(pair->client);
    driver_destroy(pair->driver);
    udp_close(pair->udp);
}

static void send_to_server(Pair *pair) {
    size_t expected = pair->received_count + 1;
    enet_peer_send(pair->server, 0, enet_packet_create("hi", 2, ENET_PACKET_FLAG_RELIABLE));
    while (pair->received_count < expected) {
        exchange(pair);
    }
}

START_TEST(the_mtu_is_the_smaller_of_the_clients_and_ours) {
    static const uint32_t ASKED[] = {1400, 1200, 900, 576};
    static const uint32_t AGREED[] = {1200, 1200, 900, 576};
    Pair pair = open_pair(1, ASKED[_i]);
    ck_assert_uint_eq(pair.server->mtu, AGREED[_i]);
    ck_assert_uint_eq(driver_peer(pair.driver, PEER_ID)->mtu, AGREED[_i]);
    close_pair(&pair);
}

START_TEST(a_stall_of_an_hour_times_nobody_out) {
    Pair pair = open_pair(1, DATAGRAM_SIZE_MAX);
    enet_peer_ping(driver_peer(pair.driver, PEER_ID));
    driver_flush(pair.driver);
    pass_time(&pair, 3600 * US_PER_S);
    ck_assert(!driver_run(pair.driver, &(ENetEvent){0}));
    send_to_server(&pair);
    close_pair(&pair);
}

START_TEST(a_connection_outlives_the_wrap_of_the_clock) {
    Pair pair = open_pair(UINT32_MAX - 5000, DATAGRAM_SIZE_MAX);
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
    tcase_add_loop_test(tests, the_mtu_is_the_smaller_of_the_clients_and_ours, 0, 4);
    tcase_add_test(tests, a_bounce_names_its_port_and_costs_nobody_else_a_datagram);
    tcase_add_test(tests, a_stall_of_an_hour_times_nobody_out);
    tcase_add_test(tests, a_connection_outlives_the_wrap_of_the_clock);
}
