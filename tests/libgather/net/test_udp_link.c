// A real client on loopback, against a bare ENet host that stands in for a server.
#include "base/text.h"
#include "gather/gather.h"
#include "libgather/net/watchdog.h"
#include "protocol/disconnect.h"
#include "protocol/greeting.h"
#include "tests/support/suite.h"

#include <enet/enet.h>
#include <stdlib.h>
#include <string.h>

static ENetHost *host;
static GatherClient *client;

static void start(void) {
    ck_assert_int_eq(enet_initialize(), 0);
    ENetAddress loopback = {0};
    enet_address_set_host_ip(&loopback, "127.0.0.1");
    host = enet_host_create(&loopback, 1, CHANNEL_COUNT, 0, 0);
    ck_assert_ptr_nonnull(host);
}

static void stop(void) {
    gather_destroy(client);
    client = NULL;
    enet_host_destroy(host);
    enet_deinitialize();
}

static void connect_to(const char *server) {
    static const uint8_t KEY[GATHER_KEY_SIZE] = {1};
    GatherClientDef def = {.size = sizeof def, .server = server, .name = "Ada", .secret_key = KEY};
    ck_assert_int_eq(gather_create(&def, &client), GATHER_OK);
}

static ENetPeer *await_hello(const char *host_name) {
    char server[64];
    text_format(server, sizeof server, "%s:%u", host_name, host->address.port);
    connect_to(server);
    ENetEvent event = {0};
    while (event.type != ENET_EVENT_TYPE_RECEIVE) {
        gather_poll(client);
        ck_assert_uint_eq(gather_event_count(client), 0);
        enet_host_service(host, &event, 1);
    }
    ck_assert_mem_eq(event.packet->data, "gather", 6);
    enet_packet_destroy(event.packet);
    return event.peer;
}

static const GatherEvent *await_ending(void) {
    for (gather_poll(client); gather_event_count(client) == 0; gather_poll(client)) {
        enet_host_service(host, &(ENetEvent){0}, 1);
    }
    ck_assert_int_eq(gather_session(client)->state, GATHER_STATE_CLOSED);
    return gather_event(client, 0);
}

static void send_refusal(ENetPeer *peer, const char *reason, const char *text) {
    uint8_t bytes[GREETING_SIZE_MAX];
    Stream stream = stream_writer(bytes, sizeof bytes);
    greeting_serialize(&stream, &(Greeting){GREETING_REFUSAL, 7, 9, reason, text});
    enet_peer_send(peer, 0, enet_packet_create(bytes, stream.at, ENET_PACKET_FLAG_RELIABLE));
}

// Returns the answer's size, or 0 if that was no ping.
static size_t write_answer(const uint8_t *ping, size_t size, uint8_t bytes[PING_SIZE]) {
    PingAnswer answer = {.release = "1.0.0", .server_name = "gatherd"};
    Stream question = stream_reader(ping, size, NULL, 0);
    ping_serialize(&question, &answer.token);
    Stream stream = stream_writer(bytes, PING_SIZE);
    ping_answer_serialize(&stream, &answer);
    return question.failed ? 0 : stream.at;
}

static int answer_pings(ENetHost *server, ENetEvent *event) {
    (void)event;
    uint8_t bytes[PING_SIZE];
    size_t size = write_answer(server->receivedData, server->receivedDataLength, bytes);
    ENetBuffer answer = {.data = bytes, .dataLength = size};
    return size > 0 && enet_socket_send(server->socket, &server->receivedAddress, &answer, 1) > 0;
}

START_TEST(a_refusal_from_any_release_is_read_out) {
    ENetPeer *peer = await_hello("localhost");
    ck_assert_uint_eq(peer->mtu, DATAGRAM_SIZE_MAX);
    send_refusal(peer, "version", "Please upgrade.");
    const GatherEvent *ending = await_ending();
    ck_assert_str_eq(ending->reason, "version");
    ck_assert_str_eq(ending->text, "Please upgrade.");
}
END_TEST

START_TEST(the_number_in_a_bare_disconnect_gives_the_reason) {
    enet_peer_disconnect(await_hello("127.0.0.1"), DISCONNECT_FULL);
    ck_assert_str_eq(await_ending()->reason, "full");
}
END_TEST

START_TEST(the_servers_words_outlast_a_disconnect_that_is_read_with_them) {
    ENetPeer *peer = await_hello("127.0.0.1");
    send_refusal(peer, "banned", "Come back on Monday.");
    enet_host_flush(host);
    // After a silence ENet adds a ping to the disconnect, which lengthens the datagram's header.
    peer->lastReceiveTime -= _i == 0 ? 0 : 3000;
    enet_peer_disconnect_now(peer, DISCONNECT_BANNED);
    ck_assert_str_eq(await_ending()->text, "Come back on Monday.");
}
END_TEST

START_TEST(a_server_that_has_forgotten_the_connection_is_told_from_a_silent_one) {
    enet_peer_reset(await_hello("127.0.0.1"));
    host->intercept = answer_pings;
    const GatherEvent *ending = await_ending();
    ck_assert_str_eq(ending->reason, "closed");
    ck_assert_ptr_nonnull(strstr(ending->text, "restarted"));
}
END_TEST

static void ping_and_answer(ServerWatchdog *watchdog, uint64_t token, uint8_t answer[PING_SIZE]) {
    uint8_t ping[PING_SIZE];
    watchdog_write_ping(watchdog, watchdog->ping_due_us, token, ping);
    ck_assert(watchdog_handle_answer(watchdog, answer, write_answer(ping, sizeof ping, answer)));
}

START_TEST(only_fresh_answers_with_no_word_in_between_end_a_connection) {
    ServerWatchdog watchdog;
    uint8_t answer[PING_SIZE] = {0};
    for (int silence = 0; silence < 2; silence++) {
        watchdog_hear(&watchdog, 0);
        for (uint64_t token = 1; token < WATCHDOG_ANSWERS; token++) {
            ping_and_answer(&watchdog, token, answer);
        }
    }
    uint8_t unanswered[PING_SIZE];
    watchdog_write_ping(&watchdog, watchdog.ping_due_us, 99, unanswered);
    ck_assert(watchdog_handle_answer(&watchdog, answer, sizeof answer));
    ck_assert_ptr_null(watchdog_failure(&watchdog, watchdog.ping_due_us));
    ping_and_answer(&watchdog, 100, answer);
    ck_assert_ptr_nonnull(watchdog_failure(&watchdog, watchdog.ping_due_us));
}
END_TEST

START_TEST(another_game_on_enet_is_told_from_a_server) {
    enet_peer_send(await_hello("127.0.0.1"), 0,
                   enet_packet_create("hello", 5, ENET_PACKET_FLAG_RELIABLE));
    ck_assert_str_eq(await_ending()->text, "What answered there is not a gatherd server.");
}
END_TEST

START_TEST(enet_neither_throttles_nor_sees_a_step_of_the_wall_clock) {
    ENetPeer *peer = await_hello("127.0.0.1");
    ck_assert_uint_eq(peer->packetThrottleDeceleration, 0);
    enet_uint32 before_ms = enet_time_get();
    enet_time_set(before_ms + (_i == 0 ? 3600000 : -3600000));
    gather_poll(client);
    ck_assert_uint_lt(enet_time_get() - before_ms + 1000, 600000);
    ck_assert_int_eq(gather_session(client)->state, GATHER_STATE_CONNECTING);
}
END_TEST

static const struct {
    const char *server;
    const char *complaint;
} BAD_ADDRESSES[] = {
    {"[::1]:10578", "needs IPv4"},
    {"::1", "needs IPv4"},
    {"127.0.0.1:0", "from 1 to 65535"},
    {"127.0.0.1:99999", "from 1 to 65535"},
    {":10578", "HOST:PORT"},
    {"", "HOST:PORT"},
};

START_TEST(an_address_that_cannot_work_is_refused_at_the_first_poll) {
    connect_to(BAD_ADDRESSES[_i].server);
    gather_poll(client);
    ck_assert_str_eq(gather_event(client, 0)->reason, "address");
    ck_assert_ptr_nonnull(strstr(gather_event(client, 0)->text, BAD_ADDRESSES[_i].complaint));
}
END_TEST

START_TEST(a_def_that_lacks_something_makes_no_client) {
    uint8_t key[GATHER_KEY_SIZE];
    ck_assert_int_eq(gather_make_key(key), GATHER_OK);
    const GatherClientDef good = {sizeof good, "127.0.0.1:1", "Ada", .secret_key = key};
    GatherClientDef bad[] = {good, good, good, good, good};
    bad[0].size = 0;
    bad[1].name = NULL;
    bad[2].secret_key = NULL;
    bad[3].height_m = 9;
    bad[4].pin_count = 1;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert_int_eq(gather_create(&bad[i], &client), GATHER_ERROR_INVALID);
        ck_assert_ptr_null(client);
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_refusal_from_any_release_is_read_out);
    tcase_add_test(tests, the_number_in_a_bare_disconnect_gives_the_reason);
    tcase_add_loop_test(tests, the_servers_words_outlast_a_disconnect_that_is_read_with_them, 0, 2);
    tcase_add_test(tests, a_server_that_has_forgotten_the_connection_is_told_from_a_silent_one);
    tcase_add_test(tests, only_fresh_answers_with_no_word_in_between_end_a_connection);
    tcase_add_test(tests, another_game_on_enet_is_told_from_a_server);
    tcase_add_loop_test(tests, enet_neither_throttles_nor_sees_a_step_of_the_wall_clock, 0, 2);
    tcase_add_loop_test(tests, an_address_that_cannot_work_is_refused_at_the_first_poll, 0,
                        COUNT_OF(BAD_ADDRESSES));
    tcase_add_test(tests, a_def_that_lacks_something_makes_no_client);
}
