#include "server/game/game_limits.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

static const char *ask(Trial *trial, uint16_t slot, uint16_t other) {
    return trial_request(trial, slot,
                         (Message){MESSAGE_TRADE_REQUEST, .trade_request = {other + 1U}});
}

static const char *offer(Trial *trial, uint16_t slot, const char *item, uint32_t quantity) {
    OfferedItem offered = {trial_number(trial, CONTENT_ITEMS, item), quantity};
    return trial_request(trial, slot,
                         (Message){MESSAGE_TRADE_OFFER, .trade_offer = {1, {offered}}});
}

static const char *accept_revision(Trial *trial, uint16_t slot, uint32_t revision) {
    return trial_request(trial, slot, (Message){MESSAGE_TRADE_ACCEPT, .trade_accept = {revision}});
}

static const char *agree(Trial *trial, uint16_t slot) {
    return accept_revision(trial, slot, trial->views[slot].trade_revision);
}

static void open_trade(Trial *trial) {
    ck_assert_str_eq(ask(trial, ANN, BOB), "");
    ck_assert_str_eq(ask(trial, BOB, ANN), "");
    ck_assert_uint_ne(trial->views[ANN].trade_revision, 0);
}

// Ann has offered three logs for Bob's fish, and has accepted.
static Trial *half_agreed(void) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "logs", 3);
    trial_give(trial, BOB, "fish", 1);
    open_trade(trial);
    ck_assert_str_eq(offer(trial, ANN, "logs", 3), "");
    ck_assert_str_eq(offer(trial, BOB, "fish", 1), "");
    ck_assert_str_eq(agree(trial, ANN), "");
    return trial;
}

static void expect_closed(const Trial *trial, const char *reason) {
    ck_assert_str_eq(trial->views[ANN].trade_end, reason);
    ck_assert_str_eq(trial->views[BOB].trade_end, reason);
}

static void finish_untraded(Trial *trial) {
    ck_assert_uint_eq(trial_in_bag(trial, BOB, "logs"), 0);
    ck_assert_uint_eq(trial_ledger_count(trial, "trade"), 0);
    trial_destroy(trial);
}

START_TEST(both_offers_move_once_both_accept_and_outlast_a_crash) {
    Trial *trial = half_agreed();
    ck_assert_uint_eq(trial_in_bag(trial, BOB, "logs"), 0);
    ck_assert_str_eq(agree(trial, BOB), "");
    expect_closed(trial, "done");
    trial_restart(trial, meadow_load());
    trial_join(trial, ANN);
    trial_join(trial, BOB);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), 0);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "fish"), 1);
    ck_assert_uint_eq(trial_in_bag(trial, BOB, "logs"), 3);
    ck_assert_uint_eq(trial_ledger_count(trial, "trade"), 4);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_change_withdraws_both_acceptances_and_outdates_the_revision) {
    Trial *trial = half_agreed();
    uint32_t seen = trial->views[BOB].trade_revision;
    offer(trial, ANN, "logs", 1);
    ck_assert_str_eq(accept_revision(trial, BOB, seen), "staleRevision");
    ck_assert_str_eq(agree(trial, BOB), "");
    expect_closed(trial, "");
    finish_untraded(trial);
}
END_TEST

START_TEST(a_revision_of_one_trade_never_fits_the_next) {
    Trial *trial = trial_create(meadow_load(), 1);
    open_trade(trial);
    uint32_t seen = trial->views[BOB].trade_revision;
    trial_request(trial, ANN, (Message){.type = MESSAGE_TRADE_CANCEL});
    expect_closed(trial, "cancelled");
    open_trade(trial);
    ck_assert_str_eq(accept_revision(trial, BOB, seen), "staleRevision");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_bad_offer_is_refused_and_leaves_the_last_one) {
    Trial *trial = half_agreed();
    uint32_t logs = trial_number(trial, CONTENT_ITEMS, "logs");
    Message twice = {MESSAGE_TRADE_OFFER, .trade_offer = {2, {{logs, 2}, {logs, UINT32_MAX}}}};
    ck_assert_str_eq(trial_request(trial, ANN, twice), "notHeld");
    ck_assert_str_eq(offer(trial, ANN, "logs", 4), "notHeld");
    ck_assert_str_eq(offer(trial, ANN, "logs", 0), "quantity");
    Message unknown = {MESSAGE_TRADE_OFFER, .trade_offer = {1, {{0, 1}}}};
    ck_assert_str_eq(trial_request(trial, ANN, unknown), "unknownItem");
    agree(trial, BOB);
    ck_assert_uint_eq(trial_in_bag(trial, BOB, "logs"), 3);
    trial_destroy(trial);
}
END_TEST

START_TEST(an_offered_item_that_goes_closes_the_trade) {
    Trial *trial = half_agreed();
    trial_deposit(trial, ANN, "logs", 1);
    expect_closed(trial, "offerGone");
    ck_assert_str_eq(agree(trial, BOB), "noTrade");
    finish_untraded(trial);
}
END_TEST

START_TEST(a_full_bag_moves_nothing_unless_the_trade_makes_room) {
    Trial *trial = half_agreed();
    trial_give(trial, BOB, "fish", BAG_SIZE_DEFAULT - 1);
    ck_assert_str_eq(agree(trial, BOB), "bagFull");
    expect_closed(trial, "bagFull");
    ck_assert_uint_eq(trial_ledger_count(trial, "trade"), 0);
    open_trade(trial);
    offer(trial, ANN, "logs", 3);
    offer(trial, BOB, "fish", 3);
    agree(trial, ANN);
    agree(trial, BOB);
    expect_closed(trial, "done");
    trial_destroy(trial);
}
END_TEST

START_TEST(leaving_closes_the_trade) {
    Trial *trial = half_agreed();
    trial_leave(trial, ANN);
    ck_assert_str_eq(trial->views[BOB].trade_end, "disconnected");
    trial_join(trial, ANN);
    ck_assert_str_eq(agree(trial, BOB), "noTrade");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), 3);
    finish_untraded(trial);
}
END_TEST

START_TEST(parting_refuses_at_once_and_closes_within_a_tick) {
    Trial *trial = half_agreed();
    trial_move(trial, ANN, (Root){trial_at(6, 0), 0});
    ck_assert_str_eq(agree(trial, BOB), "tooFar");
    trial_run_ticks(trial, 1);
    expect_closed(trial, "tooFar");
    ck_assert_str_eq(ask(trial, ANN, BOB), "tooFar");
    finish_untraded(trial);
}
END_TEST

START_TEST(a_failing_disk_refuses_an_acceptance_but_not_a_cancel) {
    Trial *trial = half_agreed();
    trial->journal.failing = true;
    ck_assert_str_eq(agree(trial, BOB), "storage");
    trial_request(trial, ANN, (Message){.type = MESSAGE_TRADE_CANCEL});
    expect_closed(trial, "cancelled");
    finish_untraded(trial);
}
END_TEST

START_TEST(a_request_needs_another_player_who_is_free) {
    Trial *trial = trial_create(meadow_load(), 1);
    ck_assert_str_eq(ask(trial, ANN, ANN), "noPlayer");
    ck_assert_str_eq(ask(trial, ANN, CAT), "noPlayer");
    trial_join(trial, CAT);
    open_trade(trial);
    ck_assert_str_eq(ask(trial, CAT, ANN), "busy");
    ck_assert_str_eq(ask(trial, ANN, CAT), "busy");
    trial_destroy(trial);
}
END_TEST

START_TEST(requests_are_rationed_and_run_out) {
    Trial *trial = trial_create(meadow_load(), 1);
    for (int i = 0; i < TRADE_REQUEST_BURST; i++) {
        ck_assert_str_eq(ask(trial, ANN, BOB), "");
    }
    ck_assert_str_eq(ask(trial, ANN, BOB), "rate");
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_TRADE_REQUESTED], TRADE_REQUEST_BURST);
    trial_run_ms(trial, TRADE_REQUEST_LIFETIME_MS);
    ask(trial, BOB, ANN);
    ck_assert_uint_eq(trial->views[BOB].trade_revision, 0);
    trial_destroy(trial);
}
END_TEST

static Content *medal_world(bool tradeable) {
    return WORLD("items.json",
                 tradeable ? "[{'id':'medal'}]" : "[{'id':'medal','tradeable':false}]");
}

START_TEST(an_untradeable_item_passes_neither_by_trade_nor_by_the_ground) {
    Trial *trial = trial_create(medal_world(true), 1);
    trial_give(trial, ANN, "medal", 1);
    open_trade(trial);
    offer(trial, ANN, "medal", 1);
    trial_reload(trial, medal_world(false));
    expect_closed(trial, "offerGone");
    open_trade(trial);
    ck_assert_str_eq(offer(trial, ANN, "medal", 1), "notTradeable");
    trial_drop(trial, ANN, "medal", 1);
    ck_assert_str_eq(trial_pick_up(trial, BOB, 1), "notTradeable");
    ck_assert_str_eq(trial_pick_up(trial, ANN, 1), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(erasing_a_player_frees_no_untradeable_pile) {
    Trial *trial = trial_create(medal_world(false), 1);
    trial_give(trial, ANN, "medal", 1);
    trial_drop(trial, ANN, "medal", 1);
    trial_leave(trial, ANN);
    ck_assert(admin_erase(trial->game, ANN + 1, NULL));
    ck_assert_str_eq(trial_pick_up(trial, BOB, 1), "noGroundItem");
    trial_destroy(trial);
}
END_TEST

START_TEST(trading_back_and_forth_cannot_fill_the_ledger) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "logs", 1);
    uint16_t holder = ANN;
    const char *refusal = "";
    for (int trades = 0; trades < 4 * LEDGER_QUOTA_BURST && !*refusal; trades++) {
        trial_run_ms(trial, 200);
        open_trade(trial);
        offer(trial, holder, "logs", 1);
        agree(trial, ANN);
        refusal = agree(trial, BOB);
        holder = holder == ANN ? BOB : ANN;
    }
    expect_closed(trial, "rate");
    ck_assert_uint_le(trial_ledger_count(trial, "trade"), 4 * (LEDGER_QUOTA_BURST + 10));
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs") + trial_in_bag(trial, BOB, "logs"), 1);
    trial_destroy(trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, both_offers_move_once_both_accept_and_outlast_a_crash);
    tcase_add_test(tests, a_change_withdraws_both_acceptances_and_outdates_the_revision);
    tcase_add_test(tests, a_revision_of_one_trade_never_fits_the_next);
    tcase_add_test(tests, a_bad_offer_is_refused_and_leaves_the_last_one);
    tcase_add_test(tests, an_offered_item_that_goes_closes_the_trade);
    tcase_add_test(tests, a_full_bag_moves_nothing_unless_the_trade_makes_room);
    tcase_add_test(tests, leaving_closes_the_trade);
    tcase_add_test(tests, parting_refuses_at_once_and_closes_within_a_tick);
    tcase_add_test(tests, a_failing_disk_refuses_an_acceptance_but_not_a_cancel);
    tcase_add_test(tests, a_request_needs_another_player_who_is_free);
    tcase_add_test(tests, requests_are_rationed_and_run_out);
    tcase_add_test(tests, an_untradeable_item_passes_neither_by_trade_nor_by_the_ground);
    tcase_add_test(tests, erasing_a_player_frees_no_untradeable_pile);
    tcase_add_test(tests, trading_back_and_forth_cannot_fill_the_ledger);
}
