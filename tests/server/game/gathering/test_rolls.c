#include "base/text.h"
#include "server/game/game_parts.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

// Runs until Ann next gains an item, and returns the ticks that it took.
static uint32_t ticks_to_gain(Trial *trial) {
    uint32_t gains = trial->views[ANN].counts[MESSAGE_ITEM_GAINED];
    uint32_t ticks = 0;
    for (; trial->views[ANN].counts[MESSAGE_ITEM_GAINED] == gains; ticks++) {
        REQUIRE(ticks < 100);
        trial_run_ticks(trial, 1);
    }
    return ticks;
}

static const struct {
    const char *kind;
    const char *tool;
    uint32_t ticks;
} CADENCES[] = {
    {"sure_rock", "bronze_pickaxe", 8},
    {"sure_rock", "rune_pickaxe", 3},
    {"sure_tree", "bronze_hatchet", 4},
    {"sure_tree", "rune_hatchet", 4},
    {"sure_spot", "rod", 5},
    {"sure_herb", "logs", 2},
};

START_TEST(the_cadence_is_the_pickaxes_or_the_resources) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_set_level(trial, ANN, "mining", 41);
    trial_set_level(trial, ANN, "woodcutting", 41);
    trial_give(trial, ANN, CADENCES[_i].tool, 1);
    trial_give(trial, ANN, "bait", 5);
    for (int round = 0; round < 2; round++) {
        trial_gather(trial, ANN, trial_spawn(trial, CADENCES[_i].kind, trial_at(1, 0)));
        ck_assert_uint_eq(ticks_to_gain(trial), CADENCES[_i].ticks);
    }
    trial_destroy(trial);
}
END_TEST

START_TEST(starting_or_logging_in_again_brings_no_roll_sooner) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_set_level(trial, ANN, "mining", 41);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_gather(trial, ANN, MEADOW_ROCK);
    trial_run_ticks(trial, 1);
    trial_leave(trial, ANN);
    trial_give(trial, ANN, "rune_pickaxe", 1);
    trial_join(trial, ANN);
    trial_gather(trial, ANN, MEADOW_ROCK);
    ck_assert_uint_eq(ticks_to_gain(trial), 7);

    uint32_t tree = trial_spawn(trial, "sure_tree", trial_at(1, 0));
    trial_give(trial, ANN, "bronze_hatchet", 1);
    for (int click = 0; click < 120; click++) {
        ck_assert_str_eq(trial_gather(trial, ANN, tree), "");
        trial_run_ms(trial, TRIAL_TICK_MS / 6);
    }
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), 20 / 4);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_stall_gives_one_roll) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_hatchet", 1);
    trial_gather(trial, ANN, trial_spawn(trial, "sure_tree", trial_at(1, 0)));
    trial_stall_ms(trial, UINT64_C(60) * 24 * 3600 * 1000);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), 1);
    ck_assert_uint_eq(ticks_to_gain(trial), 4);
    ck_assert_uint_eq(admin_counters(trial->game).ticks_late, 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_new_tick_length_takes_effect_at_once) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_hatchet", 1);
    trial_gather(trial, ANN, trial_spawn(trial, "sure_tree", trial_at(1, 0)));
    trial_run_ms(trial, TRIAL_TICK_MS + 500);
    trial->rules.tick_ms = 10;
    game_set_rules(trial->game, &trial->rules);
    trial_settle(trial);
    ck_assert_uint_eq(ticks_to_gain(trial), 3);
    trial_destroy(trial);
}
END_TEST

START_TEST(an_idle_world_asks_for_no_wake_up) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_gather(trial, ANN, MEADOW_ROCK);
    trial_run_ticks(trial, 8);
    ck_assert_uint_eq(trial->wake_ups, 1);
    trial_leave(trial, ANN);
    trial_leave(trial, BOB);
    trial_run_ticks(trial, MEADOW_RESPAWN_TICKS);
    ck_assert_uint_eq(trial->due_us, NEVER_US);
    trial_destroy(trial);
}
END_TEST

START_TEST(experience_is_exact_and_a_level_counts_at_once) {
    Trial *trial = trial_create(meadow_load(), 1);
    ck_assert_uint_eq(trial_skill(trial, ANN, "constitution").level, 10);
    ck_assert_uint_eq(trial_skill(trial, ANN, "constitution").xp_tenths, 11540);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    for (uint32_t ore = 1; ore <= 5; ore++) {
        trial_gather(trial, ANN, trial_spawn(trial, "sure_rock", trial_at(1, 0)));
        ticks_to_gain(trial);
        ck_assert_uint_eq(trial_skill(trial, ANN, "mining").xp_tenths, 175 * ore);
        ck_assert_uint_eq(trial_skill(trial, ANN, "mining").level, ore < 5 ? 1 : 2);
    }
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_LEVEL_GAINED], 1);

    trial_give(trial, ANN, "bronze_hatchet", 1);
    trial_give(trial, ANN, "steel_hatchet", 1);
    trial_set_level(trial, ANN, "woodcutting", 5);
    trial_set_level(trial, ANN, "attack", 5);
    trial_gather(trial, ANN, trial_spawn(trial, "sure_tree", trial_at(1, 0)));
    while (trial_skill(trial, ANN, "woodcutting").level == 5) {
        ck_assert_str_eq(trial_equip(trial, ANN, "steel_hatchet"), "level");
        ck_assert_str_eq(trial_tool_seen(trial, BOB, ANN), "bronze_hatchet");
        ticks_to_gain(trial);
    }
    ck_assert_str_eq(trial_tool_seen(trial, BOB, ANN), "steel_hatchet");
    ck_assert_str_eq(trial_equip(trial, ANN, "steel_hatchet"), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(levels_have_the_experience_of_the_table_and_it_has_a_cap) {
    static const uint32_t XP[][2] = {{1, 0},     {2, 83},      {3, 174},      {4, 276},
                                     {10, 1154}, {50, 101333}, {92, 6517253}, {99, 13034431}};
    Trial *trial = trial_create(meadow_load(), 1);
    for (size_t i = 0; i < COUNT_OF(XP); i++) {
        trial_set_level(trial, ANN, "foraging", XP[i][0]);
        ck_assert_uint_eq(trial_skill(trial, ANN, "foraging").level, XP[i][0]);
        ck_assert_uint_eq(trial_skill(trial, ANN, "foraging").xp_tenths, XP[i][1] * 10);
    }
    uint32_t foraging = trial_number(trial, CONTENT_SKILLS, "foraging");
    Transaction *transaction = trial->game->transaction;
    transaction_begin(transaction, NULL);
    transaction_set_xp(transaction, roster_at(&trial->game->roster, ANN), foraging,
                       XP_TENTHS_MAX - 10);
    transaction_commit(transaction);
    trial_gather(trial, ANN, trial_spawn(trial, "sure_herb", trial_at(1, 0)));
    trial_run_ticks(trial, 10);
    ck_assert_uint_eq(trial_skill(trial, ANN, "foraging").xp_tenths, 2000000000);
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_XP_GAINED], 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_rare_yield_with_no_room_falls_to_the_ground) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "mint", 1);
    trial_give(trial, ANN, "logs", BAG_SIZE_DEFAULT - 2);
    trial_gather(trial, ANN, trial_spawn(trial, "sure_herb", trial_at(1, 0)));
    trial_run_ticks(trial, 100);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "mint"), 51);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "gem"), 1);
    ck_assert_uint_gt(view_count(&trial->views[BOB], SEEN_PILE), 0);
    ck_assert_uint_eq(trial_ledger_count(trial, "gather"),
                      51 + view_count(&trial->views[BOB], SEEN_PILE));
    trial_destroy(trial);
}
END_TEST

START_TEST(a_rock_depletes_and_respawns) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_gather(trial, ANN, MEADOW_ROCK);
    trial_run_ticks(trial, 8 + MEADOW_RESPAWN_TICKS - 1);
    ck_assert_str_eq(trial->views[ANN].stop_reason, "depleted");
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_GATHERING_TOOL_HIDE], 1);
    trial_join(trial, CAT);
    ck_assert(view_find(&trial->views[CAT], SEEN_RESOURCE, MEADOW_ROCK)->depleted);
    trial_run_ticks(trial, 1);
    ck_assert(!view_find(&trial->views[CAT], SEEN_RESOURCE, MEADOW_ROCK)->depleted);
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_ROCK), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_tie_does_not_favour_whoever_joined_first) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_give(trial, BOB, "bronze_pickaxe", 1);
    uint32_t wins = 0;
    for (int round = 0; round < 400; round++) {
        trial_gather(trial, ANN, MEADOW_ROCK);
        trial_gather(trial, BOB, MEADOW_ROCK);
        trial_run_ticks(trial, 8 + MEADOW_RESPAWN_TICKS);
        uint32_t won = trial_in_bag(trial, ANN, "copper_ore");
        REQUIRE(won + trial_in_bag(trial, BOB, "copper_ore") == 1);
        trial_take(trial, won ? ANN : BOB, "copper_ore", 1);
        wins += won;
    }
    ck_assert_double_eq_tol(wins, 200, 40);
    trial_destroy(trial);
}
END_TEST

static Trial *stand_by_the_oak(void) {
    Trial *trial = trial_create(meadow_load(), 1);
    for (uint16_t slot = ANN; slot <= (uint16_t)BOB; slot++) {
        trial_give(trial, slot, "bronze_hatchet", 1);
        trial_set_level(trial, slot, "woodcutting", 15);
    }
    return trial;
}

static uint32_t ticks_to_fell(Trial *trial) {
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_OAK), "");
    uint32_t ticks = 0;
    for (; trial->views[ANN].gathering != 0; ticks++) {
        trial_run_ticks(trial, 1);
    }
    ck_assert_str_eq(trial->views[ANN].stop_reason, "depleted");
    return ticks;
}

START_TEST(a_tree_falls_on_the_first_log_after_its_shared_timer) {
    Trial *trial = stand_by_the_oak();
    ck_assert_uint_eq(ticks_to_fell(trial), 48);
    trial_run_ticks(trial, MEADOW_RESPAWN_TICKS);

    // A second chopper neither starts it again nor speeds it up.
    trial_gather(trial, BOB, MEADOW_OAK);
    trial_run_ticks(trial, 20);
    ck_assert_uint_eq(ticks_to_fell(trial), 28);
    ck_assert_str_eq(trial->views[BOB].stop_reason, "depleted");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_trees_timer_runs_back_while_nobody_chops_and_survives_a_restart) {
    Trial *trial = stand_by_the_oak();
    trial_gather(trial, BOB, MEADOW_OAK);
    trial_run_ticks(trial, 39);
    trial_leave(trial, BOB);
    trial_restart(trial, meadow_load());
    trial_join(trial, ANN);
    trial_run_ticks(trial, 10);
    ck_assert_uint_eq(ticks_to_fell(trial), MEADOW_OAK_TIMER_TICKS - (39 - 10));
    trial_destroy(trial);
}
END_TEST

START_TEST(a_placed_spot_moves_within_its_area_and_a_spawned_one_stays) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_spawn(trial, "sure_spot", trial_at(1, 0));
    trial_give(trial, ANN, "rod", 1);
    trial_give(trial, ANN, "bait", 1);
    trial_teleport(trial, ANN, NULL, trial_at(101, 1));
    const ClientView *bob = &trial->views[BOB];
    for (uint32_t moves = 0; moves < 30; moves++) {
        trial_run_ticks(trial, 199);
        REQUIRE(bob->counts[MESSAGE_RESOURCE_MOVED] == moves);
        for (uint32_t ticks = 200; bob->counts[MESSAGE_RESOURCE_MOVED] == moves; ticks++) {
            REQUIRE(ticks < 400);
            trial_request(trial, ANN, (Message){.type = MESSAGE_STOP_GATHERING});
            trial_gather(trial, ANN, MEADOW_SPOT);
            trial_run_ticks(trial, 1);
        }
        ck_assert_str_eq(trial->views[ANN].stop_reason, "spotMoved");
        ContentBox pond = {trial_at(100, 0), trial_at(102, 2)};
        REQUIRE(content_box_contains(pond, view_find(bob, SEEN_RESOURCE, MEADOW_SPOT)->position));
    }
    trial_destroy(trial);
}
END_TEST

static Position spot_seen(const Trial *trial) {
    return view_find(&trial->views[BOB], SEEN_RESOURCE, MEADOW_SPOT)->position;
}

START_TEST(a_spot_keeps_its_place_across_a_restart_unless_its_area_has_gone) {
    Trial *trial = trial_create(meadow_load(), 1);
    Position first = spot_seen(trial);
    trial->journal.failing = true;
    trial_run_ticks(trial, 400);
    ck_assert(position_equal(spot_seen(trial), first));
    trial->journal.failing = false;
    trial_run_ticks(trial, 2);
    Position moved = spot_seen(trial);
    ck_assert(!position_equal(moved, first));
    trial_restart(trial, meadow_load());
    trial_join(trial, BOB);
    ck_assert(position_equal(spot_seen(trial), moved));

    MovedResourceRow row = {.x_mm = 50000};
    text_copy(row.resource, sizeof row.resource,
              memory_store_text(trial->store, "moved_resources", 0, "resource"));
    journal_put(&trial->journal, &MOVED_RESOURCES_TABLE, &row);
    trial_settle(trial);
    trial_restart(trial, meadow_load());
    trial_join(trial, BOB);
    ck_assert(position_equal(spot_seen(trial), first));
    trial_destroy(trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, the_cadence_is_the_pickaxes_or_the_resources, 0, COUNT_OF(CADENCES));
    tcase_add_test(tests, starting_or_logging_in_again_brings_no_roll_sooner);
    tcase_add_test(tests, a_stall_gives_one_roll);
    tcase_add_test(tests, a_new_tick_length_takes_effect_at_once);
    tcase_add_test(tests, an_idle_world_asks_for_no_wake_up);
    tcase_add_test(tests, experience_is_exact_and_a_level_counts_at_once);
    tcase_add_test(tests, levels_have_the_experience_of_the_table_and_it_has_a_cap);
    tcase_add_test(tests, a_rare_yield_with_no_room_falls_to_the_ground);
    tcase_add_test(tests, a_rock_depletes_and_respawns);
    tcase_add_test(tests, a_tie_does_not_favour_whoever_joined_first);
    tcase_add_test(tests, a_tree_falls_on_the_first_log_after_its_shared_timer);
    tcase_add_test(tests, a_trees_timer_runs_back_while_nobody_chops_and_survives_a_restart);
    tcase_add_test(tests, a_placed_spot_moves_within_its_area_and_a_spawned_one_stays);
    tcase_add_test(tests, a_spot_keeps_its_place_across_a_restart_unless_its_area_has_gone);
}
