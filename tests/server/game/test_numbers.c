// The game's own numbers, and what changing them does to what players have.
#include "server/game/content/odds.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

static Content *game_of(const char *numbers) {
    return WORLD("game.json", numbers, "items.json",
                 "[{'id':'logs'},{'id':'coins','stackable':true},"
                 "{'id':'sword','equipSlot':'weapon','tier':'steel'},"
                 "{'id':'axe','equipSlot':'weapon','tier':'steel','tool':{'skill':'woodcutting'}}]",
                 "tier-requirements.json", "{'melee':{'steel':{'attack':3}}}");
}

static bool try_give(Trial *trial, const char *item) {
    return admin_give(trial->game, &(ItemOrder){ANN + 1, item, 1, "operator"}, NULL);
}

static void restart_with(Trial *trial, const char *numbers) {
    trial_restart(trial, game_of(numbers));
    trial_join(trial, ANN);
}

START_TEST(a_smaller_bag_keeps_all_and_takes_nothing_new_until_it_fits) {
    Trial *trial = trial_create(game_of("{'bagSize':40}"), 1);
    trial_give(trial, ANN, "logs", 39);
    trial_give(trial, ANN, "coins", 1);
    ck_assert(!try_give(trial, "logs"));
    restart_with(trial, "{'bagSize':4}");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), 39);
    ck_assert(try_give(trial, "coins"));
    ck_assert_str_eq(trial_drop(trial, ANN, "logs", 36), "");
    ck_assert(!try_give(trial, "logs"));
    for (size_t cell = 4; cell < BAG_SIZE_MAX; cell++) {
        ck_assert_uint_eq(trial->views[ANN].bag[cell].item, 0);
    }
    trial_drop(trial, ANN, "logs", 1);
    trial_give(trial, ANN, "logs", 1);
    restart_with(trial, "{}");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), 3);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "coins"), 2);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_new_curve_changes_levels_and_keeps_experience) {
    Trial *trial = trial_create(game_of("{}"), 1);
    trial_set_level(trial, ANN, "mining", 10);
    trial_reload(trial, game_of("{'experience':[0,10,1000,2000]}"));
    ck_assert_uint_eq(trial_skill(trial, ANN, "mining").level, 3);
    ck_assert_uint_eq(trial_skill(trial, ANN, "constitution").level, 4);
    ck_assert(!admin_set_level(trial->game, ANN + 1, "mining", 5, NULL));
    restart_with(trial, "{'maxLevel':150,'experience':{'first':10}}");
    ck_assert_uint_eq(trial_skill(trial, ANN, "mining").level, 116);
    restart_with(trial, "{}");
    ck_assert_uint_eq(trial_skill(trial, ANN, "mining").level, 10);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_growing_curve_compounds_and_odds_peak_at_its_top) {
    Content *content = game_of("{'maxLevel':4,'experience':{'first':100,'growth':1.5}}");
    ck_assert_uint_eq(odds_xp_tenths_at(content, 4), 4750);
    ck_assert_uint_eq(odds_success((ContentRate){64, 200}, NULL, 4, content->levels.count), 201);
    content_destroy(content);
}
END_TEST

START_TEST(a_game_without_combat_asks_no_combat_level_and_keeps_what_was_earned) {
    Trial *trial = trial_create(game_of("{}"), 1);
    trial_set_level(trial, ANN, "attack", 2);
    trial_give(trial, ANN, "sword", 1);
    ck_assert_str_eq(trial_equip(trial, ANN, "sword"), "level");
    restart_with(trial, "{'skills':['Woodcutting','pottery']}");
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_SKILL_DEFINED], 2);
    ck_assert_str_eq(trial_equip(trial, ANN, "sword"), "");
    restart_with(trial, "{}");
    ck_assert_uint_eq(trial_skill(trial, ANN, "attack").level, 2);
    trial_destroy(trial);
}
END_TEST

START_TEST(the_built_in_world_loads_with_any_one_skill_or_none) {
    static const char *const GAMES[] = {"{\"skills\":[]}", "{\"skills\":[\"mining\"]}",
                                        "{\"skills\":[\"attack\"]}", "{\"skills\":[\"smithing\"]}"};
    FileSet world = content_default_world();
    ARRAY(FileImage) files = {0};
    ARRAY_PUSH(&files, (FileImage){"game.json", (const uint8_t *)GAMES[_i], strlen(GAMES[_i])});
    for (size_t i = 0; i < world.count; i++) {
        ARRAY_PUSH(&files, world.files[i]);
    }
    Report report = {0};
    Content *content = content_load((FileSet){files.items, files.count}, &report);
    ck_assert_ptr_nonnull(content);
    ck_assert_uint_eq(content->skills.count, _i > 0);
    ck_assert_int_eq(content->kinds.count > 0, _i == 1);
    trial_destroy(trial_create(content, 1));
    report_free(&report);
    free(files.items);
}
END_TEST

START_TEST(content_names_the_cosmetic_slots) {
    Trial *trial = trial_create(WORLD("game.json", "{'cosmeticSlots':['Tail']}", "cosmetics.json",
                                      "[{'id':'brush','slot':'tail'}]"),
                                1);
    Message detach = {MESSAGE_DETACH_ALL_COSMETICS, .detach_all_cosmetics = {"TAIL"}};
    ck_assert_str_eq(trial_request(trial, ANN, detach), "");
    detach.detach_all_cosmetics.slot = "Head";
    ck_assert_str_eq(trial_request(trial, ANN, detach), "unknownSlot");
    trial_destroy(trial);
}
END_TEST

START_TEST(bad_numbers_are_errors_that_say_why) {
    static const char *const CASES[][2] = {
        {"{'bagSize':0}", "from 1 to 256"},
        {"{'experience':[5,10]}", "level 1 must take 0"},
        {"{'experience':[0,10,10]}", "each later one more"},
        {"{'experience':[0]}", "at least two"},
        {"{'experience':[0,1,2],'maxLevel':4}", "from 2 to 3"},
        {"{'experience':{'growth':2}}", "first: is missing"},
        {"{'maxLevel':200}", "level 127 would take more"},
        {"{'cosmeticSlots':['Tail','tail']}", "listed twice"},
        {"[]", "must be an object"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Report report = {0};
        ck_assert_ptr_null(WORLD_TRY(&report, "game.json", CASES[i][0]));
        world_expect_problem(&report, REPORT_ERROR, CASES[i][1]);
        report_free(&report);
    }
}
END_TEST

START_TEST(a_makers_fields_are_kept_and_typos_are_still_named) {
    Report report = {0};
    Content *content =
        WORLD_TRY(&report, "game.json", "{'fields':['rarity','types']}", "items.json",
                  "[{'id':'a','rarity':{'n':[1]},'types':2,'glow':true,'_secret':1},"
                  " {'id':'b','raritty':1,'stackabel':true}]");
    ck_assert_str_eq(world_item(content, "a")->fields,
                     "{\"rarity\":{\"n\":[1]},\"types\":2,\"glow\":true}");
    ck_assert_str_eq(world_item(content, "b")->fields, "");
    world_expect_problem(&report, REPORT_WARNING, "did you mean \"rarity\"");
    world_expect_problem(&report, REPORT_WARNING, "did you mean \"stackable\"");
    world_expect_problem(&report, REPORT_WARNING, "sent to clients: glow");
    ck_assert_uint_eq(report.counts[REPORT_WARNING], 3);
    report_free(&report);
    content_destroy(content);
}
END_TEST

START_TEST(a_field_that_is_too_long_is_named_and_the_others_still_go) {
    char lore[FIELDS_LENGTH_MAX] = {0};
    memset(lore, 'x', sizeof lore - 1);
    Buffer items = {0};
    buffer_printf(&items, "[{'id':'a','lore':'%s','glow':1}]", lore);
    Report report = {0};
    Content *content = WORLD_TRY(&report, "items.json", buffer_text(&items));
    ck_assert_str_eq(world_item(content, "a")->fields, "{\"glow\":1}");
    world_expect_problem(&report, REPORT_WARNING, "lore: does not reach clients");
    report_free(&report);
    content_destroy(content);
    buffer_free(&items);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_smaller_bag_keeps_all_and_takes_nothing_new_until_it_fits);
    tcase_add_test(tests, a_new_curve_changes_levels_and_keeps_experience);
    tcase_add_test(tests, a_growing_curve_compounds_and_odds_peak_at_its_top);
    tcase_add_test(tests, a_game_without_combat_asks_no_combat_level_and_keeps_what_was_earned);
    tcase_add_loop_test(tests, the_built_in_world_loads_with_any_one_skill_or_none, 0, 4);
    tcase_add_test(tests, content_names_the_cosmetic_slots);
    tcase_add_test(tests, bad_numbers_are_errors_that_say_why);
    tcase_add_test(tests, a_makers_fields_are_kept_and_typos_are_still_named);
    tcase_add_test(tests, a_field_that_is_too_long_is_named_and_the_others_still_go);
}
