#include "base/text.h"
#include "platform/file.h"
#include "server/game/gathering/gathering.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

#include <string.h>

START_TEST(start_checks_come_in_order) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, BOB, "bronze_pickaxe", 1);
    trial_gather(trial, BOB, MEADOW_ROCK);
    trial_run_ticks(trial, 8);
    trial_give(trial, ANN, "fish", BAG_SIZE_DEFAULT);
    trial_teleport(trial, ANN, NULL, trial_at(50, 0));

    // Each refusal is given while all the later ones would apply too.
    ck_assert_str_eq(trial_gather(trial, ANN, 999), "noResource");
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_ROCK), "depleted");
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_OAK), "tooFar");
    trial_teleport(trial, ANN, NULL, trial_at(0, 0));
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_OAK), "level");
    ck_assert(strstr(trial->views[ANN].refusal_message, "level 15 in woodcutting"));
    trial_set_level(trial, ANN, "woodcutting", 15);
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_OAK), "noTool");
    trial_take(trial, ANN, "fish", 3);
    trial_give(trial, ANN, "rune_hatchet", 1);
    trial_give(trial, ANN, "rod", 1);
    trial_give(trial, ANN, "sword", 1);
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_OAK), "toolLevel");
    ck_assert_str_eq(trial_gather(trial, ANN, trial_spawn(trial, "sure_spot", trial_at(1, 0))),
                     "noBait");
    trial_set_level(trial, ANN, "woodcutting", 41);
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_OAK), "bagFull");
    trial_take(trial, ANN, "fish", 1);
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_OAK), "");
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_GATHERING_STARTED], 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_burst_of_requests_passes_and_a_flood_does_not) {
    Trial *trial = trial_create(meadow_load(), 1);
    for (int i = 0; i < 30; i++) {
        ck_assert_str_eq(trial_gather(trial, ANN, 999), "noResource");
    }
    for (int i = 0; i < 100; i++) {
        trial_gather(trial, ANN, 999);
    }
    ck_assert_str_eq(trial_gather(trial, ANN, 999), "rate");
    ck_assert_str_eq(trial_gather(trial, BOB, 999), "noResource");
    trial_run_ms(trial, 100);
    ck_assert_str_eq(trial_gather(trial, ANN, 999), "noResource");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_request_on_every_tick_is_never_too_many) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial->rules.tick_ms = 10;
    game_set_rules(trial->game, &trial->rules);
    for (int i = 0; i < 200; i++) {
        trial_run_ticks(trial, 1);
        ck_assert_str_eq(trial_gather(trial, ANN, 999), "noResource");
    }
    trial_destroy(trial);
}
END_TEST

START_TEST(reach_is_four_metres_in_the_same_space) {
    Trial *trial = trial_create(meadow_load(), 1);
    ck_assert_str_eq(trial_gather(trial, ANN, trial_spawn(trial, "sure_herb", trial_at(4.001, 0))),
                     "tooFar");
    uint32_t herb = trial_spawn(trial, "sure_herb", trial_at(4, 0));
    ck_assert_str_eq(trial_gather(trial, ANN, herb), "");
    trial_teleport(trial, ANN, "inn", trial_at(4, 0));
    ck_assert_str_eq(trial_gather(trial, ANN, herb), "tooFar");
    trial_destroy(trial);
}
END_TEST

START_TEST(the_best_usable_tool_is_taken_from_the_bag_or_the_hand) {
    Trial *trial = trial_create(meadow_load(), 1);
    uint32_t tree = trial_spawn(trial, "sure_tree", trial_at(1, 0));
    trial_set_level(trial, ANN, "woodcutting", 6);
    trial_set_level(trial, ANN, "attack", 5);
    trial_give(trial, ANN, "bronze_hatchet", 1);
    trial_give(trial, ANN, "rune_hatchet", 1);
    trial_give(trial, ANN, "steel_hatchet", 1);
    trial_give(trial, ANN, "rune_pickaxe", 1);
    ck_assert_str_eq(trial_equip(trial, ANN, "steel_hatchet"), "");
    trial_gather(trial, ANN, tree);
    ck_assert_str_eq(trial_tool_seen(trial, BOB, ANN), "steel_hatchet");

    // Using a tool takes no attack level.
    trial_set_level(trial, ANN, "woodcutting", 41);
    ck_assert_str_eq(trial_tool_seen(trial, BOB, ANN), "rune_hatchet");
    ck_assert_uint_eq(trial->views[ANN].gathering, tree);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_late_arrival_sees_the_tool) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_gather(trial, ANN, MEADOW_ROCK);
    trial_join(trial, CAT);
    ck_assert_str_eq(trial_tool_seen(trial, CAT, ANN), "bronze_pickaxe");
    trial_run_ticks(trial, 8);
    ck_assert_str_eq(trial_tool_seen(trial, CAT, ANN), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_skill_with_no_tool_shows_none) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_gather(trial, ANN, trial_spawn(trial, "sure_herb", trial_at(1, 0)));
    trial_run_ticks(trial, 4);
    trial_request(trial, ANN, (Message){.type = MESSAGE_STOP_GATHERING});
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "mint"), 2);
    ck_assert_uint_eq(trial_skill(trial, ANN, "foraging").xp_tenths, 100);
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_GATHERING_TOOL_SHOW], 0);
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_GATHERING_TOOL_HIDE], 0);
    trial_destroy(trial);
}
END_TEST

// --- Every way of ending. Ann is fishing at a spawned spot, with a sword in her hand. ---

static void stop(Trial *trial) {
    trial_request(trial, ANN, (Message){.type = MESSAGE_STOP_GATHERING});
}

static void step(Trial *trial) {
    trial_move(trial, ANN, (Root){.position = trial_at(0.5, 0)});
}

static void teleport(Trial *trial) {
    trial_teleport(trial, ANN, NULL, trial_at(0, 0));
}

static void use_door(Trial *trial) {
    trial_use_door(trial, ANN, MEADOW_DOOR);
}

static void equip(Trial *trial) {
    trial_equip(trial, ANN, "shield");
}

static void unequip(Trial *trial) {
    trial_unequip(trial, ANN, "weapon");
}

static void drop(Trial *trial) {
    trial_drop(trial, ANN, "shield", 1);
}

static void bank(Trial *trial) {
    trial_deposit(trial, ANN, "shield", 1);
}

static void start_another(Trial *trial) {
    trial_gather(trial, ANN, trial_spawn(trial, "sure_herb", trial_at(0, 1)));
}

static void disconnect(Trial *trial) {
    trial_leave(trial, ANN);
}

static void fill_the_bag(Trial *trial) {
    trial_give(trial, ANN, "logs", BAG_SIZE_DEFAULT - 4);
    trial_run_ticks(trial, 5);
}

static void use_up_the_bait(Trial *trial) {
    trial_run_ticks(trial, 15);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "fish"), 3);
}

static void lose_the_tool(Trial *trial) {
    trial_take(trial, ANN, "rod", 1);
}

static void lose_the_resource(Trial *trial) {
    ck_assert(admin_despawn(trial->game, trial->views[ANN].gathering, NULL));
}

static const struct {
    void (*end)(Trial *trial);
    const char *reason;
} ENDINGS[] = {
    {stop, "stopped"},           {step, "moved"},
    {teleport, "teleported"},    {use_door, "teleported"},
    {equip, "equipped"},         {unequip, "unequipped"},
    {drop, "dropped"},           {bank, "banked"},
    {start_another, "switched"}, {disconnect, "disconnected"},
    {fill_the_bag, "bagFull"},   {use_up_the_bait, "noBait"},
    {lose_the_tool, "noTool"},   {lose_the_resource, "noResource"},
};

static Trial *start_fishing(void) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "sword", 1);
    trial_equip(trial, ANN, "sword");
    trial_give(trial, ANN, "rod", 1);
    trial_give(trial, ANN, "bait", 3);
    trial_give(trial, ANN, "shield", 1);
    ck_assert_str_eq(trial_gather(trial, ANN, trial_spawn(trial, "sure_spot", trial_at(1, 0))), "");
    ck_assert_str_eq(trial_tool_seen(trial, ANN, ANN), "rod");
    return trial;
}

START_TEST(every_ending_hides_the_tool_once) {
    Trial *trial = start_fishing();
    ENDINGS[_i].end(trial);
    ck_assert_str_eq(trial->views[ANN].stop_reason, ENDINGS[_i].reason);
    trial_run_ticks(trial, 10);
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_GATHERING_TOOL_HIDE], 1);
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_GATHERING_TOOL_SHOW], 1);
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_GATHERING_TOOL_HIDE], 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(turning_refused_requests_and_starting_again_end_nothing) {
    Trial *trial = start_fishing();
    uint32_t spot = trial->views[ANN].gathering;
    ck_assert_str_eq(trial_move(trial, ANN, (Root){.yaw = 20000}), "");
    ck_assert_str_eq(trial_move(trial, ANN, (Root){.position = trial_at(900, 0)}), "tooFast");
    ck_assert_str_eq(trial_equip(trial, ANN, "greatsword"), "notHeld");
    ck_assert_str_eq(trial_gather(trial, ANN, MEADOW_ROCK), "noTool");
    ck_assert_str_eq(trial_gather(trial, ANN, spot), "");
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_GATHERING_STOPPED], 0);
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_GATHERING_TOOL_SHOW], 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(swaying_ends_nothing_and_small_steps_add_up_to_walking_away) {
    Trial *trial = start_fishing();
    for (int i = 0; i < 100; i++) {
        double sway_m = i % 2 ? 0.001 * i : -0.003 * i;
        ck_assert_str_eq(trial_move(trial, ANN, (Root){.position = trial_at(sway_m, 0.1)}), "");
        trial_run_ms(trial, 50);
    }
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "fish"), 1);
    for (int mm = 0; mm < WALK_AWAY_MM; mm += 10) {
        trial_move(trial, ANN, (Root){.position = trial_at(0, mm / 1000.0)});
    }
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_GATHERING_STOPPED], 0);
    trial_move(trial, ANN, (Root){.position = trial_at(0, WALK_AWAY_MM / 1000.0)});
    ck_assert_str_eq(trial->views[ANN].stop_reason, "moved");
    trial_destroy(trial);
}
END_TEST

// With 2 baits the first catch has no cell. With 1 the session starts on a full bag.
START_TEST(a_catch_takes_the_cell_of_the_last_bait) {
    Trial *trial = trial_create(meadow_load(), 1);
    uint32_t spot = trial_spawn(trial, "sure_spot", trial_at(1, 0));
    trial_give(trial, ANN, "rod", 1);
    trial_give(trial, ANN, "bait", 2);
    trial_give(trial, ANN, "logs", BAG_SIZE_DEFAULT - 2);
    ck_assert_str_eq(trial_gather(trial, ANN, spot), "bagFull");
    trial_take(trial, ANN, "bait", 1);
    ck_assert_str_eq(trial_gather(trial, ANN, spot), "");
    trial_run_ticks(trial, 5);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "fish"), 1);
    ck_assert_str_eq(trial->views[ANN].stop_reason, "noBait");

    // Nor does a catch that fills the bag end a session that has one bait left.
    trial_take(trial, ANN, "logs", 2);
    trial_give(trial, ANN, "bait", 2);
    trial_gather(trial, ANN, spot);
    trial_run_ticks(trial, 10);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "fish"), 3);
    trial_destroy(trial);
}
END_TEST

START_TEST(the_ore_that_fills_the_bag_and_depletes_the_rock_ends_as_depleted) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_give(trial, ANN, "logs", BAG_SIZE_DEFAULT - 2);
    trial_gather(trial, ANN, MEADOW_ROCK);
    trial_run_ticks(trial, 8);
    ck_assert_str_eq(trial->views[ANN].stop_reason, "depleted");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_lowered_level_ends_the_session) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_hatchet", 1);
    trial_set_level(trial, ANN, "woodcutting", 15);
    trial_gather(trial, ANN, MEADOW_OAK);
    trial_set_level(trial, ANN, "woodcutting", 14);
    ck_assert_str_eq(trial->views[ANN].stop_reason, "level");
    trial_destroy(trial);
}
END_TEST

static void require_in_manual(const Buffer *manual, const char *word) {
    char quoted[WORD_LENGTH_MAX + 3];
    text_format(quoted, sizeof quoted, "`%s`", word);
    ck_assert_msg(strstr(buffer_text(manual), quoted), "docs/gameplay.md lacks %s", quoted);
}

START_TEST(the_manual_has_every_word_for_a_refusal_or_a_stop) {
    Buffer manual = {0};
    ck_assert(file_read("docs/gameplay.md", 1 << 20, &manual, NULL));
    for (RefusalReason refusal = REFUSAL_NONE + 1; refusal < REFUSAL_COUNT; refusal++) {
        require_in_manual(&manual, refusal_word(refusal));
    }
    for (StopReason reason = 0; reason < STOP_REASON_COUNT; reason++) {
        require_in_manual(&manual, gathering_stop_word(reason));
    }
    buffer_free(&manual);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, start_checks_come_in_order);
    tcase_add_test(tests, a_burst_of_requests_passes_and_a_flood_does_not);
    tcase_add_test(tests, a_request_on_every_tick_is_never_too_many);
    tcase_add_test(tests, reach_is_four_metres_in_the_same_space);
    tcase_add_test(tests, the_best_usable_tool_is_taken_from_the_bag_or_the_hand);
    tcase_add_test(tests, a_late_arrival_sees_the_tool);
    tcase_add_test(tests, a_skill_with_no_tool_shows_none);
    tcase_add_loop_test(tests, every_ending_hides_the_tool_once, 0, COUNT_OF(ENDINGS));
    tcase_add_test(tests, turning_refused_requests_and_starting_again_end_nothing);
    tcase_add_test(tests, swaying_ends_nothing_and_small_steps_add_up_to_walking_away);
    tcase_add_test(tests, a_catch_takes_the_cell_of_the_last_bait);
    tcase_add_test(tests, the_ore_that_fills_the_bag_and_depletes_the_rock_ends_as_depleted);
    tcase_add_test(tests, a_lowered_level_ends_the_session);
    tcase_add_test(tests, the_manual_has_every_word_for_a_refusal_or_a_stop);
}
