// Fails each allocation of a client's life in turn, ENet's too. The client is on real sockets, and
// a bare ENet host joins it to a simulated server. AddressSanitizer finds what a failure leaks.
#include "base/text.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <enet/enet.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>

static struct {
    bool in_library; // only its allocations count
    bool lasting;    // all that follow the first failure fail too
    long successes_left;
    bool has_struck;
} shortage;

static Sim *sim;
static ENetHost *bridge;
static ENetPeer *peer;
static SimWire *wire;

static bool runs_short(void) {
    if (!shortage.in_library || shortage.successes_left-- > 0 ||
        (shortage.has_struck && !shortage.lasting)) {
        return false;
    }
    shortage.has_struck = true;
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN: the linker's --wrap gives these names.
__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(calloc) __real_calloc, __wrap_calloc;
__typeof__(realloc) __real_realloc, __wrap_realloc;
__typeof__(getaddrinfo) __real_getaddrinfo, __wrap_getaddrinfo;

void *__wrap_malloc(size_t size) {
    return runs_short() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return runs_short() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return runs_short() ? NULL : __real_realloc(block, size);
}

int __wrap_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                       struct addrinfo **results) {
    return runs_short() ? EAI_MEMORY : __real_getaddrinfo(host, service, hints, results);
}
// NOLINTEND

static void start(void) {
    enet_initialize_with_callbacks(ENET_VERSION, &(ENetCallbacks){.malloc = malloc, .free = free});
    sim = sim_create(&(SimDef){.seed = 1});
    SimPlayer *bob = sim_join(sim, "Bob");
    sim_command(sim, "/Give Bob bronze_sword");
    gather_equip(bob->client, sim_item(bob, "bronze_sword"));
    sim_await(bob, GATHER_EVENT_EQUIPMENT);
}

static void stop(void) {
    sim_destroy(sim);
}

static void pass_to_server(const ENetEvent *event) {
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        peer = event->peer;
        enet_peer_timeout(peer, 0, UINT32_MAX, UINT32_MAX);
        wire = sim_wire_connect(&sim->network, (Address)ADDRESS_IPV4(127, 0, 0, 1, 1),
                                &sim->conditions);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        ClientRoute route =
            event->channelID == CHANNEL_RELIABLE ? ROUTE_RELIABLE : ROUTE_UNRELIABLE;
        sim_wire_send(&sim->network, wire, route, event->packet->data, event->packet->dataLength);
        enet_packet_destroy(event->packet);
    }
    sim_run(sim, 50 * US_PER_MS);
}

static void pass_to_client(void) {
    for (size_t i = 0; i < wire->inbox.count; i++) {
        const SimPacket *sent = &wire->inbox.items[i];
        if (sent->kind == SIM_DATA && sent->route == ROUTE_RELIABLE &&
            peer->state == ENET_PEER_STATE_CONNECTED) {
            enet_peer_send(peer, CHANNEL_RELIABLE,
                           enet_packet_create(sent->data, sent->size, ENET_PACKET_FLAG_RELIABLE));
        }
    }
    sim_wire_clear_inbox(wire);
}

static void run_bridge(void) {
    // What the client had no memory for is sent again at once, not after half a second.
    bridge->peers->roundTripTime = 5;
    bridge->peers->roundTripTimeVariance = 1;
    ENetEvent event;
    while (enet_host_service(bridge, &event, 0) > 0) {
        pass_to_server(&event);
        pass_to_client();
    }
}

static void check_events(const GatherClient *client) {
    for (uint32_t i = 0; i < gather_event_count(client); i++) {
        const GatherEvent *event = gather_event(client, i);
        bool is_whole = event->request && event->reason && event->text &&
                        (event->type != GATHER_EVENT_PLAYER_ENTERED || event->player->name) &&
                        (event->type != GATHER_EVENT_RESOURCE_ENTERED || event->resource);
        ck_assert_msg(is_whole, "event %d lacks a part", event->type);
        if (event->type == GATHER_EVENT_DISCONNECTED) {
            ck_assert_str_eq(event->reason, "memory");
        }
    }
}

// It ends either for want of memory, or with the whole present.
static void join(GatherClient *client) {
    const GatherSession *session = gather_session(client);
    while (session->state != GATHER_STATE_SYNCED && session->state != GATHER_STATE_CLOSED) {
        shortage.in_library = true;
        gather_poll(client);
        shortage.in_library = false;
        check_events(client);
        run_bridge();
    }
    if (session->state == GATHER_STATE_SYNCED) {
        ck_assert_uint_eq(gather_player_at(client, 0)->equipment_count, 1);
        ck_assert_uint_eq(gather_resource_count(client),
                          gather_resource_count(sim->players.items[0]->client));
    }
}

static void live_once(void) {
    ENetAddress loopback = {0};
    enet_address_set_host_ip(&loopback, "127.0.0.1");
    bridge = enet_host_create(&loopback, 1, CHANNEL_COUNT, 0, 0);
    char server[32];
    text_format(server, sizeof server, "127.0.0.1:%u", bridge->address.port);
    GatherClientDef def = {sizeof def, server, "Ada", (uint8_t[GATHER_KEY_SIZE]){1},
                           .flags = GATHER_NO_LANE};
    GatherClient *client;
    shortage.in_library = true;
    GatherResult result = gather_create(&def, &client);
    shortage.in_library = false;
    if (client) {
        join(client);
    } else {
        ck_assert_int_eq(result, GATHER_ERROR_MEMORY);
    }
    shortage.in_library = true;
    gather_destroy(client);
    shortage.in_library = false;
    if (wire) {
        sim_wire_close(&sim->network, wire);
        wire = NULL;
    }
    sim_run(sim, US_PER_S);
    enet_host_destroy(bridge);
}

START_TEST(whichever_allocation_fails_the_client_says_so_or_recovers) {
    shortage.lasting = _i == 1;
    long failing = 0;
    do {
        shortage.successes_left = failing++;
        shortage.has_struck = false;
        live_once();
    } while (shortage.has_struck);
    ck_assert_int_gt(failing, 100);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_loop_test(tests, whichever_allocation_fails_the_client_says_so_or_recovers, 0, 2);
}
