#include "base/text.h"
#include "server/game/game_limits.h"
#include "server/game/tables.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

#include <string.h>

// A world with so many free hats, and so many rings that each have an equipment slot of their own.
static Content *load_hats_and_rings(int hats, int first_ring, int rings) {
    Buffer items = {0};
    Buffer cosmetics = {0};
    buffer_append_text(&items, "[{'id':'logs'}");
    for (int i = first_ring; i < first_ring + rings; i++) {
        buffer_printf(&items, ",{'id':'ring%d','equipSlot':'finger%d'}", i, i);
    }
    buffer_append_text(&items, "]");
    for (int i = 0; i < hats; i++) {
        buffer_printf(&cosmetics, "%s{'id':'hat%d','slot':'Head','free':true}", i ? "," : "[", i);
    }
    buffer_append_text(&cosmetics, "]");
    Content *content =
        WORLD("items.json", buffer_text(&items), "cosmetics.json", buffer_text(&cosmetics),
              "resources.json", "[{'id':'tree','type':'tree','harvestYield':[{'itemId':'logs'}]}]");
    buffer_free(&items);
    buffer_free(&cosmetics);
    return content;
}

START_TEST(one_cosmetic_too_many_is_refused) {
    Trial *trial = trial_create(load_hats_and_rings(COSMETICS_WORN_MAX + 1, 0, 0), 1);
    for (uint32_t hat = 1; hat <= COSMETICS_WORN_MAX + 1; hat++) {
        Message request = {MESSAGE_EQUIP_COSMETIC, .equip_cosmetic = {hat}};
        ck_assert_str_eq(trial_request(trial, ANN, request),
                         hat <= COSMETICS_WORN_MAX ? "" : "tooMany");
        trial_run_ms(trial, REQUEST_INTERVAL_MS);
    }
    trial_join(trial, CAT);
    ck_assert_uint_eq(trial->views[CAT].players[ANN].cosmetics.count, COSMETICS_WORN_MAX);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_reload_that_needs_too_many_slots_changes_nothing) {
    Trial *trial = trial_create(load_hats_and_rings(1, 0, 20), 1);
    ck_assert(!admin_reload(trial->game, load_hats_and_rings(1, 20, 20), &trial->error));
    ck_assert(strstr(trial->error.message, "equipment slots"));
    ck_assert_uint_eq(trial_number(trial, CONTENT_ITEMS, "ring20"), 0);
    trial_give(trial, ANN, "ring19", 1);
    ck_assert_str_eq(trial_equip(trial, ANN, "ring19"), "");
    trial_destroy(trial);
}
END_TEST

static void restart_from_journal(Trial *trial) {
    trial_settle(trial);
    trial_restart(trial, meadow_load());
    trial_join(trial, ANN);
}

START_TEST(a_full_bank_takes_only_more_of_what_it_has) {
    Trial *trial = trial_create(meadow_load(), 1);
    for (int i = 1; i < BANK_STACKS_MAX; i++) {
        BankRow row = {.player_id = ANN + 1, .quantity = 1};
        text_format(row.item, sizeof row.item, "relic%d", i);
        journal_put(&trial->journal, &BANK_TABLE, &row);
    }
    restart_from_journal(trial);
    trial_give(trial, ANN, "logs", 2);
    trial_give(trial, ANN, "gem", 1);
    ck_assert_str_eq(trial_request(trial, ANN, (Message){.type = MESSAGE_BANK_DEPOSIT_ALL}),
                     "bankFull");
    ck_assert_str_eq(trial_deposit(trial, ANN, "logs", 1), "");
    ck_assert_str_eq(trial_deposit(trial, ANN, "gem", 1), "bankFull");
    ck_assert_str_eq(trial_deposit(trial, ANN, "logs", 1), "");
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_BANK_UPDATED], BANK_STACKS_MAX + 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_drop_on_full_ground_crowds_out_the_oldest_pile) {
    Trial *trial = trial_create(meadow_load(), 1);
    for (int id = 1; id <= GROUND_PILES_MAX; id++) {
        GroundRow row = {id, "logs", 1, "world", .expires_age_ms = GROUND_LIFETIME_MS};
        journal_put(&trial->journal, &GROUND_TABLE, &row);
    }
    restart_from_journal(trial);
    trial_give(trial, ANN, "gem", 1);
    ck_assert_str_eq(trial_drop(trial, ANN, "gem", 1), "");
    ck_assert_uint_eq(view_count(&trial->views[ANN], SEEN_PILE), GROUND_PILES_MAX);
    ck_assert_ptr_null(view_find(&trial->views[ANN], SEEN_PILE, 1));
    ck_assert_uint_eq(trial_ledger_count(trial, "crowdedOut"), 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(the_ids_of_piles_start_again_when_they_run_out) {
    Trial *trial = trial_create(meadow_load(), 1);
    journal_put(&trial->journal, &COUNTERS_TABLE,
                &(CounterRow){"last_ground_item_id", UINT32_MAX - 1});
    restart_from_journal(trial);
    trial_give(trial, ANN, "gem", 2);
    trial_drop(trial, ANN, "gem", 1);
    trial_drop(trial, ANN, "gem", 1);
    ck_assert_uint_eq(trial_ledger_count(trial, "crowdedOut"), 1);
    ck_assert_str_eq(trial_pick_up(trial, ANN, 1), "");
    trial_destroy(trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, one_cosmetic_too_many_is_refused);
    tcase_add_test(tests, a_reload_that_needs_too_many_slots_changes_nothing);
    tcase_add_test(tests, a_full_bank_takes_only_more_of_what_it_has);
    tcase_add_test(tests, a_drop_on_full_ground_crowds_out_the_oldest_pile);
    tcase_add_test(tests, the_ids_of_piles_start_again_when_they_run_out);
}
