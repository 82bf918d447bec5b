// What outlasts a restart, a reload and a failing disk.
#include "server/game/game_limits.h"
#include "server/game/tables.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

static void restart_with_ann(Trial *trial, Content *content) {
    trial_restart(trial, content);
    trial_join(trial, ANN);
}

static const SeenEntity *resource_seen(const Trial *trial, uint32_t id) {
    return view_find(&trial->views[ANN], SEEN_RESOURCE, id);
}

static void deplete(Trial *trial, uint32_t rock) {
    ck_assert_str_eq(trial_gather(trial, ANN, rock), "");
    trial_run_ticks(trial, 8);
    ck_assert(resource_seen(trial, rock)->depleted);
}

START_TEST(depleted_resources_and_their_timers_survive_a_restart) {
    Trial *trial = trial_create(meadow_load(), 1);
    uint32_t spawned = trial_spawn(trial, "sure_rock", trial_at(1, 1));
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    deplete(trial, MEADOW_ROCK);
    deplete(trial, spawned);
    trial_run_ticks(trial, 2);
    game_checkpoint(trial->game);
    trial_settle(trial);

    restart_with_ann(trial, meadow_load());
    trial_run_ticks(trial, MEADOW_RESPAWN_TICKS - 10 - 1);
    ck_assert(resource_seen(trial, MEADOW_ROCK)->depleted);
    trial_run_ticks(trial, 1);
    ck_assert(!resource_seen(trial, MEADOW_ROCK)->depleted);
    ck_assert(resource_seen(trial, spawned)->depleted);
    trial_run_ticks(trial, 8);
    ck_assert(!resource_seen(trial, spawned)->depleted);
    ck_assert_uint_eq(memory_store_count(trial->store, "resource_states"), 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(the_id_of_a_despawned_resource_is_not_used_again) {
    Trial *trial = trial_create(meadow_load(), 1);
    uint32_t first = trial_spawn(trial, "sure_rock", trial_at(1, 1));
    ck_assert(!admin_despawn(trial->game, MEADOW_ROCK, NULL));
    ck_assert(admin_despawn(trial->game, first, NULL));
    trial_settle(trial);
    restart_with_ann(trial, meadow_load());
    ck_assert_ptr_null(resource_seen(trial, first));
    ck_assert_uint_gt(trial_spawn(trial, "sure_rock", trial_at(1, 1)), first);
    trial_destroy(trial);
}
END_TEST

// Once by a reload, and once by a restart.
START_TEST(what_content_loses_is_kept_and_returns_with_it) {
    void (*const swap)(Trial *, Content *) = _i == 0 ? trial_reload : restart_with_ann;
    Trial *trial = trial_create(meadow_load(), 1);
    uint32_t herb = trial_spawn(trial, "sure_herb", trial_at(1, 1));
    trial_give(trial, ANN, "gem", 3);
    trial_deposit(trial, ANN, "gem", 1);
    trial_drop(trial, ANN, "gem", 1);
    trial_give(trial, ANN, "helm", 1);
    trial_equip(trial, ANN, "helm");
    trial_set_level(trial, ANN, "foraging", 30);
    trial_teleport(trial, BOB, "inn", trial_at(2, 2));
    trial_leave(trial, BOB);

    swap(trial, meadow_load_edited());
    ck_assert_ptr_null(resource_seen(trial, herb));
    ck_assert_str_eq(trial_gather(trial, ANN, herb), "noResource");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "gem"), 1);
    ck_assert(!admin_give(trial->game, &(ItemOrder){ANN + 1, "gem", 1, ""}, NULL));
    CharacterReport report;
    ck_assert(admin_inspect(trial->game, ANN + 1, &report, NULL));
    ck_assert(report.bag.count == 1 && !report.bag.items[0].known);
    ck_assert_str_eq(report.skills.items[report.skills.count - 1].skill, "foraging");
    admin_free_report(&report);

    swap(trial, meadow_load());
    ck_assert_str_eq(trial_gather(trial, ANN, herb), "");
    ck_assert_str_eq(trial_pick_up(trial, ANN, 1), "");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "gem"), 2);
    ck_assert_uint_eq(trial_in_bank(trial, ANN, "gem"), 1);
    ck_assert_str_eq(trial_equipped_seen(trial, ANN, ANN, "helmet"), "helm");
    ck_assert_uint_eq(trial_skill(trial, ANN, "foraging").level, 30);
    trial_join(trial, BOB);
    ck_assert_uint_eq(trial->views[BOB].space, trial_number(trial, CONTENT_SPACES, "inn"));
    ck_assert_uint_eq(memory_store_refusals(trial->store), 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_lowered_stack_limit_cuts_nothing) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "arrows", 90);
    trial_equip(trial, ANN, "arrows");
    trial_give(trial, ANN, "arrows", 80);
    trial_reload(trial, meadow_load_edited());
    restart_with_ann(trial, meadow_load_edited());
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "arrows"), 80);
    ck_assert_str_eq(trial_drop(trial, ANN, "arrows", 80), "");
    ck_assert_str_eq(trial_unequip(trial, ANN, "arrows"), "");
    ck_assert_str_eq(trial_deposit(trial, ANN, "arrows", 90), "");
    ck_assert_str_eq(trial_pick_up(trial, ANN, 1), "");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "arrows") + trial_in_bank(trial, ANN, "arrows"),
                      170);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_reload_keeps_what_it_leaves_alone_and_its_numbers_only_grow) {
    Trial *trial = trial_create(meadow_load(), 1);
    const ClientView *ann = &trial->views[ANN];
    uint32_t logs = trial_number(trial, CONTENT_ITEMS, "logs");
    uint32_t items = ann->counts[MESSAGE_ITEM_DEFINED];
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_give(trial, BOB, "bronze_hatchet", 1);
    trial_set_level(trial, BOB, "woodcutting", 15);
    trial_gather(trial, ANN, MEADOW_ROCK);
    trial_gather(trial, BOB, MEADOW_OAK);
    trial_join(trial, CAT);
    trial_use_door(trial, CAT, MEADOW_DOOR);

    trial_reload(trial, meadow_load());
    ck_assert_uint_eq(ann->counts[MESSAGE_ITEM_DEFINED], items);
    ck_assert_uint_eq(ann->counts[MESSAGE_RESOURCE_LEFT] + ann->counts[MESSAGE_FIXTURE_LEFT], 0);

    trial_reload(trial, meadow_load_edited());
    ck_assert_uint_eq(trial_number(trial, CONTENT_ITEMS, "logs"), logs);
    ck_assert_uint_eq(trial_number(trial, CONTENT_ITEMS, "torch"), items + 1);
    ck_assert(ann->item_defined[items + 1]);
    ck_assert_uint_eq(ann->gathering, MEADOW_ROCK);
    ck_assert_str_eq(trial->views[BOB].stop_reason, "noResource");
    ck_assert(!resource_seen(trial, MEADOW_OAK) && resource_seen(trial, MEADOW_SPOT + 1));
    ck_assert(view_find(ann, SEEN_FIXTURE, MEADOW_BANK) &&
              !view_find(ann, SEEN_FIXTURE, MEADOW_DOOR));
    ck_assert_uint_eq(trial->views[CAT].space, ann->space);
    trial_run_ticks(trial, 8);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "copper_ore"), 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_failing_disk_refuses_changes_and_movement_goes_on) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_give(trial, ANN, "sword", 2);
    trial_drop(trial, ANN, "sword", 1);
    deplete(trial, MEADOW_ROCK);
    trial_gather(trial, ANN, trial_spawn(trial, "sure_herb", trial_at(1, 1)));

    trial->journal.failing = true;
    ck_assert_str_eq(trial_equip(trial, ANN, "sword"), "storage");
    ck_assert_str_eq(trial_use_door(trial, BOB, MEADOW_DOOR), "storage");
    ck_assert(!admin_give(trial->game, &(ItemOrder){ANN + 1, "logs", 1, ""}, NULL));
    ck_assert(!admin_reload(trial->game, meadow_load_edited(), NULL));
    ck_assert_str_eq(trial_move(trial, BOB, (Root){.position = trial_at(5, 0)}), "");
    trial_run_ms(trial, 2 * GROUND_LIFETIME_MS);
    ck_assert_uint_eq(trial->journal.open.size, 0);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "mint"), 0);
    trial_leave(trial, BOB);
    trial_join(trial, BOB);
    ck_assert_uint_le(trial->awaited, trial->journal.committed);

    trial->journal.failing = false;
    trial_run_ticks(trial, 2);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "mint"), 1);
    ck_assert(!resource_seen(trial, MEADOW_ROCK)->depleted);
    ck_assert_str_eq(trial_equip(trial, ANN, "sword"), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(bad_rows_are_refused_and_the_others_load) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "logs", 2);
    Journal *journal = &trial->journal;
    journal_put(journal, &CHARACTERS_TABLE, &(CharacterRow){ANN + 1, "world", .x_mm = INT64_MAX});
    journal_put(journal, &BAG_TABLE, &(BagRow){ANN + 1, BAG_SIZE_MAX, "logs", 1});
    journal_put(journal, &BAG_TABLE, &(BagRow){ANN + 1, 5, "logs", -1});
    journal_put(journal, &BANK_TABLE, &(BankRow){ANN + 1, "\xff", 1});
    journal_put(journal, &SKILLS_TABLE, &(SkillRow){-4, "mining", 1});
    journal_put(journal, &SPAWNED_TABLE, &(SpawnedRow){MEADOW_ROCK, "sure_tree", .space = "world"});
    journal_put(journal, &GROUND_TABLE, &(GroundRow){1, "logs", .space = "world"});
    trial_settle(trial);
    restart_with_ann(trial, meadow_load());
    ck_assert_uint_eq(memory_store_refusals(trial->store), 7);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), 2);
    trial_destroy(trial);
}
END_TEST

START_TEST(erasing_leaves_no_row_of_the_player) {
    static const char *const TABLES[] = {"bag_items", "equipped_items", "bank_items",
                                         "skills",    "cosmetics",      "item_changes"};
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "sword", 4);
    trial_equip(trial, ANN, "sword");
    trial_deposit(trial, ANN, "sword", 1);
    trial_drop(trial, ANN, "sword", 1);
    trial_set_level(trial, ANN, "mining", 5);
    admin_grant_cosmetic(trial->game, ANN + 1, "crown", NULL);
    ck_assert(!admin_erase(trial->game, ANN + 1, NULL));
    trial_leave(trial, ANN);
    ck_assert(admin_erase(trial->game, ANN + 1, NULL));
    trial_settle(trial);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        ck_assert_uint_eq(memory_store_count(trial->store, TABLES[i]), 0);
    }
    ck_assert_uint_eq(memory_store_count(trial->store, "characters"), 1);
    ck_assert_int_eq(memory_store_integer(trial->store, "ground_items", 0, "dropped_by"), 0);
    ck_assert(!admin_inspect(trial->game, ANN + 1, &(CharacterReport){0}, NULL));
    trial_give(trial, BOB, "logs", 1);
    trial_destroy(trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, depleted_resources_and_their_timers_survive_a_restart);
    tcase_add_test(tests, the_id_of_a_despawned_resource_is_not_used_again);
    tcase_add_loop_test(tests, what_content_loses_is_kept_and_returns_with_it, 0, 2);
    tcase_add_test(tests, a_lowered_stack_limit_cuts_nothing);
    tcase_add_test(tests, a_reload_keeps_what_it_leaves_alone_and_its_numbers_only_grow);
    tcase_add_test(tests, a_failing_disk_refuses_changes_and_movement_goes_on);
    tcase_add_test(tests, bad_rows_are_refused_and_the_others_load);
    tcase_add_test(tests, erasing_leaves_no_row_of_the_player);
}
