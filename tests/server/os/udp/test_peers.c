// A stock ENet client on loopback, into the real peers of a simulated server, on a clock that moves
// only when the test says so.
#include "protocol/greeting.h"
#include "server/host/host_state.h"
#include "server/os/udp/peers.h"
#include "server/os/udp/udp_limits.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <enet/enet.h>
#include <poll.h>

static Sim *sim;
static UdpSocket *udp;
static Peers *peers;
static ENetHost *client;
static ENetPeer *server;
static uint64_t now_us;

static bool has_arrived(int wait_ms) {
    return poll(&(struct pollfd){.fd = udp_descriptor(udp), .events = POLLIN}, 1, wait_ms) == 1;
}

// Hands the server what the client has just sent.
static void deliver(void) {
    ck_assert(has_arrived(-1));
    Datagram *datagrams;
    size_t count = udp_read(udp, &datagrams);
    for (size_t i = 0; i < count; i++) {
        peers_receive(peers, sim->host, &datagrams[i]);
    }
    peers_flush(peers);
    udp_flush(udp);
}

// The host's clock follows, but it is not updated, so it does not hurry the login.
static void pass_time(uint32_t duration_ms) {
    for (uint64_t end_us = now_us + duration_ms * US_PER_MS; now_us < end_us;) {
        now_us += PEER_SWEEP_MS * US_PER_MS;
        host_set_time(sim->host, now_us, sim->host->unix_s);
        peers_set_time(peers, now_us);
        peers_sweep(peers, sim->host);
        udp_flush(udp);
    }
}

static void connect_client(uint16_t slot) {
    client = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0);
    ENetAddress address = {htonl(INADDR_LOOPBACK), udp_address(udp).port};
    server = enet_host_connect(client, &address, CHANNEL_COUNT, 0);
    while (!sim->host->connections.by_slot[slot]) {
        enet_host_service(client, &(ENetEvent){0}, 0);
        enet_host_flush(client);
        // On a busy machine the server's answer may still be on its way, so nothing was sent.
        if (has_arrived(10)) {
            deliver();
        }
    }
}

static void set_up(void) {
    sim = sim_create(&(SimDef){0});
    udp = udp_open((Address)ADDRESS_IPV4(127, 0, 0, 1, 0), NULL);
    peers = peers_create(udp, NULL);
}

static void tear_down(void) {
    enet_host_destroy(client);
    sim_destroy(sim);
    peers_destroy(peers);
    udp_close(udp);
}

static bool is_connected(void) {
    return sim->host->connections.by_slot[0] != NULL;
}

static void bounce(void) {
    peers_bounced(peers, sim->host, sim->host->connections.by_slot[0]->link.peer.address);
}

START_TEST(enet_serves_a_host_whose_first_slot_another_transport_has) {
    SimPlayer *ann = sim_join(sim, "Ann");
    connect_client(1);
    ck_assert_uint_eq(server->outgoingPeerID, 0);
    uint8_t hello[GREETING_SIZE_MAX];
    Stream stream = stream_writer(hello, sizeof hello);
    greeting_serialize(&stream, &(Greeting){GREETING_HELLO, 1, PROTOCOL_VERSION_MAX, NULL, NULL});
    enet_peer_send(server, 0, enet_packet_create(hello, stream.at, ENET_PACKET_FLAG_RELIABLE));
    enet_host_flush(client);
    deliver();
    ENetEvent event = {0};
    while (event.type != ENET_EVENT_TYPE_RECEIVE) {
        enet_host_service(client, &event, 0);
    }
    ck_assert_mem_eq(event.packet->data, "gather\3", 7);
    enet_packet_destroy(event.packet);

    enet_peer_disconnect_now(server, 0);
    while (sim->host->connections.by_slot[1]) {
        deliver();
    }
    gather_chat(ann->client, "still here");
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_CHAT)->text, "still here");
}

// Sends each ping as a datagram of its own, and returns how many of them were acknowledged.
static uint32_t ping(uint32_t count) {
    uint32_t answers = 0;
    for (uint32_t i = 0; i < count; i++) {
        enet_peer_ping(server);
        enet_host_flush(client);
        deliver();
        answers += recv(client->socket, &(uint8_t){0}, 1, MSG_DONTWAIT) > 0;
        while (recv(client->socket, &(uint8_t){0}, 1, MSG_DONTWAIT) > 0) {
        }
    }
    return answers;
}

START_TEST(datagrams_that_never_reach_the_host_are_limited_too) {
    connect_client(0);
    uint32_t answers = ping(PEER_DATAGRAMS_BURST + 100);
    ck_assert_uint_le(answers, PEER_DATAGRAMS_BURST);
    ck_assert_uint_ge(answers, PEER_DATAGRAMS_BURST - 5); // connecting took a few
    peers_set_time(peers, US_PER_S);
    ck_assert_uint_eq(ping(2 * PEER_DATAGRAMS_PER_S), PEER_DATAGRAMS_PER_S);
    ck_assert(is_connected());
}

START_TEST(long_bursts_of_datagrams_are_shared_among_all_clients) {
    connect_client(0);
    ping(PEER_DATAGRAMS_BURST);
    enet_host_destroy(client);
    connect_client(1);
    uint32_t answers = ping(4 * PEER_DATAGRAMS_OWN_BURST);
    ck_assert_uint_ge(answers, PEER_DATAGRAMS_OWN_BURST);
    ck_assert_uint_le(answers, 2 * PEER_DATAGRAMS_OWN_BURST);
}

START_TEST(a_client_that_is_only_silent_gets_the_whole_time) {
    connect_client(0);
    bounce(); // while it is still heard, so this must be forged
    pass_time(PEER_SILENCE_MS - 100);
    ck_assert(is_connected());
    pass_time(200);
    ck_assert(!is_connected());
}

START_TEST(a_quiet_client_whose_port_is_closed_goes_soon_unless_it_answers) {
    connect_client(0);
    pass_time(PEER_QUIET_MS + 100);
    bounce();
    if (_i) {
        enet_host_service(client, &(ENetEvent){0}, 0);
        enet_host_flush(client);
        deliver();
    }
    pass_time(PEER_UNREACHABLE_MS + 100);
    ck_assert_int_eq(is_connected(), _i);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, enet_serves_a_host_whose_first_slot_another_transport_has);
    tcase_add_test(tests, datagrams_that_never_reach_the_host_are_limited_too);
    tcase_add_test(tests, long_bursts_of_datagrams_are_shared_among_all_clients);
    tcase_add_test(tests, a_client_that_is_only_silent_gets_the_whole_time);
    tcase_add_loop_test(tests, a_quiet_client_whose_port_is_closed_goes_soon_unless_it_answers, 0,
                        2);
}
