#include "server/host/connection/connection_limits.h"
#include "server/host/host_state.h"
#include "tests/server/host/connection/raw_peer.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <string.h>

static const Address STRANGER = ADDRESS_IPV4(192, 0, 2, 1, 4000);
static const Message CLOCK_PING = {MESSAGE_CLOCK_PING, .clock_ping = {77}};

static Sim *sim;

static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
}

static void tear_down(void) {
    sim_destroy(sim);
}

static void assert_ended(RawPeer *peer, const char *reason) {
    ck_assert_str_eq(raw_await(peer, MESSAGE_DISCONNECTED).disconnected.reason, reason);
    SIM_RUN_UNTIL(sim, !peer->wire->open_at_client);
}

static bool is_on_lane(const RawPeer *peer) {
    OnlinePlayer player;
    ck_assert(players_at(sim->host->players, peer->wire->slot, &player));
    return player.on_lane;
}

static uint64_t probe(RawPeer *peer, uint64_t token) {
    raw_send(peer, ROUTE_LANE, (Message){MESSAGE_LANE_PROBE, .lane_probe = {token}});
    return raw_await(peer, MESSAGE_LANE_ECHO).lane_echo.token;
}

START_TEST(a_newer_game_reads_which_versions_the_server_speaks) {
    RawPeer peer = raw_connect(sim, STRANGER);
    raw_greet(&peer, 900, 901);
    Greeting answer = raw_await_greeting(&peer);
    ck_assert_int_eq(answer.kind, GREETING_REFUSAL);
    ck_assert_int_eq(answer.version_max, PROTOCOL_VERSION_MAX);
    ck_assert_str_eq(answer.reason, "version");
    ck_assert_ptr_nonnull(strstr(answer.message, "The server needs an update"));
}
END_TEST

START_TEST(the_highest_common_version_is_chosen) {
    RawPeer peer = raw_connect(sim, STRANGER);
    raw_greet(&peer, 1, 900);
    ck_assert_int_eq(raw_await_greeting(&peer).version_max, PROTOCOL_VERSION_MAX);
}
END_TEST

START_TEST(a_wrong_greeting_or_handshake_is_refused_in_words) {
    RawPeer peer = raw_connect(sim, STRANGER);
    raw_send_plain(&peer, "GET / HTTP/1.1", 14);
    ck_assert_str_eq(raw_await_greeting(&peer).reason, "protocol");

    peer = raw_connect(sim, STRANGER);
    raw_greet(&peer, PROTOCOL_VERSION_MIN, PROTOCOL_VERSION_MAX);
    raw_await_greeting(&peer);
    raw_send_plain(&peer, "short", 5);
    ck_assert_str_eq(raw_await_greeting(&peer).reason, "protocol");
}
END_TEST

START_TEST(half_open_connections_are_limited_by_address_and_time_out) {
    RawPeer first = raw_connect(sim, STRANGER);
    for (uint32_t i = 1; i < sim->settings.half_open_per_address; i++) {
        raw_connect(sim, STRANGER);
    }
    RawPeer extra = raw_connect(sim, STRANGER);
    ck_assert_str_eq(raw_await_greeting(&extra).reason, "addressLimit");
    ck_assert_str_eq(raw_await_greeting(&first).reason, "timeout");
    ck_assert_uint_lt(sim->network.now_us, HANDSHAKE_STEP_TIMEOUT_US + US_PER_S);

    RawPeer later = raw_connect(sim, STRANGER);
    raw_greet(&later, PROTOCOL_VERSION_MIN, PROTOCOL_VERSION_MAX);
    ck_assert_int_eq(raw_await_greeting(&later).kind, GREETING_ACCEPTANCE);
}
END_TEST

START_TEST(nothing_is_taken_before_the_login) {
    RawPeer peer = raw_secure(sim, "Early");
    raw_send(&peer, ROUTE_RELIABLE, (Message){MESSAGE_CHAT, .chat = {"hello"}});
    assert_ended(&peer, "protocol");
    peer = raw_secure(sim, "Late");
    assert_ended(&peer, "timeout");
}
END_TEST

START_TEST(what_follows_a_login_that_has_to_wait_is_kept) {
    sim_command(sim, "/Set sPassword open");
    RawPeer peer = raw_secure(sim, "Eager");
    uint8_t records[256];
    Stream stream = stream_writer(records, sizeof records);
    message_write(&stream, &(Message){MESSAGE_LOGIN, .login = {"Eager", "open"}});
    message_write(&stream, &(Message){MESSAGE_CHAT, .chat = {"hello"}});
    raw_send_records(&peer, ROUTE_RELIABLE, records, stream.at);
    ck_assert_str_eq(raw_await(&peer, MESSAGE_CHAT_HEARD).chat_heard.text, "hello");
}
END_TEST

START_TEST(unknown_records_are_skipped_and_malformed_ones_refused) {
    RawPeer peer = raw_join(sim, "Future");
    const uint8_t records[] = {0xff, 0x7f, 2, 1, 2, MESSAGE_WELCOME, 0, MESSAGE_DROP_ITEM, 1, 1};
    raw_send_records(&peer, ROUTE_RELIABLE, records, sizeof records);
    RequestRefusedMessage refusal = raw_await(&peer, MESSAGE_REQUEST_REFUSED).request_refused;
    ck_assert_str_eq(refusal.request, "dropItem");
    ck_assert_str_eq(refusal.reason, "malformed");
    ck_assert_uint_eq(host_player_count(sim->host), 1);
}
END_TEST

START_TEST(a_login_with_an_impossible_height_joins_and_is_told) {
    RawPeer peer = raw_secure(sim, "Giant");
    LoginMessage login = {.name = "Giant", .appearance.height_mm = HEIGHT_MAX_MM + 1};
    raw_send(&peer, ROUTE_RELIABLE, (Message){MESSAGE_LOGIN, .login = login});
    RequestRefusedMessage refusal = raw_await(&peer, MESSAGE_REQUEST_REFUSED).request_refused;
    ck_assert_str_eq(refusal.request, "login");
    ck_assert_str_eq(refusal.message, "A height must be from 0.5 to 2.5 m.");
    Message looks = raw_await(&peer, MESSAGE_PLAYER_UPDATED);
    ck_assert_uint_eq(looks.player_updated.appearance.height_mm, HEIGHT_DEFAULT_MM);
}
END_TEST

START_TEST(a_broken_packet_ends_that_connection_alone) {
    SimPlayer *bystander = sim_join(sim, "Bystander");
    RawPeer peer = raw_join(sim, "Breaker");
    sim_await(bystander, GATHER_EVENT_PLAYER_ENTERED);
    static const uint8_t ZEROS[CLIENT_PACKET_SIZE_MAX] = {0};
    if (_i == 0) {
        raw_send_records(&peer, ROUTE_RELIABLE, (const uint8_t[]){MESSAGE_CHAT, 100, 1}, 3);
    } else if (_i == 1) {
        raw_send_records(&peer, ROUTE_RELIABLE, ZEROS, sizeof ZEROS);
    } else {
        raw_send_plain(&peer, ZEROS, _i == 2 ? 40 : 0);
    }
    assert_ended(&peer, "protocol");
    sim_await(bystander, GATHER_EVENT_PLAYER_LEFT);
    ck_assert_uint_eq(host_player_count(sim->host), 1);
}
END_TEST

START_TEST(a_repeated_datagram_counts_once) {
    RawPeer peer = raw_join(sim, "Echo");
    sim->conditions.duplication = 1;
    raw_send(&peer, ROUTE_UNRELIABLE, CLOCK_PING);
    sim->conditions.duplication = 0;
    ck_assert_uint_eq(raw_await(&peer, MESSAGE_CLOCK_PONG).clock_pong.client_time_us, 77);
    ck_assert_uint_eq(raw_count(&peer, ROUTE_UNRELIABLE), 1);
    ck_assert_uint_eq(sim->host->connections.counters.packets_ignored, 1);
}
END_TEST

START_TEST(a_flood_is_dropped_with_its_reason) {
    RawPeer peer = raw_join(sim, "Flood");
    uint8_t unknown[2000];
    for (size_t i = 0; i < sizeof unknown; i++) {
        unknown[i] = i % 2 ? 0 : 31;
    }
    for (int i = 0; i < 6; i++) {
        raw_send_records(&peer, ROUTE_RELIABLE, unknown, sizeof unknown);
    }
    assert_ended(&peer, "flooding");
}
END_TEST

START_TEST(a_client_that_stops_reading_is_bounded_and_then_dropped) {
    RawPeer peer = raw_join(sim, "Deaf");
    peer.wire->stalled = true;
    char text[SENTENCE_LENGTH_MAX] = {0};
    memset(text, 'a', sizeof text - 1);
    while (host_player_count(sim->host) > 0) {
        players_send(sim->host->players, peer.wire->slot,
                     &(Message){MESSAGE_NOTICE, .notice = {"", text}});
        sim->server_due_us = sim->network.now_us;
        sim_run(sim, US_PER_MS);
        ck_assert(peer.wire->backlog < QUEUE_SIZE_MAX + QUEUE_SIZE_MAX / 100);
    }
    ck_assert_uint_eq(sim->host->connections.counters.disconnects[DISCONNECT_TOO_SLOW], 1);
    SIM_RUN_UNTIL(sim, !peer.wire->open_at_server);
}
END_TEST

START_TEST(the_lane_is_used_only_while_the_way_back_is_proven) {
    RawPeer peer = raw_join(sim, "Lane");
    uint64_t token = probe(&peer, 0);
    ck_assert(!is_on_lane(&peer));
    probe(&peer, token + 1);
    ck_assert(!is_on_lane(&peer));
    probe(&peer, token);
    ck_assert(is_on_lane(&peer));
    // As a client would that still reaches the server, but no longer hears it.
    for (int i = 0; i < 6; i++) {
        sim_run(sim, US_PER_S);
        probe(&peer, token);
    }
    ck_assert(!is_on_lane(&peer));
}
END_TEST

START_TEST(a_client_cannot_turn_its_lane_on_another_address) {
    RawPeer peer = raw_join(sim, "Mirror");
    uint64_t token = probe(&peer, 0);
    peer.wire->address.port++;
    token = probe(&peer, token);
    ck_assert(!is_on_lane(&peer));
    peer.wire->address = STRANGER;
    raw_send(&peer, ROUTE_LANE, (Message){MESSAGE_LANE_PROBE, .lane_probe = {token}});
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(raw_count(&peer, ROUTE_LANE), 2);
}
END_TEST

START_TEST(a_stream_of_moves_is_acknowledged_when_its_last_is_repeated) {
    RawPeer peer = raw_join(sim, "Walker");
    PlacedMessage placed = raw_await(&peer, MESSAGE_PLACED).placed;
    Message move = {MESSAGE_MOVE, .move = {0, placed.placement, placed.root}};
    sim_run(sim, US_PER_S);
    for (int i = 0; i < 10; i++) {
        move.move.sequence++;
        raw_send(&peer, ROUTE_UNRELIABLE, move);
        sim_run(sim, 33 * US_PER_MS);
    }
    raw_send(&peer, ROUTE_UNRELIABLE, move);
    ck_assert_uint_eq(raw_await(&peer, MESSAGE_MOVE_ACK).move_ack.sequence, 1);
    ck_assert_uint_eq(raw_await(&peer, MESSAGE_MOVE_ACK).move_ack.sequence, 10);
}
END_TEST

START_TEST(a_ping_is_answered_only_at_full_size_and_never_with_more) {
    sim_command(sim, "/Set GameServer:sServerName %0127d", 0);
    uint8_t question[PING_SIZE] = {PING_MARK, 9};
    uint8_t answer[PING_SIZE];
    ck_assert_uint_eq(host_answer_ping(sim->host, question, PING_SIZE - 1, answer), 0);
    size_t size = host_answer_ping(sim->host, question, PING_SIZE, answer);
    MessageText text;
    Stream stream = stream_reader(answer, size, text.text, sizeof text);
    PingAnswer fields = {0};
    ping_answer_serialize(&stream, &fields);
    ck_assert(!stream.failed && fields.token == 9);
    ck_assert_str_eq(fields.server_name, sim->settings.server_name);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_newer_game_reads_which_versions_the_server_speaks);
    tcase_add_test(tests, the_highest_common_version_is_chosen);
    tcase_add_test(tests, a_wrong_greeting_or_handshake_is_refused_in_words);
    tcase_add_test(tests, half_open_connections_are_limited_by_address_and_time_out);
    tcase_add_test(tests, nothing_is_taken_before_the_login);
    tcase_add_test(tests, what_follows_a_login_that_has_to_wait_is_kept);
    tcase_add_test(tests, unknown_records_are_skipped_and_malformed_ones_refused);
    tcase_add_test(tests, a_login_with_an_impossible_height_joins_and_is_told);
    tcase_add_loop_test(tests, a_broken_packet_ends_that_connection_alone, 0, 4);
    tcase_add_test(tests, a_repeated_datagram_counts_once);
    tcase_add_test(tests, a_flood_is_dropped_with_its_reason);
    tcase_add_test(tests, a_client_that_stops_reading_is_bounded_and_then_dropped);
    tcase_add_test(tests, the_lane_is_used_only_while_the_way_back_is_proven);
    tcase_add_test(tests, a_client_cannot_turn_its_lane_on_another_address);
    tcase_add_test(tests, a_stream_of_moves_is_acknowledged_when_its_last_is_repeated);
    tcase_add_test(tests, a_ping_is_answered_only_at_full_size_and_never_with_more);
}
