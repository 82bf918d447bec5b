// A game's own messages and request ids, from one real client to another.
#include "server/game/game_parts.h"
#include "server/host/host_state.h"
#include "tests/server/host/operator.h"

static Sim *sim;
static SimPlayer *ann;
static SimPlayer *bob;
static SimPlayer *far;

static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    ann = sim_join(sim, "Ann");
    bob = sim_join(sim, "Bob");
    far = sim_join(sim, "Far");
    sim_command(sim, "/Teleport Far 900 0 0");
    sim_run(sim, US_PER_S);
}

static void tear_down(void) {
    sim_destroy(sim);
}

static void expect_message(SimPlayer *player, uint32_t sender_id, const char *json) {
    const GatherEvent *event = sim_await(player, GATHER_EVENT_GAME_MESSAGE);
    ck_assert_uint_eq(event->player_id, sender_id);
    ck_assert_str_eq(event->reason, "wave");
    ck_assert_str_eq(event->json, json);
}

static void expect_refusal(const char *reason) {
    const GatherEvent *refusal = sim_await(ann, GATHER_EVENT_REFUSED);
    ck_assert_str_eq(refusal->reason, reason);
}

static const char *long_json(size_t length) {
    static char text[JSON_LENGTH_MAX + 2];
    memset(text, 'a', length);
    text[0] = text[length - 1] = '"';
    text[length] = '\0';
    return text;
}

START_TEST(each_goes_only_to_whom_it_is_for) {
    bool reliably = _i;
    gather_send_message(ann->client, GATHER_TO_NEAR, "wave", "{\"a\":[1]}", reliably);
    expect_message(bob, ann->id, "{\"a\":[1]}");
    gather_send_message(ann->client, far->id, "wave", NULL, reliably);
    expect_message(far, ann->id, "null");
    gather_send_message(ann->client, GATHER_TO_SERVER, "wave", "1", reliably);
    gather_send_message(ann->client, bob->id, "wave", long_json(JSON_LENGTH_MAX), reliably);
    expect_message(bob, ann->id, long_json(JSON_LENGTH_MAX));
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(sim_count(ann, GATHER_EVENT_GAME_MESSAGE), 0);
    ck_assert_uint_eq(sim_count(far, GATHER_EVENT_GAME_MESSAGE), 1);
}
END_TEST

START_TEST(only_unreliable_ones_are_lost) {
    sim->conditions.loss = 0.3;
    for (int i = 0; i < 50; i++) {
        gather_send_message(ann->client, bob->id, "wave", "0", false);
        gather_send_message(ann->client, far->id, "wave", "0", true);
        sim_run(sim, 30 * US_PER_MS);
    }
    sim_run(sim, 10 * US_PER_S);
    size_t unreliable = sim_count(bob, GATHER_EVENT_GAME_MESSAGE);
    ck_assert(unreliable > 10 && unreliable < 40);
    ck_assert_uint_eq(sim_count(far, GATHER_EVENT_GAME_MESSAGE), 50);
}
END_TEST

START_TEST(bad_ones_are_turned_away) {
    ck_assert_int_eq(gather_send_message(ann->client, bob->id, "wave", "{", false),
                     GATHER_ERROR_INVALID);
    ck_assert_int_eq(
        gather_send_message(ann->client, bob->id, "wave", long_json(JSON_LENGTH_MAX + 1), true),
        GATHER_ERROR_INVALID);
    gather_send_message(ann->client, 999, "wave", "1", true);
    expect_refusal("noPlayer");
    gather_send_message(ann->client, bob->id, "two\nlines", "1", true);
    expect_refusal("topic");
}
END_TEST

START_TEST(a_sender_has_a_rate_and_a_quota) {
    bool is_large = _i;
    size_t sent = is_large ? 1000 : 300;
    for (size_t i = 0; i < sent; i++) {
        gather_send_message(ann->client, GATHER_TO_NEAR, "wave", long_json(is_large ? 3800 : 2),
                            true);
        sim_run(sim, is_large ? 11 * US_PER_MS : 0);
    }
    sim_run(sim, US_PER_S);
    expect_refusal("rate");
    size_t heard = sim_count(bob, GATHER_EVENT_GAME_MESSAGE);
    ck_assert(heard >= 200 && heard < sent * 3 / 4);
    ck_assert_uint_eq(heard + sim_count(ann, GATHER_EVENT_REFUSED), sent);
}
END_TEST

static Refusal echo(void *messages, Character *sender, const char *topic, const char *data) {
    game_messages_send_near(messages, sender->space, sender->root.position, 5, topic, data, true);
    game_messages_send(messages, NULL, topic, "2", false);
    return refusal_of(REFUSAL_NONE);
}

START_TEST(the_server_hears_and_sends) {
    GameMessages *messages = &sim->host->game->messages;
    messages->heard = echo;
    messages->context = messages;
    gather_send_message(ann->client, GATHER_TO_SERVER, "wave", "1", true);
    expect_message(far, 0, "2");
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_GAME_MESSAGE), 2);
    ck_assert_uint_eq(sim_count(far, GATHER_EVENT_GAME_MESSAGE), 1);
}
END_TEST

START_TEST(an_id_comes_back_to_its_sender_alone_and_ends_once) {
    gather_set_request_id(ann->client, 7);
    gather_chat(ann->client, "hi");
    gather_set_request_id(ann->client, 8);
    gather_use_door(ann->client, 999);
    gather_set_request_id(ann->client, 9);
    gather_chat(ann->client, NULL);
    gather_chat(ann->client, "again");
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_CHAT)->request_id, 7);
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_DONE)->request_id, 7);
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_REFUSED)->request_id, 8);
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_CHAT)->request_id, 0);
    ck_assert_uint_eq(sim_await(bob, GATHER_EVENT_CHAT)->request_id, 0);
    ck_assert_uint_eq(sim_count(ann, GATHER_EVENT_DONE), 1);
}
END_TEST

START_TEST(a_request_is_done_only_once_it_is_on_disk) {
    sim->disk.commit_us = 2 * US_PER_S;
    gather_set_request_id(ann->client, 1);
    gather_equip(ann->client, sim_item(ann, "bronze_sword"));
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(sim_count(ann, GATHER_EVENT_DONE), 0);
    const GatherEvent *done = sim_await(ann, GATHER_EVENT_DONE);
    ck_assert_str_eq(done->request, "equipItem");
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, each_goes_only_to_whom_it_is_for, 0, 2);
    tcase_add_test(tests, only_unreliable_ones_are_lost);
    tcase_add_test(tests, bad_ones_are_turned_away);
    tcase_add_loop_test(tests, a_sender_has_a_rate_and_a_quota, 0, 2);
    tcase_add_test(tests, the_server_hears_and_sends);
    tcase_add_test(tests, an_id_comes_back_to_its_sender_alone_and_ends_once);
    tcase_add_test(tests, a_request_is_done_only_once_it_is_on_disk);
}
