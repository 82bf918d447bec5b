#include "server/host/host_state.h"
#include "server/host/safety/reports.h"
#include "tests/server/host/operator.h"

static Sim *sim;
static SimPlayer *ann;
static SimPlayer *bob;
static SimPlayer *cat;

static void join_all(void) {
    ann = sim_join(sim, "Ann");
    bob = sim_join(sim, "Bob");
    cat = sim_join(sim, "Cat");
    sim_run(sim, US_PER_S);
}

static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    join_all();
}

static void tear_down(void) {
    sim_destroy(sim);
}

static void expect_refusal(SimPlayer *player, const char *reason) {
    const GatherEvent *refusal = sim_await(player, GATHER_EVENT_REFUSED);
    ck_assert_str_eq(refusal->reason, reason);
}

static void block(SimPlayer *player, const SimPlayer *other) {
    gather_block(player->client, other->id);
    ck_assert_uint_eq(sim_await(player, GATHER_EVENT_BLOCK)->player_id, other->id);
    sim_run(sim, US_PER_S);
}

static void say(SimPlayer *player, const char *text) {
    gather_chat(player->client, text);
    sim_run(sim, US_PER_S);
}

static void report(SimPlayer *player, const SimPlayer *other, const char *reason) {
    gather_report(player->client, other->id, reason);
    sim_await(player, GATHER_EVENT_REPORTED);
}

static size_t count_from(const SimPlayer *player, const SimPlayer *other, size_t since) {
    size_t count = 0;
    for (size_t i = since; i < player->heard.count; i++) {
        count += player->heard.items[i]->event.player_id == other->id;
    }
    return count;
}

static void assert_nothing_passes(SimPlayer *from, SimPlayer *to) {
    size_t since = to->heard.count;
    size_t cat_since = cat->heard.count;
    GatherBodyPose body = {.size = sizeof body, .hips = {0, 1, 0}, .head = {0, 1.6f, 0}};
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        body.rotations[bone][3] = 1;
    }
    gather_send_body(from->client, &body, 0);
    gather_send_message(from->client, GATHER_TO_NEAR, "wave", "1", true);
    gather_send_message(from->client, GATHER_TO_NEAR, "wave", "1", false);
    gather_send_message(from->client, to->id, "wave", "1", true);
    expect_refusal(from, "noPlayer");
    gather_trade_request(from->client, to->id);
    expect_refusal(from, "noPlayer");
    say(from, "hello");
    ck_assert(!gather_player(to->client, from->id));
    ck_assert_uint_eq(count_from(to, from, since), 0);
    ck_assert_uint_ge(count_from(cat, from, cat_since), 4);
}

START_TEST(a_block_holds_both_ways_and_across_a_restart) {
    block(ann, bob);
    assert_nothing_passes(bob, ann);
    assert_nothing_passes(ann, bob);
    operator_restart(sim);
    join_all();
    const GatherEvent *listed = sim_await(ann, GATHER_EVENT_BLOCK);
    ck_assert_str_eq(listed->text, "Bob");
    ck_assert_uint_eq(count_from(bob, ann, 0), 0);
    assert_nothing_passes(bob, ann);
}
END_TEST

START_TEST(only_whoever_made_a_block_lifts_it) {
    block(ann, bob);
    block(bob, ann);
    gather_unblock(bob->client, ann->id);
    ck_assert_uint_eq(sim_await(bob, GATHER_EVENT_BLOCK)->quantity, 0);
    assert_nothing_passes(bob, ann);
    gather_unblock(ann->client, bob->id);
    SIM_RUN_UNTIL(sim, gather_player(ann->client, bob->id) && gather_player(bob->client, ann->id));
}
END_TEST

START_TEST(a_block_ends_a_trade) {
    gather_trade_request(ann->client, bob->id);
    gather_trade_request(bob->client, ann->id);
    sim_await(ann, GATHER_EVENT_TRADE_OPENED);
    block(ann, bob);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_TRADE_CLOSED), 1);
}
END_TEST

START_TEST(blocks_and_reports_have_limits) {
    gather_block(ann->client, ann->id);
    expect_refusal(ann, "noPlayer");
    gather_report(ann->client, 999, "?");
    expect_refusal(ann, "noPlayer");
    for (uint32_t i = 0; i < BLOCKS_PER_PLAYER_MAX; i++) {
        ck_assert(blocks_set(sim->host->blocks, ann->id, 100 + i, true));
    }
    gather_block(ann->client, bob->id);
    expect_refusal(ann, "tooMany");
    for (int made = 1; made <= REPORTS_OPEN_PER_PLAYER_MAX; made++) {
        report(ann, bob, "rude");
        if (made % REPORTS_PER_WINDOW_MAX == 0) {
            gather_report(ann->client, bob->id, "rude");
            expect_refusal(ann, "rate");
            sim_run(sim, (REPORTS_WINDOW_S + 1) * US_PER_S);
        }
    }
    gather_report(ann->client, bob->id, "rude");
    expect_refusal(ann, "tooMany");
    sim_command(sim, "/CloseReport 1");
    report(ann, bob, "rude");
}
END_TEST

START_TEST(the_oldest_closed_report_makes_room) {
    for (int i = 0; i < REPORTS_KEPT_MAX; i++) {
        reports_add(sim->host->reports, 0, (ReportRow){.reporter_id = 100 + i, .player_id = 2});
    }
    gather_report(ann->client, bob->id, "rude");
    expect_refusal(ann, "tooMany");
    sim_command(sim, "/CloseReport 7");
    report(ann, bob, "rude");
    ck_assert(!reports_find(sim->host->reports, 7) && reports_find(sim->host->reports, 8));
    ck_assert_uint_eq(memory_store_count(sim->disk.store, "reports"), REPORTS_KEPT_MAX);
}
END_TEST

START_TEST(a_report_holds_what_the_reporter_saw_and_reaches_the_moderators) {
    sim_command(sim, "/Role Cat moderator");
    sim_await(cat, GATHER_EVENT_NOTICE);
    say(bob, "long ago");
    sim_run(sim, (REPORT_CHAT_AGE_MAX_S + 1) * US_PER_S);
    say(bob, "you fool");
    for (int i = 0; i < 2 * REPORT_LINES_EACH_MAX; i++) {
        say(cat, "chatter");
    }
    block(ann, bob);
    say(bob, "unheard");
    gather_leave(ann->client);
    ann = sim_join(sim, "Ann");
    report(ann, bob, "rude\x1b[2J");
    const GatherEvent *notice = sim_await(cat, GATHER_EVENT_NOTICE);
    ck_assert_str_eq(notice->text, "Report 1: Ann reports Bob: rude [2J");
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_NOTICE), 0);
    size_t last_event = memory_store_count(sim->disk.store, "events") - 1;
    ck_assert_str_eq(memory_store_text(sim->disk.store, "events", last_event, "type"),
                     "playerReported");

    operator_restart(sim);
    operator_reads(sim, "/Reports", "Bob: you fool\n");
    sim_command(sim, "/Reports");
    ck_assert_str_eq(operator_text(sim, "reports.0.chat.0.text"), "you fool");
    ck_assert_int_eq(cJSON_GetArraySize(operator_member(sim, "reports.0.chat")),
                     1 + REPORT_LINES_EACH_MAX);
    sim_command(sim, "/CloseReport 1");
    operator_reads(sim, "/Reports", "0 in all");
    operator_reads(sim, "/Reports Bob", "Report 1 (closed)");
}
END_TEST

START_TEST(a_moderator_cannot_read_or_close_a_report_of_themselves) {
    sim_command(sim, "/Role Bob moderator");
    sim_await(bob, GATHER_EVENT_NOTICE);
    report(ann, bob, "rude");
    say(bob, "/Reports");
    const GatherEvent *notice = sim_await(bob, GATHER_EVENT_NOTICE);
    ASSERT_CONTAINS(notice->text, "0 in all");
    say(bob, "/CloseReport 1");
    notice = sim_await(bob, GATHER_EVENT_NOTICE);
    ASSERT_CONTAINS(notice->text, "no open report");
}
END_TEST

START_TEST(export_and_erase_cover_blocks_and_reports) {
    say(bob, "my secret");
    say(cat, "Bob is here");
    report(ann, bob, "rude");
    report(ann, cat, "a friend of Bob");
    report(bob, ann, "so is she");
    block(bob, cat);
    block(ann, bob);
    sim_command(sim, "/Export Bob");
    ck_assert_str_eq(operator_text(sim, "blocked.0.name"), "Cat");
    ck_assert_str_eq(operator_text(sim, "reportsMade.0.reason"), "so is she");
    ck_assert_str_eq(operator_text(sim, "reportedChat.0.text"), "my secret");
    ck_assert(!cJSON_HasObjectItem(operator_member(sim, "reportsAbout.0"), "reporterId"));

    sim_command(sim, "/Erase Bob confirm");
    ck_assert_uint_eq(sim_await(ann, GATHER_EVENT_BLOCK)->quantity, 0);
    ck_assert_uint_eq(memory_store_count(sim->disk.store, "blocks"), 0);
    report(ann, cat, "again");
    operator_restart(sim);
    const char *text = buffer_text(&sim_try_command(sim, false, "/Reports")->text);
    ASSERT_CONTAINS(text, "Report 4");
    ASSERT_CONTAINS(text, "a friend of #2");
    ASSERT_CONTAINS(text, "2 in all");
    ASSERT_LACKS(text, "Bob");
    ASSERT_LACKS(text, "secret");
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_block_holds_both_ways_and_across_a_restart);
    tcase_add_test(tests, only_whoever_made_a_block_lifts_it);
    tcase_add_test(tests, a_block_ends_a_trade);
    tcase_add_test(tests, blocks_and_reports_have_limits);
    tcase_add_test(tests, the_oldest_closed_report_makes_room);
    tcase_add_test(tests, a_report_holds_what_the_reporter_saw_and_reaches_the_moderators);
    tcase_add_test(tests, a_moderator_cannot_read_or_close_a_report_of_themselves);
    tcase_add_test(tests, export_and_erase_cover_blocks_and_reports);
}
