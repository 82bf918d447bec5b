#include "server/game/character/skills.h"
#include "server/game/state.h"
#include "tests/server/game/support/stage.h"
#include "tests/support/suite.h"

// Runs until Ann next gains an item, and returns the ticks that it took.
static uint32_t ticks_to_gain(Stage *stage) {
    uint32_t gains = stage->sights[ANN].counts[MESSAGE_ITEM_GAINED];
    uint32_t ticks = 0;
    for (; stage->sights[ANN].counts[MESSAGE_ITEM_GAINED] == gains; ticks++) {
        REQUIRE(ticks < 100);
        stage_run_ticks(stage, 1);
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
    Stage *stage = stage_create(meadow_load(), 1);
    stage_set_level(stage, ANN, "mining", 41);
    stage_set_level(stage, ANN, "woodcutting", 41);
    stage_give(stage, ANN, CADENCES[_i].tool, 1);
    stage_give(stage, ANN, "bait", 5);
    for (int round = 0; round < 2; round++) {
        stage_gather(stage, ANN, stage_spawn(stage, CADENCES[_i].kind, stage_at(1, 0)));
        ck_assert_uint_eq(ticks_to_gain(stage), CADENCES[_i].ticks);
    }
    stage_destroy(stage);
}
END_TEST

START_TEST(starting_or_logging_in_again_brings_no_roll_sooner) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_set_level(stage, ANN, "mining", 41);
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    stage_gather(stage, ANN, MEADOW_ROCK);
    stage_run_ticks(stage, 1);
    stage_leave(stage, ANN);
    stage_give(stage, ANN, "rune_pickaxe", 1);
    stage_join(stage, ANN);
    stage_gather(stage, ANN, MEADOW_ROCK);
    ck_assert_uint_eq(ticks_to_gain(stage), 7);

    uint32_t tree = stage_spawn(stage, "sure_tree", stage_at(1, 0));
    stage_give(stage, ANN, "bronze_hatchet", 1);
    for (int click = 0; click < 120; click++) {
        ck_assert_str_eq(stage_gather(stage, ANN, tree), "");
        stage_run_ms(stage, STAGE_TICK_MS / 6);
    }
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "logs"), 20 / 4);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_stall_gives_one_roll) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "bronze_hatchet", 1);
    stage_gather(stage, ANN, stage_spawn(stage, "sure_tree", stage_at(1, 0)));
    stage_stall_ms(stage, UINT64_C(60) * 24 * 3600 * 1000);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "logs"), 1);
    ck_assert_uint_eq(ticks_to_gain(stage), 4);
    ck_assert_uint_eq(admin_counters(stage->game).ticks_late, 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_new_tick_length_takes_effect_at_once) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "bronze_hatchet", 1);
    stage_gather(stage, ANN, stage_spawn(stage, "sure_tree", stage_at(1, 0)));
    stage_run_ms(stage, STAGE_TICK_MS + 500);
    stage->rules.tick_ms = 10;
    game_set_rules(stage->game, &stage->rules);
    stage_settle(stage);
    ck_assert_uint_eq(ticks_to_gain(stage), 3);
    stage_destroy(stage);
}
END_TEST

START_TEST(an_idle_world_asks_for_no_wake_up) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    stage_gather(stage, ANN, MEADOW_ROCK);
    stage_run_ticks(stage, 8);
    ck_assert_uint_eq(stage->wake_ups, 1);
    stage_leave(stage, ANN);
    stage_leave(stage, BOB);
    stage_run_ticks(stage, MEADOW_RESPAWN_TICKS);
    ck_assert_uint_eq(stage->due_us, NEVER_US);
    stage_destroy(stage);
}
END_TEST

START_TEST(experience_is_exact_and_a_level_counts_at_once) {
    Stage *stage = stage_create(meadow_load(), 1);
    ck_assert_uint_eq(stage_skill(stage, ANN, "constitution").level, 10);
    ck_assert_uint_eq(stage_skill(stage, ANN, "constitution").xp_tenths, 11540);
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    for (uint32_t ore = 1; ore <= 5; ore++) {
        stage_gather(stage, ANN, stage_spawn(stage, "sure_rock", stage_at(1, 0)));
        ticks_to_gain(stage);
        ck_assert_uint_eq(stage_skill(stage, ANN, "mining").xp_tenths, 175 * ore);
        ck_assert_uint_eq(stage_skill(stage, ANN, "mining").level, ore < 5 ? 1 : 2);
    }
    ck_assert_uint_eq(stage->sights[BOB].counts[MESSAGE_LEVEL_GAINED], 1);

    stage_give(stage, ANN, "bronze_hatchet", 1);
    stage_give(stage, ANN, "steel_hatchet", 1);
    stage_set_level(stage, ANN, "woodcutting", 5);
    stage_set_level(stage, ANN, "attack", 5);
    stage_gather(stage, ANN, stage_spawn(stage, "sure_tree", stage_at(1, 0)));
    while (stage_skill(stage, ANN, "woodcutting").level == 5) {
        ck_assert_str_eq(stage_equip(stage, ANN, "steel_hatchet"), "level");
        ck_assert_str_eq(stage_tool_seen(stage, BOB, ANN), "bronze_hatchet");
        ticks_to_gain(stage);
    }
    ck_assert_str_eq(stage_tool_seen(stage, BOB, ANN), "steel_hatchet");
    ck_assert_str_eq(stage_equip(stage, ANN, "steel_hatchet"), "");
    stage_destroy(stage);
}
END_TEST

START_TEST(levels_have_the_experience_of_the_table_and_it_has_a_cap) {
    static const uint32_t XP[][2] = {{1, 0},     {2, 83},      {3, 174},      {4, 276},
                                     {10, 1154}, {50, 101333}, {92, 6517253}, {99, 13034431}};
    Stage *stage = stage_create(meadow_load(), 1);
    for (size_t i = 0; i < COUNT_OF(XP); i++) {
        stage_set_level(stage, ANN, "foraging", XP[i][0]);
        ck_assert_uint_eq(stage_skill(stage, ANN, "foraging").level, XP[i][0]);
        ck_assert_uint_eq(stage_skill(stage, ANN, "foraging").xp_tenths, XP[i][1] * 10);
    }
    uint32_t foraging = stage_number(stage, CONTENT_SKILLS, "foraging");
    skills_set(stage->game, character_find(stage->game, ANN + 1), foraging, XP_TENTHS_MAX - 10);
    stage_gather(stage, ANN, stage_spawn(stage, "sure_herb", stage_at(1, 0)));
    stage_run_ticks(stage, 10);
    ck_assert_uint_eq(stage_skill(stage, ANN, "foraging").xp_tenths, 2000000000);
    ck_assert_uint_eq(stage->sights[ANN].counts[MESSAGE_XP_GAINED], 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_rare_yield_with_no_room_falls_to_the_ground) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "mint", 1);
    stage_give(stage, ANN, "logs", BAG_SLOTS - 2);
    stage_gather(stage, ANN, stage_spawn(stage, "sure_herb", stage_at(1, 0)));
    stage_run_ticks(stage, 100);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "mint"), 51);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "gem"), 1);
    ck_assert_uint_gt(sight_count(&stage->sights[BOB], SEEN_PILE), 0);
    ck_assert_uint_eq(stage_ledger_count(stage, "gather"),
                      51 + sight_count(&stage->sights[BOB], SEEN_PILE));
    stage_destroy(stage);
}
END_TEST

START_TEST(a_rock_depletes_and_respawns) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    stage_gather(stage, ANN, MEADOW_ROCK);
    stage_run_ticks(stage, 8 + MEADOW_RESPAWN_TICKS - 1);
    ck_assert_str_eq(stage->sights[ANN].stop_reason, "depleted");
    ck_assert_uint_eq(stage->sights[BOB].counts[MESSAGE_GATHERING_TOOL_HIDE], 1);
    stage_join(stage, CAT);
    ck_assert(sight_find(&stage->sights[CAT], SEEN_RESOURCE, MEADOW_ROCK)->depleted);
    stage_run_ticks(stage, 1);
    ck_assert(!sight_find(&stage->sights[CAT], SEEN_RESOURCE, MEADOW_ROCK)->depleted);
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_ROCK), "");
    stage_destroy(stage);
}
END_TEST

START_TEST(a_tie_does_not_favour_whoever_joined_first) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    stage_give(stage, BOB, "bronze_pickaxe", 1);
    uint32_t wins = 0;
    for (int round = 0; round < 400; round++) {
        stage_gather(stage, ANN, MEADOW_ROCK);
        stage_gather(stage, BOB, MEADOW_ROCK);
        stage_run_ticks(stage, 8 + MEADOW_RESPAWN_TICKS);
        uint32_t won = stage_in_bag(stage, ANN, "copper_ore");
        REQUIRE(won + stage_in_bag(stage, BOB, "copper_ore") == 1);
        stage_take(stage, won ? ANN : BOB, "copper_ore", 1);
        wins += won;
    }
    ck_assert_double_eq_tol(wins, 200, 40);
    stage_destroy(stage);
}
END_TEST

static Stage *stand_by_the_oak(void) {
    Stage *stage = stage_create(meadow_load(), 1);
    for (uint16_t slot = ANN; slot <= (uint16_t)BOB; slot++) {
        stage_give(stage, slot, "bronze_hatchet", 1);
        stage_set_level(stage, slot, "woodcutting", 15);
    }
    return stage;
}

static uint32_t ticks_to_fell(Stage *stage) {
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_OAK), "");
    uint32_t ticks = 0;
    for (; stage->sights[ANN].gathering != 0; ticks++) {
        stage_run_ticks(stage, 1);
    }
    ck_assert_str_eq(stage->sights[ANN].stop_reason, "depleted");
    return ticks;
}

START_TEST(a_tree_falls_on_the_first_log_after_its_shared_timer) {
    Stage *stage = stand_by_the_oak();
    ck_assert_uint_eq(ticks_to_fell(stage), 48);
    stage_run_ticks(stage, MEADOW_RESPAWN_TICKS);

    // A second chopper neither starts it again nor speeds it up.
    stage_gather(stage, BOB, MEADOW_OAK);
    stage_run_ticks(stage, 20);
    ck_assert_uint_eq(ticks_to_fell(stage), 28);
    ck_assert_str_eq(stage->sights[BOB].stop_reason, "depleted");
    stage_destroy(stage);
}
END_TEST

START_TEST(a_trees_timer_runs_back_while_nobody_chops_and_survives_a_restart) {
    Stage *stage = stand_by_the_oak();
    stage_gather(stage, BOB, MEADOW_OAK);
    stage_run_ticks(stage, 39);
    stage_leave(stage, BOB);
    stage_restart(stage, meadow_load());
    stage_join(stage, ANN);
    stage_run_ticks(stage, 10);
    ck_assert_uint_eq(ticks_to_fell(stage), MEADOW_OAK_TIMER_TICKS - (39 - 10));
    stage_destroy(stage);
}
END_TEST

START_TEST(a_placed_spot_moves_within_its_area_and_a_spawned_one_stays) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_spawn(stage, "sure_spot", stage_at(1, 0));
    stage_give(stage, ANN, "rod", 1);
    stage_give(stage, ANN, "bait", 1);
    stage_teleport(stage, ANN, NULL, stage_at(101, 1));
    const Sight *bob = &stage->sights[BOB];
    for (uint32_t moves = 0; moves < 30; moves++) {
        stage_run_ticks(stage, 199);
        REQUIRE(bob->counts[MESSAGE_RESOURCE_MOVED] == moves);
        for (uint32_t ticks = 200; bob->counts[MESSAGE_RESOURCE_MOVED] == moves; ticks++) {
            REQUIRE(ticks < 400);
            stage_request(stage, ANN, (Message){.type = MESSAGE_STOP_GATHERING});
            stage_gather(stage, ANN, MEADOW_SPOT);
            stage_run_ticks(stage, 1);
        }
        ck_assert_str_eq(stage->sights[ANN].stop_reason, "spotMoved");
        ContentBox pond = {stage_at(100, 0), stage_at(102, 2)};
        REQUIRE(content_box_contains(pond, sight_find(bob, SEEN_RESOURCE, MEADOW_SPOT)->position));
    }
    stage_destroy(stage);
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
}
