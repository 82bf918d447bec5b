#include "server/game/limits.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/stage.h"
#include "tests/support/suite.h"

#include <string.h>

static bool try_give(Stage *stage, const char *item, uint32_t quantity) {
    return admin_give(stage->game, &(ItemOrder){ANN + 1, item, quantity, "operator"},
                      &stage->error);
}

START_TEST(a_gift_fits_whole_or_is_refused) {
    Stage *stage = stage_create(meadow_load(), 1);
    ck_assert(!try_give(stage, "logs", BAG_SLOTS + 1));
    ck_assert(!try_give(stage, "logs", QUANTITY_MAX));
    ck_assert(!try_give(stage, "logs", 0));
    ck_assert(!try_give(stage, "lgos", 1));
    ck_assert(strstr(stage->error.message, "Did you mean \"logs\""));
    stage_give(stage, ANN, "arrows", 60);
    stage_give(stage, ANN, "logs", BAG_SLOTS - 1);
    ck_assert(!try_give(stage, "arrows", 41));
    ck_assert(!try_give(stage, "bait", 1));
    stage_give(stage, ANN, "arrows", 40);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "arrows"), 100);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "logs"), BAG_SLOTS - 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(taking_reaches_the_bag_then_the_equipment_then_the_bank) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "sword", 4);
    stage_equip(stage, ANN, "sword");
    stage_deposit(stage, ANN, "sword", 2);
    ck_assert(!admin_take(stage->game, &(ItemOrder){ANN + 1, "sword", 5, ""}, NULL));
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "sword"), 1);
    stage_take(stage, ANN, "sword", 3);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "sword"), 0);
    ck_assert_str_eq(stage_equipped_seen(stage, BOB, ANN, "weapon"), "");
    ck_assert_uint_eq(stage_in_bank(stage, ANN, "sword"), 1);
    ck_assert_uint_eq(stage_ledger_count(stage, "take"), 3);
    stage_destroy(stage);
}
END_TEST

START_TEST(the_starter_kit_comes_once) {
    Stage *stage = stage_create(world_default(), 1);
    stage_take(stage, ANN, "bronze_hatchet", 1);
    stage_restart(stage, world_default());
    stage_join(stage, ANN);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "bronze_hatchet"), 0);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "bronze_pickaxe"), 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(equipping_is_refused_with_its_reason) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "logs", 1);
    stage_give(stage, ANN, "rune_pickaxe", 1);
    ck_assert_str_eq(stage_equip(stage, ANN, "nothing"), "unknownItem");
    ck_assert_str_eq(stage_equip(stage, ANN, "sword"), "notHeld");
    ck_assert_str_eq(stage_equip(stage, ANN, "logs"), "notEquippable");
    ck_assert_str_eq(stage_unequip(stage, ANN, "weapon"), "emptySlot");
    ck_assert_str_eq(stage_unequip(stage, ANN, "tail"), "unknownSlot");

    stage_set_level(stage, ANN, "attack", 40);
    ck_assert_str_eq(stage_equip(stage, ANN, "rune_pickaxe"), "level");
    stage_set_level(stage, ANN, "attack", 39);
    stage_set_level(stage, ANN, "mining", 41);
    ck_assert_str_eq(stage_equip(stage, ANN, "rune_pickaxe"), "level");
    stage_set_level(stage, ANN, "attack", 40);
    ck_assert_str_eq(stage_equip(stage, ANN, "rune_pickaxe"), "");
    ck_assert_str_eq(stage_equipped_seen(stage, BOB, ANN, "weapon"), "rune_pickaxe");
    stage_destroy(stage);
}
END_TEST

START_TEST(a_two_handed_weapon_takes_both_hands) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "sword", 1);
    stage_give(stage, ANN, "shield", 1);
    stage_equip(stage, ANN, "sword");
    stage_equip(stage, ANN, "shield");
    stage_give(stage, ANN, "greatsword", 1);
    stage_give(stage, ANN, "logs", BAG_SLOTS - 1);
    ck_assert_str_eq(stage_equip(stage, ANN, "greatsword"), "bagFull");
    ck_assert_str_eq(stage_unequip(stage, ANN, "shield"), "bagFull");
    ck_assert_str_eq(stage_equipped_seen(stage, BOB, ANN, "weapon"), "sword");

    stage_take(stage, ANN, "logs", 1);
    ck_assert_str_eq(stage_equip(stage, ANN, "greatsword"), "");
    ck_assert_str_eq(stage_equipped_seen(stage, BOB, ANN, "weapon"), "greatsword");
    ck_assert_str_eq(stage_equipped_seen(stage, BOB, ANN, "shield"), "");

    // One for one needs no free slot.
    ck_assert_str_eq(stage_equip(stage, ANN, "shield"), "");
    ck_assert_str_eq(stage_equipped_seen(stage, BOB, ANN, "weapon"), "");
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "greatsword"), 1);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "sword"), 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(equipped_stacks_merge_up_to_their_limit) {
    Stage *stage = stage_create(meadow_load(), 1);
    for (int i = 0; i < 2; i++) {
        stage_give(stage, ANN, "arrows", 40);
        ck_assert_str_eq(stage_equip(stage, ANN, "arrows"), "");
    }
    stage_give(stage, ANN, "arrows", 40);
    ck_assert_str_eq(stage_equip(stage, ANN, "arrows"), "stackFull");
    ck_assert_str_eq(stage_unequip(stage, ANN, "arrows"), "stackFull");
    ck_assert_uint_eq(stage->sights[BOB].players[ANN].equipment.items[0].quantity, 80);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "arrows"), 40);
    stage_destroy(stage);
}
END_TEST

START_TEST(the_bank_works_in_reach_and_whole) {
    Stage *stage = stage_create(meadow_load(), 1);
    for (int i = 0; i < 2; i++) {
        stage_give(stage, ANN, "logs", 20);
        ck_assert_str_eq(stage_deposit(stage, ANN, "logs", 21), "notHeld");
        ck_assert_str_eq(stage_deposit(stage, ANN, "logs", 20), "");
    }
    ck_assert_str_eq(stage_deposit(stage, ANN, "logs", 0), "quantity");
    ck_assert_str_eq(stage_withdraw(stage, ANN, "logs", 41), "notHeld");
    ck_assert_str_eq(stage_withdraw(stage, ANN, "logs", BAG_SLOTS + 1), "bagFull");
    ck_assert_str_eq(stage_withdraw(stage, ANN, "logs", 3), "");
    ck_assert_uint_eq(stage_in_bank(stage, ANN, "logs"), 37);
    ck_assert_str_eq(stage_withdraw(stage, BOB, "logs", 1), "notHeld");

    stage_give(stage, ANN, "bait", QUANTITY_MAX);
    stage_deposit(stage, ANN, "bait", QUANTITY_MAX);
    stage_give(stage, ANN, "bait", 1);
    ck_assert_str_eq(stage_deposit(stage, ANN, "bait", 1), "stackFull");

    stage_teleport(stage, ANN, NULL, stage_at(0, 2.001));
    ck_assert_str_eq(stage_deposit(stage, ANN, "logs", 1), "noBank");
    stage_teleport(stage, ANN, "inn", stage_at(0, -2));
    ck_assert_str_eq(stage_withdraw(stage, ANN, "logs", 1), "noBank");
    stage_destroy(stage);
}
END_TEST

START_TEST(depositing_all_keeps_tools_and_bait) {
    static const char *const KEPT[] = {"bronze_hatchet", "rod", "bait"};
    Stage *stage = stage_create(meadow_load(), 1);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        stage_give(stage, ANN, KEPT[i], 1);
        stage_give(stage, ANN, "logs", 2);
    }
    Message request = {.type = MESSAGE_BANK_DEPOSIT_ALL};
    ck_assert_str_eq(stage_request(stage, ANN, request), "");
    ck_assert_uint_eq(stage_in_bank(stage, ANN, "logs"), 6);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        ck_assert_uint_eq(stage_in_bag(stage, ANN, KEPT[i]), 1);
    }
    ck_assert_str_eq(stage_request(stage, ANN, request), "notHeld");
    stage_destroy(stage);
}
END_TEST

START_TEST(a_pile_is_picked_up_once_and_the_ledger_names_both) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "logs", 5);
    ck_assert_str_eq(stage_drop(stage, ANN, "logs", 0), "quantity");
    ck_assert_str_eq(stage_drop(stage, ANN, "logs", UINT32_MAX), "notHeld");
    ck_assert_str_eq(stage_drop(stage, ANN, "logs", 3), "");
    ck_assert_uint_eq(sight_find(&stage->sights[BOB], SEEN_PILE, 1)->stack.quantity, 3);

    stage_teleport(stage, BOB, NULL, stage_at(5, 0));
    ck_assert_str_eq(stage_pick_up(stage, BOB, 1), "tooFar");
    stage_teleport(stage, BOB, NULL, stage_at(3, 0));
    stage_give(stage, BOB, "fish", BAG_SLOTS - 2);
    ck_assert_str_eq(stage_pick_up(stage, BOB, 1), "bagFull");
    stage_take(stage, BOB, "fish", 1);
    ck_assert_str_eq(stage_pick_up(stage, BOB, 1), "");
    ck_assert_str_eq(stage_pick_up(stage, ANN, 1), "noGroundItem");
    ck_assert_uint_eq(stage_in_bag(stage, BOB, "logs"), 3);

    size_t last = memory_store_count(stage->store, "item_changes") - 1;
    ck_assert_str_eq(memory_store_text(stage->store, "item_changes", last, "cause"), "pickUp");
    ck_assert_int_eq(memory_store_integer(stage->store, "item_changes", last, "player_id"),
                     BOB + 1);
    ck_assert_int_eq(memory_store_integer(stage->store, "item_changes", last, "other_player_id"),
                     ANN + 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_pile_expires_on_time_across_a_restart) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "logs", 1);
    stage_drop(stage, ANN, "logs", 1);
    stage_run_ms(stage, 100000);
    stage_restart(stage, meadow_load());
    stage_join(stage, BOB);
    stage_run_ms(stage, GROUND_LIFETIME_MS - 100000 - 1);
    ck_assert_uint_eq(sight_count(&stage->sights[BOB], SEEN_PILE), 1);
    stage_run_ms(stage, 1);
    ck_assert_uint_eq(sight_count(&stage->sights[BOB], SEEN_PILE), 0);
    ck_assert_uint_eq(stage_ledger_count(stage, "expire"), 1);
    ck_assert_uint_eq(memory_store_count(stage->store, "ground_items"), 0);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_player_crowds_out_only_their_own_piles) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, BOB, "gem", 1);
    stage_drop(stage, BOB, "gem", 1);
    stage_give(stage, ANN, "bait", 1000);
    for (int i = 0; i < GROUND_PILES_PER_PLAYER_MAX + 7; i++) {
        ck_assert_str_eq(stage_drop(stage, ANN, "bait", 1), "");
        stage_run_ms(stage, REQUEST_INTERVAL_MS);
    }
    ck_assert_uint_eq(sight_count(&stage->sights[BOB], SEEN_PILE), GROUND_PILES_PER_PLAYER_MAX + 1);
    ck_assert_uint_eq(stage_ledger_count(stage, "crowdedOut"), 7);
    ck_assert_str_eq(stage_pick_up(stage, BOB, 1), "");
    stage_destroy(stage);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_gift_fits_whole_or_is_refused);
    tcase_add_test(tests, taking_reaches_the_bag_then_the_equipment_then_the_bank);
    tcase_add_test(tests, the_starter_kit_comes_once);
    tcase_add_test(tests, equipping_is_refused_with_its_reason);
    tcase_add_test(tests, a_two_handed_weapon_takes_both_hands);
    tcase_add_test(tests, equipped_stacks_merge_up_to_their_limit);
    tcase_add_test(tests, the_bank_works_in_reach_and_whole);
    tcase_add_test(tests, depositing_all_keeps_tools_and_bait);
    tcase_add_test(tests, a_pile_is_picked_up_once_and_the_ledger_names_both);
    tcase_add_test(tests, a_pile_expires_on_time_across_a_restart);
    tcase_add_test(tests, a_player_crowds_out_only_their_own_piles);
}
