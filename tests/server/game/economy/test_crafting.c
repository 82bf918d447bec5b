#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/audit.h"
#include "tests/support/suite.h"

// clang-format off
#define ITEMS \
    "[{'id':'ore','stackable':true},{'id':'bar','stackable':true},{'id':'slag'},{'id':'tongs'}," \
    "{'id':'hide'},{'id':'glove'},{'id':'thread','stackable':true},{'id':'logs'},{'id':'ashes'}," \
    "{'id':'fish','stackable':true},{'id':'meal','stackable':true},{'id':'coal','stackable':true}," \
    "{'id':'coins','stackable':true},{'id':'peat'}]"
#define BAR \
    "{'output':'bar','inputs':[{'item':'ore','amount':2}],'tools':['tongs'],'station':'furnace'," \
    " 'xp':6.2,'ticks':4}"
#define RECIPES \
    "[" BAR "," \
    "{'id':'risky','output':'bar','inputs':['ore'],'successRate':0.99,'failure':['slag']}," \
    "{'id':'bonus','output':'bar','outputQuantity':2,'inputs':['ore'],'level':5,'bonusLevels':[10,20]}," \
    "{'output':'glove','inputs':['hide'],'cost':2,'consumables':[{'item':'thread','uses':3}]}," \
    "{'builds':'fire','inputs':['logs'],'substitutes':[{'item':'peat','amount':2}]}," \
    "{'raw':'fish','cooked':'meal','burnt':'coal','xp':0.1,'level':10," \
    " 'stopBurnLevel':{'fire':50,'range':30}}]"
// clang-format on

static Trial *trial;
static ClientView *ann;
static uint32_t furnace;

static Content *workshop(const char *recipes) {
    return WORLD("items.json", ITEMS, "recipes/work.json", recipes, "stations.json",
                 "[{'type':'fire','burnTicks':1000},{'type':'furnace'}]", "resources.json",
                 "[{'id':'bog','type':'bog','harvestSkill':'digging','harvestYield':"
                 "[{'itemId':'peat'}]}]");
}

static void set_up(void) {
    trial = trial_create(workshop(RECIPES), 1);
    ann = &trial->views[ANN];
    furnace = trial_spawn(trial, "furnace", trial_at(1, 0));
}

static void tear_down(void) {
    audit_views(trial);
    trial_destroy(trial);
}

static const char *craft(const char *recipe, uint32_t count) {
    uint32_t number = trial_number(trial, CONTENT_RECIPES, recipe);
    return trial_request(trial, ANN, (Message){MESSAGE_CRAFT, .craft = {number, count}});
}

static void start_smelting(void) {
    trial_give(trial, ANN, "tongs", 1);
    trial_give(trial, ANN, "ore", 7);
    ck_assert_str_eq(craft("work/bar", 10), "");
    ck_assert_str_eq(trial_tool_seen(trial, BOB, ANN), "tongs");
}

static void expect_stopped(const char *reason) {
    ck_assert_uint_eq(ann->crafting, 0);
    ck_assert_str_eq(ann->crafting_end, reason);
    ck_assert_str_eq(trial_tool_seen(trial, BOB, ANN), "");
}

START_TEST(it_repeats_at_its_cadence_keeps_the_tool_and_ends_after_the_count) {
    start_smelting();
    trial_run_ticks(trial, 3);
    ck_assert_str_eq(craft("work/bar", 2), "");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "bar"), 0);
    trial_run_ticks(trial, 1);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "bar"), 1);
    trial_run_ticks(trial, 20);
    expect_stopped("done");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "bar"), 2);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "ore"), 3);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "tongs"), 1);
    ck_assert_uint_eq(trial_skill(trial, ANN, "work").xp_tenths, 124);
}
END_TEST

START_TEST(each_thing_that_is_lacking_has_its_refusal) {
    ck_assert_str_eq(trial_request(trial, ANN, (Message){MESSAGE_CRAFT, .craft = {99, 1}}),
                     "noRecipe");
    ck_assert_str_eq(craft("work/bar", 0), "quantity");
    ck_assert_str_eq(craft("work/bonus", 1), "level");
    ck_assert_str_eq(craft("work/bar", 1), "noTool");
    trial_give(trial, ANN, "tongs", 1);
    trial_give(trial, ANN, "ore", 1);
    ck_assert_str_eq(craft("work/bar", 1), "noInputs");
    trial_give(trial, ANN, "ore", 2);
    trial_give(trial, ANN, "hide", 26);
    ck_assert_str_eq(craft("work/bar", 1), "bagFull");
    trial_teleport(trial, ANN, NULL, trial_at(6, 0));
    ck_assert_str_eq(craft("work/bar", 1), "noStation");
}
END_TEST

START_TEST(it_stops_for_each_reason_and_hides_the_tool) {
    start_smelting();
    static const char *const REASONS[] = {"noInputs",   "stopped",   "moved",
                                          "teleported", "dropped",   "noTool",
                                          "switched",   "noStation", "noRecipe"};
    switch (_i) {
    case 0:
        trial_run_ticks(trial, 12);
        break;
    case 1:
        trial_request(trial, ANN, (Message){.type = MESSAGE_STOP_CRAFTING});
        break;
    case 2:
        trial_move(trial, ANN, (Root){trial_at(0, 1), 0});
        break;
    case 3:
        trial_teleport(trial, ANN, NULL, trial_at(0, 0));
        break;
    case 4:
        trial_drop(trial, ANN, "ore", 1);
        break;
    case 5:
        trial_take(trial, ANN, "tongs", 1);
        break;
    case 6:
        trial_gather(trial, ANN, trial_spawn(trial, "bog", trial_at(0, 1)));
        break;
    case 7:
        ck_assert(admin_despawn(trial->game, furnace, NULL));
        break;
    default:
        trial_reload(trial, workshop("[]"));
    }
    expect_stopped(REASONS[_i]);
}
END_TEST

START_TEST(it_ends_gathering_and_a_late_joiner_sees_its_tool) {
    trial_gather(trial, ANN, trial_spawn(trial, "bog", trial_at(0, 1)));
    start_smelting();
    ck_assert_str_eq(ann->stop_reason, "switched");
    trial_join(trial, CAT);
    ck_assert_str_eq(trial_tool_seen(trial, CAT, ANN), "tongs");
    trial_leave(trial, ANN);
    ck_assert_str_eq(trial_tool_seen(trial, CAT, ANN), "");
}
END_TEST

START_TEST(nothing_is_made_while_the_disk_fails_and_nothing_is_made_up_for) {
    start_smelting();
    trial->journal.failing = true;
    trial_run_ticks(trial, 40);
    trial->journal.failing = false;
    trial_run_ticks(trial, 4);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "bar"), 1);
}
END_TEST

START_TEST(a_consumable_lasts_its_uses_across_sessions_and_restarts) {
    trial_give(trial, ANN, "hide", 4);
    trial_give(trial, ANN, "coins", 9);
    trial_give(trial, ANN, "thread", 1);
    craft("work/glove", 2);
    trial_run_ticks(trial, 2);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "thread"), 1);
    trial_restart(trial, workshop(RECIPES));
    trial_join(trial, ANN);
    craft("work/glove", 2);
    trial_run_ticks(trial, 2);
    ck_assert_str_eq(ann->crafting_end, "noInputs");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "thread"), 0);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "glove"), 3);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "coins"), 3);
}
END_TEST

START_TEST(each_bonus_level_adds_the_outputs_again) {
    trial_give(trial, ANN, "ore", 1);
    trial_set_level(trial, ANN, "work", 19);
    craft("work/bonus", 1);
    trial_run_ticks(trial, 1);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "bar"), 4);
}
END_TEST

START_TEST(a_bag_with_no_room_for_a_failure_is_no_way_to_avoid_one) {
    trial_give(trial, ANN, "ore", 5);
    trial_give(trial, ANN, "bar", 1);
    trial_give(trial, ANN, "hide", 26);
    ck_assert_str_eq(craft("work/risky", 1), "bagFull");
}
END_TEST

START_TEST(failures_grow_rarer_with_level_and_the_better_station_is_used) {
    trial_spawn(trial, "fire", trial_at(0, 1));
    trial_set_level(trial, ANN, "work", 30);
    uint32_t xp_tenths = trial_skill(trial, ANN, "work").xp_tenths;
    trial_give(trial, ANN, "fish", 1000);
    craft("work/meal", 900);
    trial_run_ticks(trial, 900);
    // Half way from 0.5 to 1, give or take four standard deviations.
    uint32_t burnt = trial_in_bag(trial, ANN, "coal");
    ck_assert_double_eq_tol(burnt, 225, 52);
    ck_assert_uint_eq(ann->counts[MESSAGE_CRAFTING_FAILED], burnt);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "meal"), 900 - burnt);
    ck_assert_uint_eq(trial_skill(trial, ANN, "work").xp_tenths, xp_tenths + 900 - burnt);

    trial_spawn(trial, "range", trial_at(0, 3));
    craft("work/meal", 100);
    trial_run_ticks(trial, 100);
    ck_assert_str_eq(ann->crafting_end, "done");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "coal"), burnt);
}
END_TEST

START_TEST(a_fire_is_fed_outlasts_a_restart_and_burns_out_to_ashes) {
    trial_give(trial, ANN, "logs", 1);
    trial_give(trial, ANN, "peat", 2);
    craft("work/fire", 1);
    trial_run_ticks(trial, 500);
    craft("work/fire", 1);
    trial_run_ticks(trial, 1);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "peat"), 0);
    trial_restart(trial, workshop(RECIPES));
    trial_join(trial, ANN);
    trial_run_ticks(trial, 999);
    ck_assert_uint_eq(view_count(ann, SEEN_FIXTURE), 2);

    trial_set_level(trial, ANN, "work", 10);
    trial_give(trial, ANN, "fish", 9);
    ck_assert_str_eq(craft("work/meal", 9), "");
    trial_run_ticks(trial, 1);
    ck_assert_str_eq(ann->crafting_end, "noStation");
    ck_assert_uint_eq(view_count(ann, SEEN_FIXTURE), 1);
    ck_assert_int_eq(audit_total(trial, trial_number(trial, CONTENT_ITEMS, "ashes")), 1);
}
END_TEST

START_TEST(a_spawned_station_leaves_with_its_content_and_returns_with_it) {
    trial_reload(trial, WORLD("items.json", ITEMS));
    ck_assert_ptr_null(view_find(ann, SEEN_FIXTURE, furnace));
    trial_reload(trial, workshop(RECIPES));
    ck_assert_ptr_nonnull(view_find(ann, SEEN_FIXTURE, furnace));
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, it_repeats_at_its_cadence_keeps_the_tool_and_ends_after_the_count);
    tcase_add_test(tests, each_thing_that_is_lacking_has_its_refusal);
    tcase_add_loop_test(tests, it_stops_for_each_reason_and_hides_the_tool, 0, 9);
    tcase_add_test(tests, it_ends_gathering_and_a_late_joiner_sees_its_tool);
    tcase_add_test(tests, nothing_is_made_while_the_disk_fails_and_nothing_is_made_up_for);
    tcase_add_test(tests, a_consumable_lasts_its_uses_across_sessions_and_restarts);
    tcase_add_test(tests, each_bonus_level_adds_the_outputs_again);
    tcase_add_test(tests, a_bag_with_no_room_for_a_failure_is_no_way_to_avoid_one);
    tcase_add_test(tests, failures_grow_rarer_with_level_and_the_better_station_is_used);
    tcase_add_test(tests, a_fire_is_fed_outlasts_a_restart_and_burns_out_to_ashes);
    tcase_add_test(tests, a_spawned_station_leaves_with_its_content_and_returns_with_it);
}
