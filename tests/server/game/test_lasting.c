// What outlasts a restart, a reload and a failing disk.
#include "server/game/limits.h"
#include "server/game/tables.h"
#include "tests/server/game/support/stage.h"
#include "tests/support/suite.h"

static void restart_with_ann(Stage *stage, Content *content) {
    stage_restart(stage, content);
    stage_join(stage, ANN);
}

static const SeenThing *resource_seen(const Stage *stage, uint32_t id) {
    return sight_find(&stage->sights[ANN], SEEN_RESOURCE, id);
}

static void deplete(Stage *stage, uint32_t rock) {
    ck_assert_str_eq(stage_gather(stage, ANN, rock), "");
    stage_run_ticks(stage, 8);
    ck_assert(resource_seen(stage, rock)->depleted);
}

START_TEST(depleted_resources_and_their_timers_survive_a_restart) {
    Stage *stage = stage_create(meadow_load(), 1);
    uint32_t spawned = stage_spawn(stage, "sure_rock", stage_at(1, 1));
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    deplete(stage, MEADOW_ROCK);
    deplete(stage, spawned);
    stage_run_ticks(stage, 2);
    game_checkpoint(stage->game);
    stage_settle(stage);

    restart_with_ann(stage, meadow_load());
    stage_run_ticks(stage, MEADOW_RESPAWN_TICKS - 10 - 1);
    ck_assert(resource_seen(stage, MEADOW_ROCK)->depleted);
    stage_run_ticks(stage, 1);
    ck_assert(!resource_seen(stage, MEADOW_ROCK)->depleted);
    ck_assert(resource_seen(stage, spawned)->depleted);
    stage_run_ticks(stage, 8);
    ck_assert(!resource_seen(stage, spawned)->depleted);
    ck_assert_uint_eq(memory_store_count(stage->store, "resource_states"), 0);
    stage_destroy(stage);
}
END_TEST

START_TEST(the_id_of_a_despawned_resource_is_not_used_again) {
    Stage *stage = stage_create(meadow_load(), 1);
    uint32_t first = stage_spawn(stage, "sure_rock", stage_at(1, 1));
    ck_assert(!admin_despawn(stage->game, MEADOW_ROCK, NULL));
    ck_assert(admin_despawn(stage->game, first, NULL));
    stage_settle(stage);
    restart_with_ann(stage, meadow_load());
    ck_assert_ptr_null(resource_seen(stage, first));
    ck_assert_uint_gt(stage_spawn(stage, "sure_rock", stage_at(1, 1)), first);
    stage_destroy(stage);
}
END_TEST

// Once by a reload, and once by a restart.
START_TEST(what_content_loses_is_kept_and_returns_with_it) {
    void (*const swap)(Stage *, Content *) = _i == 0 ? stage_reload : restart_with_ann;
    Stage *stage = stage_create(meadow_load(), 1);
    uint32_t herb = stage_spawn(stage, "sure_herb", stage_at(1, 1));
    stage_give(stage, ANN, "gem", 3);
    stage_deposit(stage, ANN, "gem", 1);
    stage_drop(stage, ANN, "gem", 1);
    stage_give(stage, ANN, "helm", 1);
    stage_equip(stage, ANN, "helm");
    stage_set_level(stage, ANN, "foraging", 30);
    stage_teleport(stage, BOB, "inn", stage_at(2, 2));
    stage_leave(stage, BOB);

    swap(stage, meadow_load_edited());
    ck_assert_ptr_null(resource_seen(stage, herb));
    ck_assert_str_eq(stage_gather(stage, ANN, herb), "noResource");
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "gem"), 1);
    ck_assert(!admin_give(stage->game, &(ItemOrder){ANN + 1, "gem", 1, ""}, NULL));
    CharacterReport report;
    ck_assert(admin_inspect(stage->game, ANN + 1, &report, NULL));
    ck_assert(report.bag.count == 1 && !report.bag.items[0].known);
    ck_assert_str_eq(report.skills.items[report.skills.count - 1].skill, "foraging");
    admin_free_report(&report);

    swap(stage, meadow_load());
    ck_assert_str_eq(stage_gather(stage, ANN, herb), "");
    ck_assert_str_eq(stage_pick_up(stage, ANN, 1), "");
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "gem"), 2);
    ck_assert_uint_eq(stage_in_bank(stage, ANN, "gem"), 1);
    ck_assert_str_eq(stage_equipped_seen(stage, ANN, ANN, "helmet"), "helm");
    ck_assert_uint_eq(stage_skill(stage, ANN, "foraging").level, 30);
    stage_join(stage, BOB);
    ck_assert_uint_eq(stage->sights[BOB].space, stage_number(stage, CONTENT_SPACES, "inn"));
    ck_assert_uint_eq(memory_store_refusals(stage->store), 0);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_lowered_stack_limit_cuts_nothing) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "arrows", 90);
    stage_equip(stage, ANN, "arrows");
    stage_give(stage, ANN, "arrows", 80);
    stage_reload(stage, meadow_load_edited());
    restart_with_ann(stage, meadow_load_edited());
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "arrows"), 80);
    ck_assert_str_eq(stage_drop(stage, ANN, "arrows", 80), "");
    ck_assert_str_eq(stage_unequip(stage, ANN, "arrows"), "");
    ck_assert_str_eq(stage_deposit(stage, ANN, "arrows", 90), "");
    ck_assert_str_eq(stage_pick_up(stage, ANN, 1), "");
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "arrows") + stage_in_bank(stage, ANN, "arrows"),
                      170);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_reload_keeps_what_it_leaves_alone_and_its_numbers_only_grow) {
    Stage *stage = stage_create(meadow_load(), 1);
    const Sight *ann = &stage->sights[ANN];
    uint32_t logs = stage_number(stage, CONTENT_ITEMS, "logs");
    uint32_t items = ann->counts[MESSAGE_ITEM_DEFINED];
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    stage_give(stage, BOB, "bronze_hatchet", 1);
    stage_set_level(stage, BOB, "woodcutting", 15);
    stage_gather(stage, ANN, MEADOW_ROCK);
    stage_gather(stage, BOB, MEADOW_OAK);
    stage_join(stage, CAT);
    stage_use_door(stage, CAT, MEADOW_DOOR);

    stage_reload(stage, meadow_load());
    ck_assert_uint_eq(ann->counts[MESSAGE_ITEM_DEFINED], items);
    ck_assert_uint_eq(ann->counts[MESSAGE_RESOURCE_LEFT] + ann->counts[MESSAGE_FIXTURE_LEFT], 0);

    stage_reload(stage, meadow_load_edited());
    ck_assert_uint_eq(stage_number(stage, CONTENT_ITEMS, "logs"), logs);
    ck_assert_uint_eq(stage_number(stage, CONTENT_ITEMS, "torch"), items + 1);
    ck_assert(ann->item_defined[items + 1]);
    ck_assert_uint_eq(ann->gathering, MEADOW_ROCK);
    ck_assert_str_eq(stage->sights[BOB].stop_reason, "noResource");
    ck_assert(!resource_seen(stage, MEADOW_OAK) && resource_seen(stage, MEADOW_SPOT + 1));
    ck_assert(sight_find(ann, SEEN_FIXTURE, MEADOW_BANK) &&
              !sight_find(ann, SEEN_FIXTURE, MEADOW_DOOR));
    ck_assert_uint_eq(stage->sights[CAT].space, ann->space);
    stage_run_ticks(stage, 8);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "copper_ore"), 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_failing_disk_refuses_changes_and_movement_goes_on) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    stage_give(stage, ANN, "sword", 2);
    stage_drop(stage, ANN, "sword", 1);
    deplete(stage, MEADOW_ROCK);
    stage_gather(stage, ANN, stage_spawn(stage, "sure_herb", stage_at(1, 1)));

    stage->journal.failing = true;
    ck_assert_str_eq(stage_equip(stage, ANN, "sword"), "storage");
    ck_assert_str_eq(stage_use_door(stage, BOB, MEADOW_DOOR), "storage");
    ck_assert(!admin_give(stage->game, &(ItemOrder){ANN + 1, "logs", 1, ""}, NULL));
    ck_assert(!admin_reload(stage->game, meadow_load_edited(), NULL));
    ck_assert_str_eq(stage_move(stage, BOB, (Root){.position = stage_at(5, 0)}), "");
    stage_run_ms(stage, 2 * GROUND_LIFETIME_MS);
    ck_assert_uint_eq(stage->journal.open.size, 0);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "mint"), 0);
    stage_leave(stage, BOB);
    stage_join(stage, BOB);
    ck_assert_uint_le(stage->awaited, stage->journal.committed);

    stage->journal.failing = false;
    stage_run_ticks(stage, 2);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "mint"), 1);
    ck_assert(!resource_seen(stage, MEADOW_ROCK)->depleted);
    ck_assert_str_eq(stage_equip(stage, ANN, "sword"), "");
    stage_destroy(stage);
}
END_TEST

START_TEST(bad_rows_are_refused_and_the_others_load) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "logs", 2);
    Journal *journal = &stage->journal;
    journal_put(journal, &CHARACTERS_TABLE, &(CharacterRow){ANN + 1, "world", .x_mm = INT64_MAX});
    journal_put(journal, &BAG_TABLE, &(BagRow){ANN + 1, BAG_SLOTS, "logs", 1});
    journal_put(journal, &BAG_TABLE, &(BagRow){ANN + 1, 5, "logs", -1});
    journal_put(journal, &BANK_TABLE, &(BankRow){ANN + 1, "\xff", 1});
    journal_put(journal, &SKILLS_TABLE, &(SkillRow){-4, "mining", 1});
    journal_put(journal, &SPAWNED_TABLE, &(SpawnedRow){MEADOW_ROCK, "sure_tree", .space = "world"});
    journal_put(journal, &GROUND_TABLE, &(GroundRow){1, "logs", .space = "world"});
    stage_settle(stage);
    restart_with_ann(stage, meadow_load());
    ck_assert_uint_eq(memory_store_refusals(stage->store), 7);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "logs"), 2);
    stage_destroy(stage);
}
END_TEST

START_TEST(erasing_leaves_no_row_of_the_player) {
    static const char *const TABLES[] = {"bag_items", "equipped_items", "bank_items",
                                         "skills",    "cosmetics",      "item_changes"};
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "sword", 4);
    stage_equip(stage, ANN, "sword");
    stage_deposit(stage, ANN, "sword", 1);
    stage_drop(stage, ANN, "sword", 1);
    stage_set_level(stage, ANN, "mining", 5);
    admin_grant_cosmetic(stage->game, ANN + 1, "crown", NULL);
    ck_assert(!admin_erase(stage->game, ANN + 1, NULL));
    stage_leave(stage, ANN);
    ck_assert(admin_erase(stage->game, ANN + 1, NULL));
    stage_settle(stage);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        ck_assert_uint_eq(memory_store_count(stage->store, TABLES[i]), 0);
    }
    ck_assert_uint_eq(memory_store_count(stage->store, "characters"), 1);
    ck_assert_int_eq(memory_store_integer(stage->store, "ground_items", 0, "dropped_by"), 0);
    ck_assert(!admin_inspect(stage->game, ANN + 1, &(CharacterReport){0}, NULL));
    stage_give(stage, BOB, "logs", 1);
    stage_destroy(stage);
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
