#include "base/text.h"
#include "platform/file.h"
#include "server/game/gathering/session.h"
#include "tests/server/game/support/stage.h"
#include "tests/support/suite.h"

#include <string.h>

START_TEST(start_checks_come_in_order) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, BOB, "bronze_pickaxe", 1);
    stage_gather(stage, BOB, MEADOW_ROCK);
    stage_run_ticks(stage, 8);
    stage_give(stage, ANN, "fish", BAG_SLOTS);
    stage_teleport(stage, ANN, NULL, stage_at(50, 0));

    // Each refusal is given while all the later ones would apply too.
    ck_assert_str_eq(stage_gather(stage, ANN, 999), "noResource");
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_ROCK), "depleted");
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_OAK), "tooFar");
    stage_teleport(stage, ANN, NULL, stage_at(0, 0));
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_OAK), "level");
    ck_assert(strstr(stage->sights[ANN].refusal_sentence, "level 15 in woodcutting"));
    stage_set_level(stage, ANN, "woodcutting", 15);
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_OAK), "noTool");
    stage_take(stage, ANN, "fish", 3);
    stage_give(stage, ANN, "rune_hatchet", 1);
    stage_give(stage, ANN, "rod", 1);
    stage_give(stage, ANN, "sword", 1);
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_OAK), "toolLevel");
    ck_assert_str_eq(stage_gather(stage, ANN, stage_spawn(stage, "sure_spot", stage_at(1, 0))),
                     "noBait");
    stage_set_level(stage, ANN, "woodcutting", 41);
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_OAK), "bagFull");
    stage_take(stage, ANN, "fish", 1);
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_OAK), "");
    ck_assert_uint_eq(stage->sights[ANN].counts[MESSAGE_GATHERING_STARTED], 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_burst_of_requests_passes_and_a_flood_does_not) {
    Stage *stage = stage_create(meadow_load(), 1);
    for (int i = 0; i < 30; i++) {
        ck_assert_str_eq(stage_gather(stage, ANN, 999), "noResource");
    }
    for (int i = 0; i < 100; i++) {
        stage_gather(stage, ANN, 999);
    }
    ck_assert_str_eq(stage_gather(stage, ANN, 999), "rate");
    ck_assert_str_eq(stage_gather(stage, BOB, 999), "noResource");
    stage_run_ms(stage, 100);
    ck_assert_str_eq(stage_gather(stage, ANN, 999), "noResource");
    stage_destroy(stage);
}
END_TEST

START_TEST(a_request_on_every_tick_is_never_too_many) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage->rules.tick_ms = 10;
    game_set_rules(stage->game, &stage->rules);
    for (int i = 0; i < 200; i++) {
        stage_run_ticks(stage, 1);
        ck_assert_str_eq(stage_gather(stage, ANN, 999), "noResource");
    }
    stage_destroy(stage);
}
END_TEST

START_TEST(reach_is_four_metres_in_the_same_space) {
    Stage *stage = stage_create(meadow_load(), 1);
    ck_assert_str_eq(stage_gather(stage, ANN, stage_spawn(stage, "sure_herb", stage_at(4.001, 0))),
                     "tooFar");
    uint32_t herb = stage_spawn(stage, "sure_herb", stage_at(4, 0));
    ck_assert_str_eq(stage_gather(stage, ANN, herb), "");
    stage_teleport(stage, ANN, "inn", stage_at(4, 0));
    ck_assert_str_eq(stage_gather(stage, ANN, herb), "tooFar");
    stage_destroy(stage);
}
END_TEST

START_TEST(the_best_usable_tool_is_taken_from_the_bag_or_the_hand) {
    Stage *stage = stage_create(meadow_load(), 1);
    uint32_t tree = stage_spawn(stage, "sure_tree", stage_at(1, 0));
    stage_set_level(stage, ANN, "woodcutting", 6);
    stage_set_level(stage, ANN, "attack", 5);
    stage_give(stage, ANN, "bronze_hatchet", 1);
    stage_give(stage, ANN, "rune_hatchet", 1);
    stage_give(stage, ANN, "steel_hatchet", 1);
    stage_give(stage, ANN, "rune_pickaxe", 1);
    ck_assert_str_eq(stage_equip(stage, ANN, "steel_hatchet"), "");
    stage_gather(stage, ANN, tree);
    ck_assert_str_eq(stage_tool_seen(stage, BOB, ANN), "steel_hatchet");

    // Using a tool takes no attack level.
    stage_set_level(stage, ANN, "woodcutting", 41);
    ck_assert_str_eq(stage_tool_seen(stage, BOB, ANN), "rune_hatchet");
    ck_assert_uint_eq(stage->sights[ANN].gathering, tree);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_late_arrival_sees_the_tool) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "bronze_pickaxe", 1);
    stage_gather(stage, ANN, MEADOW_ROCK);
    stage_join(stage, CAT);
    ck_assert_str_eq(stage_tool_seen(stage, CAT, ANN), "bronze_pickaxe");
    stage_run_ticks(stage, 8);
    ck_assert_str_eq(stage_tool_seen(stage, CAT, ANN), "");
    stage_destroy(stage);
}
END_TEST

START_TEST(a_skill_with_no_tool_shows_none) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_gather(stage, ANN, stage_spawn(stage, "sure_herb", stage_at(1, 0)));
    stage_run_ticks(stage, 4);
    stage_request(stage, ANN, (Message){.type = MESSAGE_STOP_GATHERING});
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "mint"), 2);
    ck_assert_uint_eq(stage_skill(stage, ANN, "foraging").xp_tenths, 100);
    ck_assert_uint_eq(stage->sights[BOB].counts[MESSAGE_GATHERING_TOOL_SHOW], 0);
    ck_assert_uint_eq(stage->sights[BOB].counts[MESSAGE_GATHERING_TOOL_HIDE], 0);
    stage_destroy(stage);
}
END_TEST

// --- Every way of ending. Ann is fishing at a spawned spot, with a sword in her hand. ---

static void stop(Stage *stage) {
    stage_request(stage, ANN, (Message){.type = MESSAGE_STOP_GATHERING});
}

static void step(Stage *stage) {
    stage_move(stage, ANN, (Root){.position = stage_at(0.001, 0)});
}

static void teleport(Stage *stage) {
    stage_teleport(stage, ANN, NULL, stage_at(0, 0));
}

static void use_door(Stage *stage) {
    stage_use_door(stage, ANN, MEADOW_DOOR);
}

static void equip(Stage *stage) {
    stage_equip(stage, ANN, "shield");
}

static void unequip(Stage *stage) {
    stage_unequip(stage, ANN, "weapon");
}

static void drop(Stage *stage) {
    stage_drop(stage, ANN, "shield", 1);
}

static void bank(Stage *stage) {
    stage_deposit(stage, ANN, "shield", 1);
}

static void start_another(Stage *stage) {
    stage_gather(stage, ANN, stage_spawn(stage, "sure_herb", stage_at(0, 1)));
}

static void disconnect(Stage *stage) {
    stage_leave(stage, ANN);
}

static void fill_the_bag(Stage *stage) {
    stage_give(stage, ANN, "logs", BAG_SLOTS - 4);
    stage_run_ticks(stage, 5);
}

static void use_up_the_bait(Stage *stage) {
    stage_run_ticks(stage, 15);
    ck_assert_uint_eq(stage_in_bag(stage, ANN, "fish"), 3);
}

static void lose_the_tool(Stage *stage) {
    stage_take(stage, ANN, "rod", 1);
}

static void lose_the_resource(Stage *stage) {
    ck_assert(admin_despawn(stage->game, stage->sights[ANN].gathering, NULL));
}

static const struct {
    void (*end)(Stage *stage);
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

static Stage *start_fishing(void) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "sword", 1);
    stage_equip(stage, ANN, "sword");
    stage_give(stage, ANN, "rod", 1);
    stage_give(stage, ANN, "bait", 3);
    stage_give(stage, ANN, "shield", 1);
    ck_assert_str_eq(stage_gather(stage, ANN, stage_spawn(stage, "sure_spot", stage_at(1, 0))), "");
    ck_assert_str_eq(stage_tool_seen(stage, ANN, ANN), "rod");
    return stage;
}

START_TEST(every_ending_hides_the_tool_once) {
    Stage *stage = start_fishing();
    ENDINGS[_i].end(stage);
    ck_assert_str_eq(stage->sights[ANN].stop_reason, ENDINGS[_i].reason);
    stage_run_ticks(stage, 10);
    ck_assert_uint_eq(stage->sights[ANN].counts[MESSAGE_GATHERING_TOOL_HIDE], 1);
    ck_assert_uint_eq(stage->sights[BOB].counts[MESSAGE_GATHERING_TOOL_SHOW], 1);
    ck_assert_uint_eq(stage->sights[BOB].counts[MESSAGE_GATHERING_TOOL_HIDE], 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(turning_refused_requests_and_starting_again_end_nothing) {
    Stage *stage = start_fishing();
    uint32_t spot = stage->sights[ANN].gathering;
    ck_assert_str_eq(stage_move(stage, ANN, (Root){.yaw = 20000}), "");
    ck_assert_str_eq(stage_move(stage, ANN, (Root){.position = stage_at(900, 0)}), "tooFast");
    ck_assert_str_eq(stage_equip(stage, ANN, "greatsword"), "notHeld");
    ck_assert_str_eq(stage_gather(stage, ANN, MEADOW_ROCK), "noTool");
    ck_assert_str_eq(stage_gather(stage, ANN, spot), "");
    ck_assert_uint_eq(stage->sights[ANN].counts[MESSAGE_GATHERING_STOPPED], 0);
    ck_assert_uint_eq(stage->sights[BOB].counts[MESSAGE_GATHERING_TOOL_SHOW], 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_lowered_level_ends_the_session) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage_give(stage, ANN, "bronze_hatchet", 1);
    stage_set_level(stage, ANN, "woodcutting", 15);
    stage_gather(stage, ANN, MEADOW_OAK);
    stage_set_level(stage, ANN, "woodcutting", 14);
    ck_assert_str_eq(stage->sights[ANN].stop_reason, "level");
    stage_destroy(stage);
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
    for (Refusal refusal = REFUSAL_NONE + 1; refusal < REFUSAL_COUNT; refusal++) {
        require_in_manual(&manual, ruling_word(refusal));
    }
    for (StopReason reason = 0; reason < STOP_REASON_COUNT; reason++) {
        require_in_manual(&manual, session_stop_word(reason));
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
    tcase_add_test(tests, a_lowered_level_ends_the_session);
    tcase_add_test(tests, the_manual_has_every_word_for_a_refusal_or_a_stop);
}
