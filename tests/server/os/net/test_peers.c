// A stock ENet client on loopback, into the real peers of a simulated server, on a clock that moves
// only when the test says so.
#include "server/host/host_state.h"
#include "server/os/limits.h"
#include "server/os/net/peers_state.h"
#include "tests/sim/sim.h"
#include "tests/support/suite.h"

#include <poll.h>

typedef struct {
    Sim *sim;
    Udp *udp;
    Peers *peers;
    ENetHost *client;
    ENetPeer *server;
} Bench;

// Hands the server what the client has just sent.
static void deliver(const Bench *bench) {
    struct pollfd socket = {.fd = udp_descriptor(bench->udp), .events = POLLIN};
    ck_assert_int_eq(poll(&socket, 1, -1), 1);
    Datagram *datagrams;
    size_t count = udp_read(bench->udp, &datagrams);
    for (size_t i = 0; i < count; i++) {
        peers_receive(bench->peers, bench->sim->host, &datagrams[i]);
    }
    udp_flush(bench->udp);
}

static Bench open_bench(void) {
    Bench bench = {.sim = sim_create(&(SimDef){0}),
                   .udp = udp_open((Address)ADDRESS_IPV4(127, 0, 0, 1, 0), NULL)};
    bench.peers = peers_create(bench.udp, NULL);
    bench.sim->host->transport = peers_transport(bench.peers);
    bench.client = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0);
    ENetAddress address = {htonl(INADDR_LOOPBACK), udp_address(bench.udp).port};
    bench.server = enet_host_connect(bench.client, &address, CHANNEL_COUNT, 0);
    while (bench.peers->slots[0].stage != PEER_OPEN) {
        enet_host_service(bench.client, &(ENetEvent){0}, 0);
        enet_host_flush(bench.client);
        deliver(&bench);
    }
    return bench;
}

// Sends each ping as a datagram of its own, and returns how many of them ENet was given.
static uint32_t ping(const Bench *bench, uint32_t count) {
    ENetHost *engine = engine_peer(bench->peers->engine, 0)->host;
    engine->totalReceivedPackets = 0;
    for (uint32_t i = 0; i < count; i++) {
        enet_peer_ping(bench->server);
        enet_host_flush(bench->client);
        deliver(bench);
    }
    return engine->totalReceivedPackets;
}

START_TEST(datagrams_that_never_reach_the_host_are_limited_too) {
    Bench bench = open_bench();
    uint32_t taken = ping(&bench, PEER_DATAGRAMS_BURST + 100);
    ck_assert_uint_le(taken, PEER_DATAGRAMS_BURST);
    ck_assert_uint_ge(taken, PEER_DATAGRAMS_BURST - 5); // connecting took a few
    peers_set_time(bench.peers, US_PER_S);
    ck_assert_uint_eq(ping(&bench, 2 * PEER_DATAGRAMS_PER_S), PEER_DATAGRAMS_PER_S);
    ck_assert_int_eq(bench.peers->slots[0].stage, PEER_OPEN);

    enet_host_destroy(bench.client);
    sim_destroy(bench.sim);
    peers_destroy(bench.peers);
    udp_close(bench.udp);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, datagrams_that_never_reach_the_host_are_limited_too);
}
