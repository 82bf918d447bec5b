#include "server/host/connection/outbox.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <string.h>

// --- The outbox alone. Each record is one letter. ---

enum {
    ANN = 3,
    BOB = 4,
    STUCK = 1
};

static Outbox outbox;
static Journal journal;

static void put(char letter, TopicKind kind, uint32_t id, CommitNumber after) {
    outbox_append(&outbox, &journal, (Ordering){{kind, id}, after}, (const uint8_t *)&letter, 1);
}

static void expect_sent(const char *letters) {
    outbox_release(&outbox, &journal);
    ck_assert_str_eq(buffer_text(&outbox.ready), letters);
    outbox_clear_ready(&outbox);
}

static void expect_after_recovery(const char *letters) {
    journal = (Journal){.committed = STUCK};
    expect_sent(letters);
    ck_assert_uint_eq(outbox_size(&outbox), 0);
    outbox_free(&outbox);
}

START_TEST(records_keep_their_order_until_a_commit_fails) {
    put('a', TOPIC_OWN, 0, 0);
    put('B', TOPIC_PLAYER, ANN, STUCK);
    put('c', TOPIC_LIVE, ANN, 0);
    put('d', TOPIC_PLAYER, ANN, 0);
    put('e', TOPIC_ENTERED, BOB, 0);
    put('F', TOPIC_GROUND_ITEM, 1, STUCK);
    put('g', TOPIC_GROUND_ITEM, 1, 0);
    put('h', TOPIC_GROUND_ITEM, 2, 0);
    put('i', TOPIC_RESOURCE, 1, 0);
    put('j', TOPIC_CONTEXT, 0, 0);
    expect_sent("a");
    journal.failing = true;
    outbox_bypass_stuck(&outbox, &journal);
    expect_sent("cehij");
    expect_after_recovery("BdFg");
}

START_TEST(nothing_is_heard_of_a_player_whose_entry_is_stuck) {
    journal.failing = true;
    put('A', TOPIC_ENTERED, ANN, STUCK);
    put('b', TOPIC_LIVE, ANN, 0);
    put('C', TOPIC_PLAYER, BOB, STUCK);
    put('D', TOPIC_OWN, 0, STUCK);
    put('e', TOPIC_LEFT, ANN, 0);
    put('f', TOPIC_LEFT, BOB, 0);
    put('g', TOPIC_ENTERED, ANN, 0); // another player, in the same slot
    put('h', TOPIC_OWN, 0, 0);
    expect_sent("fg");
    expect_after_recovery("Dh");
}

START_TEST(only_live_news_passes_a_stuck_placement_and_nothing_a_welcome) {
    journal.failing = true;
    put('A', _i ? TOPIC_WELCOME : TOPIC_CONTEXT, 0, STUCK);
    put('b', TOPIC_LEFT, ANN, 0);
    put('c', TOPIC_RESOURCE, 1, 0);
    put('d', TOPIC_LIVE, BOB, 0);
    expect_sent(_i ? "" : "d");
    expect_after_recovery(_i ? "Abcd" : "Abc");
}

// --- A whole server whose disk is full. ---

static void expect_chat(SimPlayer *speaker, SimPlayer *listener, const char *text) {
    gather_chat(speaker->client, text);
    while (strcmp(sim_await(listener, GATHER_EVENT_CHAT)->text, text) != 0) {
    }
}

static const char *avatar_seen(const SimPlayer *viewer, const SimPlayer *subject) {
    return gather_player(viewer->client, subject->id)->avatar;
}

START_TEST(life_goes_on_around_a_player_whose_change_is_stuck) {
    Sim *sim = sim_create(&(SimDef){.seed = 1});
    SimPlayer *ann = sim_join(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    SimPlayer *cy = sim_join(sim, "Cy");
    sim_run(sim, US_PER_S);
    sim->disk.failing = true;
    gather_set_appearance(ann->client, "stuck", 0, false);
    expect_chat(ann, bob, "said before the failure was known");
    expect_chat(bob, ann, "to the one who is stuck");
    expect_chat(cy, bob, "between bystanders");

    uint32_t cy_id = cy->id;
    sim_player_destroy(cy);
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_PLAYER_LEFT)->player_id, cy_id);
    cy = sim_join(sim, "Cy");
    expect_chat(cy, ann, "back again");
    expect_chat(bob, cy, "welcome back");
    ck_assert_ptr_null(gather_player(cy->client, ann->id));
    ck_assert_str_eq(avatar_seen(bob, ann), "");

    sim->disk.failing = false;
    sim_run(sim, US_PER_S);
    ck_assert_str_eq(avatar_seen(bob, ann), "stuck");
    ck_assert_str_eq(avatar_seen(cy, ann), "stuck");
    sim_destroy(sim);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, records_keep_their_order_until_a_commit_fails);
    tcase_add_test(tests, nothing_is_heard_of_a_player_whose_entry_is_stuck);
    tcase_add_loop_test(tests, only_live_news_passes_a_stuck_placement_and_nothing_a_welcome, 0, 2);
    tcase_add_test(tests, life_goes_on_around_a_player_whose_change_is_stuck);
}
