#include "server/game/game_limits.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

#include <string.h>

static bool try_give(Trial *trial, const char *item, uint32_t quantity) {
    return admin_give(trial->game, &(ItemOrder){ANN + 1, item, quantity, "operator"},
                      &trial->error);
}

START_TEST(a_gift_fits_whole_or_is_refused) {
    Trial *trial = trial_create(meadow_load(), 1);
    ck_assert(!try_give(trial, "logs", BAG_SIZE_DEFAULT + 1));
    ck_assert(!try_give(trial, "logs", QUANTITY_MAX));
    ck_assert(!try_give(trial, "logs", 0));
    ck_assert(!try_give(trial, "lgos", 1));
    ck_assert(strstr(trial->error.message, "Did you mean \"logs\""));
    trial_give(trial, ANN, "arrows", 60);
    trial_give(trial, ANN, "logs", BAG_SIZE_DEFAULT - 1);
    ck_assert(!try_give(trial, "arrows", 41));
    ck_assert(!try_give(trial, "bait", 1));
    trial_give(trial, ANN, "arrows", 40);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "arrows"), 100);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), BAG_SIZE_DEFAULT - 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(taking_reaches_the_bag_then_the_equipment_then_the_bank) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "sword", 4);
    trial_equip(trial, ANN, "sword");
    trial_deposit(trial, ANN, "sword", 2);
    ck_assert(!admin_take(trial->game, &(ItemOrder){ANN + 1, "sword", 5, ""}, NULL));
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "sword"), 1);
    trial_take(trial, ANN, "sword", 3);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "sword"), 0);
    ck_assert_str_eq(trial_equipped_seen(trial, BOB, ANN, "weapon"), "");
    ck_assert_uint_eq(trial_in_bank(trial, ANN, "sword"), 1);
    ck_assert_uint_eq(trial_ledger_count(trial, "take"), 3);
    trial_destroy(trial);
}
END_TEST

START_TEST(the_starter_kit_comes_once) {
    Trial *trial = trial_create(world_default(), 1);
    trial_take(trial, ANN, "bronze_hatchet", 1);
    trial_restart(trial, world_default());
    trial_join(trial, ANN);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "bronze_hatchet"), 0);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "bronze_pickaxe"), 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(equipping_is_refused_with_its_reason) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "logs", 1);
    trial_give(trial, ANN, "rune_pickaxe", 1);
    ck_assert_str_eq(trial_equip(trial, ANN, "nothing"), "unknownItem");
    ck_assert_str_eq(trial_equip(trial, ANN, "sword"), "notHeld");
    ck_assert_str_eq(trial_equip(trial, ANN, "logs"), "notEquippable");
    ck_assert_str_eq(trial_unequip(trial, ANN, "weapon"), "emptySlot");
    ck_assert_str_eq(trial_unequip(trial, ANN, "tail"), "unknownSlot");

    trial_set_level(trial, ANN, "attack", 40);
    ck_assert_str_eq(trial_equip(trial, ANN, "rune_pickaxe"), "level");
    trial_set_level(trial, ANN, "attack", 39);
    trial_set_level(trial, ANN, "mining", 41);
    ck_assert_str_eq(trial_equip(trial, ANN, "rune_pickaxe"), "level");
    trial_set_level(trial, ANN, "attack", 40);
    ck_assert_str_eq(trial_equip(trial, ANN, "rune_pickaxe"), "");
    ck_assert_str_eq(trial_equipped_seen(trial, BOB, ANN, "weapon"), "rune_pickaxe");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_two_handed_weapon_takes_both_hands) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "sword", 1);
    trial_give(trial, ANN, "shield", 1);
    trial_equip(trial, ANN, "sword");
    trial_equip(trial, ANN, "shield");
    trial_give(trial, ANN, "greatsword", 1);
    trial_give(trial, ANN, "logs", BAG_SIZE_DEFAULT - 1);
    ck_assert_str_eq(trial_equip(trial, ANN, "greatsword"), "bagFull");
    ck_assert_str_eq(trial_unequip(trial, ANN, "shield"), "bagFull");
    ck_assert_str_eq(trial_equipped_seen(trial, BOB, ANN, "weapon"), "sword");

    trial_take(trial, ANN, "logs", 1);
    ck_assert_str_eq(trial_equip(trial, ANN, "greatsword"), "");
    ck_assert_str_eq(trial_equipped_seen(trial, BOB, ANN, "weapon"), "greatsword");
    ck_assert_str_eq(trial_equipped_seen(trial, BOB, ANN, "shield"), "");

    // One for one needs no free cell.
    ck_assert_str_eq(trial_equip(trial, ANN, "shield"), "");
    ck_assert_str_eq(trial_equipped_seen(trial, BOB, ANN, "weapon"), "");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "greatsword"), 1);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "sword"), 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(equipped_stacks_merge_up_to_their_limit) {
    Trial *trial = trial_create(meadow_load(), 1);
    for (int i = 0; i < 2; i++) {
        trial_give(trial, ANN, "arrows", 40);
        ck_assert_str_eq(trial_equip(trial, ANN, "arrows"), "");
    }
    trial_give(trial, ANN, "arrows", 40);
    ck_assert_str_eq(trial_equip(trial, ANN, "arrows"), "stackFull");
    ck_assert_str_eq(trial_unequip(trial, ANN, "arrows"), "stackFull");
    ck_assert_uint_eq(trial->views[BOB].players[ANN].equipment.items[0].quantity, 80);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "arrows"), 40);
    trial_destroy(trial);
}
END_TEST

START_TEST(the_bank_works_in_reach_and_whole) {
    Trial *trial = trial_create(meadow_load(), 1);
    for (int i = 0; i < 2; i++) {
        trial_give(trial, ANN, "logs", 20);
        ck_assert_str_eq(trial_deposit(trial, ANN, "logs", 21), "notHeld");
        ck_assert_str_eq(trial_deposit(trial, ANN, "logs", 20), "");
    }
    ck_assert_str_eq(trial_deposit(trial, ANN, "logs", 0), "quantity");
    ck_assert_str_eq(trial_withdraw(trial, ANN, "logs", 41), "notHeld");
    ck_assert_str_eq(trial_withdraw(trial, ANN, "logs", BAG_SIZE_DEFAULT + 1), "bagFull");
    ck_assert_str_eq(trial_withdraw(trial, ANN, "logs", 3), "");
    ck_assert_uint_eq(trial_in_bank(trial, ANN, "logs"), 37);
    ck_assert_str_eq(trial_withdraw(trial, BOB, "logs", 1), "notHeld");

    trial_give(trial, ANN, "bait", QUANTITY_MAX);
    trial_deposit(trial, ANN, "bait", QUANTITY_MAX);
    trial_give(trial, ANN, "bait", 1);
    ck_assert_str_eq(trial_deposit(trial, ANN, "bait", 1), "stackFull");

    trial_teleport(trial, ANN, NULL, trial_at(0, 2.001));
    ck_assert_str_eq(trial_deposit(trial, ANN, "logs", 1), "noBank");
    trial_teleport(trial, ANN, "inn", trial_at(0, -2));
    ck_assert_str_eq(trial_withdraw(trial, ANN, "logs", 1), "noBank");
    trial_destroy(trial);
}
END_TEST

START_TEST(depositing_all_keeps_tools_and_bait) {
    static const char *const KEPT[] = {"bronze_hatchet", "rod", "bait"};
    Trial *trial = trial_create(meadow_load(), 1);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        trial_give(trial, ANN, KEPT[i], 1);
        trial_give(trial, ANN, "logs", 2);
    }
    Message request = {.type = MESSAGE_BANK_DEPOSIT_ALL};
    ck_assert_str_eq(trial_request(trial, ANN, request), "");
    ck_assert_uint_eq(trial_in_bank(trial, ANN, "logs"), 6);
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        ck_assert_uint_eq(trial_in_bag(trial, ANN, KEPT[i]), 1);
    }
    ck_assert_str_eq(trial_request(trial, ANN, request), "notHeld");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_pile_is_picked_up_once_and_the_ledger_names_both) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "logs", 5);
    ck_assert_str_eq(trial_drop(trial, ANN, "logs", 0), "quantity");
    ck_assert_str_eq(trial_drop(trial, ANN, "logs", UINT32_MAX), "notHeld");
    ck_assert_str_eq(trial_drop(trial, ANN, "logs", 3), "");
    ck_assert_uint_eq(view_find(&trial->views[BOB], SEEN_PILE, 1)->stack.quantity, 3);

    trial_teleport(trial, BOB, NULL, trial_at(5, 0));
    ck_assert_str_eq(trial_pick_up(trial, BOB, 1), "tooFar");
    trial_teleport(trial, BOB, NULL, trial_at(3, 0));
    trial_give(trial, BOB, "fish", BAG_SIZE_DEFAULT - 2);
    ck_assert_str_eq(trial_pick_up(trial, BOB, 1), "bagFull");
    trial_take(trial, BOB, "fish", 1);
    ck_assert_str_eq(trial_pick_up(trial, BOB, 1), "");
    ck_assert_str_eq(trial_pick_up(trial, ANN, 1), "noGroundItem");
    ck_assert_uint_eq(trial_in_bag(trial, BOB, "logs"), 3);

    size_t last = memory_store_count(trial->store, "item_changes") - 1;
    ck_assert_str_eq(memory_store_text(trial->store, "item_changes", last, "cause"), "pickUp");
    ck_assert_int_eq(memory_store_integer(trial->store, "item_changes", last, "player_id"),
                     BOB + 1);
    ck_assert_int_eq(memory_store_integer(trial->store, "item_changes", last, "other_player_id"),
                     ANN + 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_pile_expires_on_time_across_a_restart) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "logs", 1);
    trial_drop(trial, ANN, "logs", 1);
    trial_run_ms(trial, 100000);
    trial_restart(trial, meadow_load());
    trial_join(trial, BOB);
    trial_run_ms(trial, GROUND_LIFETIME_MS - 100000 - 1);
    ck_assert_uint_eq(view_count(&trial->views[BOB], SEEN_PILE), 1);
    trial_run_ms(trial, 1);
    ck_assert_uint_eq(view_count(&trial->views[BOB], SEEN_PILE), 0);
    ck_assert_uint_eq(trial_ledger_count(trial, "expire"), 1);
    ck_assert_uint_eq(memory_store_count(trial->store, "ground_items"), 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_player_crowds_out_only_their_own_piles) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, BOB, "gem", 1);
    trial_drop(trial, BOB, "gem", 1);
    trial_give(trial, ANN, "bait", 1000);
    for (int i = 0; i < GROUND_PILES_PER_PLAYER_MAX + 7; i++) {
        ck_assert_str_eq(trial_drop(trial, ANN, "bait", 1), "");
        trial_run_ms(trial, REQUEST_INTERVAL_MS);
    }
    ck_assert_uint_eq(view_count(&trial->views[BOB], SEEN_PILE), GROUND_PILES_PER_PLAYER_MAX + 1);
    ck_assert_uint_eq(trial_ledger_count(trial, "crowdedOut"), 7);
    ck_assert_str_eq(trial_pick_up(trial, BOB, 1), "");
    trial_destroy(trial);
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
