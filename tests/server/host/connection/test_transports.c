// One host behind two transports: ENet's likeness with its lane, and a stream that has neither.
#include "server/host/host_state.h"
#include "tests/server/host/connection/raw_peer.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

static const SimConditions STREAM = {.delay_us = 5000, .is_stream = true};

static Sim *sim;

static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
}

static void tear_down(void) {
    sim_destroy(sim);
}

static SimPlayer *join_by(const char *name, const SimConditions *conditions, const char *from) {
    SimPlayer *player = sim_connect(sim, (GatherClientDef){.name = name});
    player->conditions = conditions;
    ck_assert(address_parse(from, &player->address));
    sim_await(player, GATHER_EVENT_SYNCED);
    return player;
}

static OnlinePlayer online(const SimPlayer *player) {
    OnlinePlayer found;
    ck_assert(players_find(sim->host->players, player->id, &found));
    return found;
}

START_TEST(players_of_two_transports_share_one_world) {
    SimPlayer *ann = sim_join(sim, "Ann");
    SimPlayer *bob = join_by("Bob", &STREAM, "2001:db8::1");
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_PLAYER_ENTERED)->player_id, bob->id);
    ck_assert_uint_eq(sim_await(bob, GATHER_EVENT_PLAYER_ENTERED)->player_id, ann->id);
    gather_chat(bob->client, "hello");
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_CHAT)->text, "hello");

    gather_move(ann->client, gather_self(ann->client)->position, 1);
    sim_run(sim, 2 * US_PER_S);
    ck_assert(online(ann).on_lane && !online(bob).on_lane);
    ck_assert(!address_is_ipv4(online(bob).address));
    ck_assert_uint_gt(relay_player_status(sim->host->relay, online(bob).slot).counters.bytes_sent,
                      0);

    sim_command(sim, "/Kick Bob");
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_DISCONNECTED)->reason, "kicked");
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_PLAYER_LEFT)->player_id, bob->id);
}

START_TEST(a_slot_and_an_account_pass_from_one_transport_to_the_other) {
    SimPlayer *first = sim_join(sim, "Ann");
    join_by("Ann", &STREAM, "2001:db8::1");
    ck_assert_str_eq(sim_await(first, GATHER_EVENT_DISCONNECTED)->reason, "replaced");
    ck_assert_uint_eq(online(join_by("Bob", &STREAM, "2001:db8::2")).slot, 0);
}

START_TEST(the_limit_on_an_address_spans_the_transports) {
    sim_command(sim, "/Set Access:uMaxPerAddress 1");
    join_by("Ann", &STREAM, "::ffff:192.0.2.1");
    RawPeer second = raw_connect(sim, (Address)ADDRESS_IPV4(192, 0, 2, 1, 4000));
    ck_assert_str_eq(raw_await_greeting(&second).reason, "addressLimit");
}

START_TEST(a_client_for_whom_no_slot_is_left_reads_why) {
    Address loopback = ADDRESS_IPV4(127, 0, 0, 1, 4000);
    for (size_t i = 0; i < PEERS_MAX; i++) {
        sim_wire_connect(&sim->network, loopback, i % 2 ? &STREAM : &sim->conditions);
    }
    RawPeer last = raw_connect(sim, loopback);
    ck_assert_str_eq(raw_await_greeting(&last).reason, "full");
    SIM_RUN_UNTIL(sim, !last.wire->open_at_client);
}

START_TEST(a_crowd_reaches_a_narrow_path_in_datagrams_that_fit) {
    static const SimConditions NARROW[] = {{.mtu = 576}, {.mtu = 576, .blocks_lane = true}};
    SimPlayer *ann = join_by("Ann", &NARROW[_i], "127.0.0.1");
    SimPlayer *crowd[60];
    for (int i = 0; i < 60; i++) {
        char name[] = {'P', (char)('0' + i / 10), (char)('0' + i % 10), 0};
        crowd[i] = sim_connect(sim, (GatherClientDef){.name = name});
    }
    sim_run(sim, 6 * US_PER_S);
    for (int i = 0; i < 60; i++) {
        gather_move(crowd[i]->client, gather_self(crowd[i]->client)->position, 1);
    }
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(gather_player_count(ann->client), 60);
    ck_assert_uint_eq(ann->wire->largest_datagram, _i ? 548 : 576);
}

START_TEST(traffic_is_given_as_terabytes_a_month) {
    Connections *connections = &sim->host->connections;
    sim_join(sim, "Ann");
    for (int i = 0; i < 120; i++) {
        connections->counters.bytes_sent += 1000000;
        sim_run(sim, US_PER_S / 10);
    }
    ck_assert_double_eq_tol(connections_bytes_per_month(connections), 25.92e12, 0.6e12);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, traffic_is_given_as_terabytes_a_month);
    tcase_add_test(tests, players_of_two_transports_share_one_world);
    tcase_add_test(tests, a_slot_and_an_account_pass_from_one_transport_to_the_other);
    tcase_add_test(tests, the_limit_on_an_address_spans_the_transports);
    tcase_add_test(tests, a_client_for_whom_no_slot_is_left_reads_why);
    tcase_add_loop_test(tests, a_crowd_reaches_a_narrow_path_in_datagrams_that_fit, 0, 2);
}
