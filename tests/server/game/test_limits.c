#include "base/text.h"
#include "server/game/limits.h"
#include "server/game/tables.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/stage.h"
#include "tests/support/suite.h"

#include <string.h>

// A world with so many free hats, and so many rings that each have an equipment slot of their own.
static Content *load_wardrobe(int hats, int first_ring, int rings) {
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
    Stage *stage = stage_create(load_wardrobe(COSMETICS_WORN_MAX + 1, 0, 0), 1);
    for (uint32_t hat = 1; hat <= COSMETICS_WORN_MAX + 1; hat++) {
        Message request = {MESSAGE_EQUIP_COSMETIC, .equip_cosmetic = {hat}};
        ck_assert_str_eq(stage_request(stage, ANN, request),
                         hat <= COSMETICS_WORN_MAX ? "" : "tooMany");
        stage_run_ms(stage, REQUEST_INTERVAL_MS);
    }
    stage_join(stage, CAT);
    ck_assert_uint_eq(stage->sights[CAT].players[ANN].cosmetics.count, COSMETICS_WORN_MAX);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_reload_that_needs_too_many_slots_changes_nothing) {
    Stage *stage = stage_create(load_wardrobe(1, 0, 20), 1);
    ck_assert(!admin_reload(stage->game, load_wardrobe(1, 20, 20), &stage->error));
    ck_assert(strstr(stage->error.message, "equipment slots"));
    ck_assert_uint_eq(stage_number(stage, CONTENT_ITEMS, "ring20"), 0);
    stage_give(stage, ANN, "ring19", 1);
    ck_assert_str_eq(stage_equip(stage, ANN, "ring19"), "");
    stage_destroy(stage);
}
END_TEST

static void restart_from_journal(Stage *stage) {
    stage_settle(stage);
    stage_restart(stage, meadow_load());
    stage_join(stage, ANN);
}

START_TEST(a_full_bank_takes_only_more_of_what_it_has) {
    Stage *stage = stage_create(meadow_load(), 1);
    for (int i = 1; i < BANK_STACKS_MAX; i++) {
        BankRow row = {.player_id = ANN + 1, .quantity = 1};
        text_format(row.item, sizeof row.item, "relic%d", i);
        journal_put(&stage->journal, &BANK_TABLE, &row);
    }
    restart_from_journal(stage);
    stage_give(stage, ANN, "logs", 2);
    stage_give(stage, ANN, "gem", 1);
    ck_assert_str_eq(stage_request(stage, ANN, (Message){.type = MESSAGE_BANK_DEPOSIT_ALL}),
                     "bankFull");
    ck_assert_str_eq(stage_deposit(stage, ANN, "logs", 1), "");
    ck_assert_str_eq(stage_deposit(stage, ANN, "gem", 1), "bankFull");
    ck_assert_str_eq(stage_deposit(stage, ANN, "logs", 1), "");
    ck_assert_uint_eq(stage->sights[ANN].counts[MESSAGE_BANK_UPDATED], BANK_STACKS_MAX + 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_drop_on_full_ground_crowds_out_the_oldest_pile) {
    Stage *stage = stage_create(meadow_load(), 1);
    for (int id = 1; id <= GROUND_PILES_MAX; id++) {
        GroundRow row = {id, "logs", 1, "world", .expires_age_ms = GROUND_LIFETIME_MS};
        journal_put(&stage->journal, &GROUND_TABLE, &row);
    }
    restart_from_journal(stage);
    stage_give(stage, ANN, "gem", 1);
    ck_assert_str_eq(stage_drop(stage, ANN, "gem", 1), "");
    ck_assert_uint_eq(sight_count(&stage->sights[ANN], SEEN_PILE), GROUND_PILES_MAX);
    ck_assert_ptr_null(sight_find(&stage->sights[ANN], SEEN_PILE, 1));
    ck_assert_uint_eq(stage_ledger_count(stage, "crowdedOut"), 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(the_ids_of_piles_start_again_when_they_run_out) {
    Stage *stage = stage_create(meadow_load(), 1);
    journal_put(&stage->journal, &COUNTERS_TABLE,
                &(CounterRow){"last_ground_item_id", UINT32_MAX - 1});
    restart_from_journal(stage);
    stage_give(stage, ANN, "gem", 2);
    stage_drop(stage, ANN, "gem", 1);
    stage_drop(stage, ANN, "gem", 1);
    ck_assert_uint_eq(stage_ledger_count(stage, "crowdedOut"), 1);
    ck_assert_str_eq(stage_pick_up(stage, ANN, 1), "");
    stage_destroy(stage);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, one_cosmetic_too_many_is_refused);
    tcase_add_test(tests, a_reload_that_needs_too_many_slots_changes_nothing);
    tcase_add_test(tests, a_full_bank_takes_only_more_of_what_it_has);
    tcase_add_test(tests, a_drop_on_full_ground_crowds_out_the_oldest_pile);
    tcase_add_test(tests, the_ids_of_piles_start_again_when_they_run_out);
}
