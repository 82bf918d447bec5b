#include "server/host/host_state.h"
#include "server/os/udp/udp_limits.h"
#include "server/os/udp/udp_server.h"
#include "tests/sim/sim.h"
#include "tests/support/suite.h"

#include <enet/enet.h>
#include <string.h>

static size_t count_in_log(const Sim *sim, const char *text) {
    size_t count = 0;
    for (const char *at = buffer_text(&sim->log); (at = strstr(at, text)); at++) {
        count++;
    }
    return count;
}

START_TEST(failed_sends_are_all_counted_and_logged_once_a_minute) {
    Sim *sim = sim_create(&(SimDef){.settings = {"GameServer:uPort=0"}});
    uv_loop_t loop;
    uv_loop_init(&loop);
    UdpServer *server = udp_server_open(&loop, &sim->settings, &sim->host->log, NULL);
    ENetHost *client = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0);
    ENetAddress address = {htonl(INADDR_LOOPBACK), udp_server_address(server).port};
    enet_host_connect(client, &address, CHANNEL_COUNT, 0);
    while (!sim->host->connections.by_slot[0]) {
        enet_host_service(client, &(ENetEvent){0}, 0);
        udp_server_receive(server, sim->host, 0);
        udp_server_send(server);
    }

    TransportPeer peer = sim->host->connections.by_slot[0]->link.peer;
    for (int i = 0; i < 100; i++) {
        // The kernel refuses port 0.
        peer.transport->send_lane(peer.handle, (Address)ADDRESS_IPV4(127, 0, 0, 1, 0),
                                  (const uint8_t *)"x", 1);
        udp_server_send(server);
    }
    ck_assert_uint_eq(udp_server_send_failures(server), 100);
    ck_assert_uint_eq(count_in_log(sim, "could not send"), 1);
    udp_server_receive(server, sim->host, SEND_FAILURES_LOG_INTERVAL_S * US_PER_S);
    udp_server_send(server);
    ck_assert_uint_eq(
        count_in_log(sim,
                     "could not send 99 datagrams; the last was to 127.0.0.1: Invalid argument"),
        1);

    enet_host_destroy(client);
    sim_destroy(sim);
    udp_server_close(server);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, failed_sends_are_all_counted_and_logged_once_a_minute);
}
