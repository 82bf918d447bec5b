#include "server/game/content/odds.h"
#include "tests/server/game/content/worlds.h"
#include "tests/support/suite.h"

#include <math.h>

enum {
    ROLLS = 1000000
};

static Content *content;

static void load(void) {
    content = WORLD(
        "items.json",
        "[{'id':'logs'},{'id':'ore'},{'id':'gem'},{'id':'eel'},{'id':'cod'},{'id':'dab'},"
        " {'id':'iron_hatchet'},"
        " {'id':'swift_pickaxe','tool':{'rollTicks':3,'bonusRollTicks':2,'bonusTickChance':0.25}}]",
        "resources.json",
        "[{'id':'tree','type':'tree','toolRequired':'axe','harvestYield':[{'itemId':'logs'}]},"
        " {'id':'rock','type':'ore','toolRequired':'pickaxe','baseCycleTicks':9,'harvestYield':["
        "   {'itemId':'ore','catchLow':48,'catchHigh':90},{'itemId':'gem','chance':0.01}]},"
        " {'id':'spot','type':'fishing_spot','harvestYield':["
        "   {'itemId':'dab','catchLow':64,'catchHigh':200},"
        "   {'itemId':'eel','levelRequired':90,'catchLow':9,'catchHigh':99},"
        "   {'itemId':'cod','levelRequired':20,'catchLow':48,'catchHigh':90}]},"
        " {'id':'table','type':'fishing_spot','harvestYield':["
        "   "
        "{'itemId':'dab','chance':0.6,'catchLow':48,'catchHigh':90},{'itemId':'cod','chance':0.2},"
        "   {'itemId':'eel','chance':0.2,'levelRequired':90}]}]");
}

static void unload(void) {
    content_destroy(content);
}

// Five standard deviations.
static void expect_share(uint32_t count, double chance) {
    ck_assert_double_le(fabs(count - chance * ROLLS), 5 * sqrt(ROLLS * chance * (1 - chance)));
}

START_TEST(success_matches_the_table) {
    static const uint32_t ROWS[][4] = {{48, 90, 62, 75}, {48, 90, 74, 80},   {8, 64, 85, 57},
                                       {64, 200, 1, 65}, {64, 200, 99, 201}, {100, 350, 62, 256}};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        ContentRate rate = {ROWS[i][0], ROWS[i][1]};
        ck_assert_uint_eq(odds_success(rate, NULL, ROWS[i][2], LEVEL_MAX_DEFAULT), ROWS[i][3]);
    }
}

START_TEST(experience_matches_the_table) {
    Content *world = world_default();
    static const uint32_t ROWS[][2] = {{1, 0},     {2, 83},      {3, 174},      {4, 276},
                                       {10, 1154}, {50, 101333}, {92, 6517253}, {99, 13034431}};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        ck_assert_uint_eq(odds_xp_tenths_at(world, ROWS[i][0]), ROWS[i][1] * 10);
    }
    content_destroy(world);
}

START_TEST(a_level_starts_at_its_exact_tenth) {
    Content *world = world_default();
    for (uint32_t level = 2; level <= LEVEL_MAX_DEFAULT; level++) {
        ck_assert_uint_eq(odds_level_at(world, odds_xp_tenths_at(world, level)), level);
        ck_assert_uint_eq(odds_level_at(world, odds_xp_tenths_at(world, level) - 1), level - 1);
    }
    ck_assert_uint_eq(odds_level_at(world, XP_TENTHS_MAX), LEVEL_MAX_DEFAULT);
    content_destroy(world);
}

START_TEST(a_million_rolls_match_the_formula) {
    // Each chance is worked out here from the rules, in the order of the loaded yields.
    static const struct {
        const char *kind;
        const char *tool;
        double chances[3];
    } CASES[] = {
        {"tree", "iron_hatchet", {224 / 256.0}},
        {"rock", "swift_pickaxe", {75 / 256.0, 75 / 256.0 * 0.01}},
        {"spot", NULL, {0, 75 / 256.0, (1 - 75 / 256.0) * 150 / 256.0}},
        {"table", NULL, {75 / 256.0 * 0.75, 75 / 256.0 * 0.25, 0}},
    };
    const uint32_t level = 62;
    const ContentKind *kind = world_kind(content, CASES[_i].kind);
    const ContentTool *tool = CASES[_i].tool ? &world_item(content, CASES[_i].tool)->tool : NULL;
    uint32_t counts[CONTENT_YIELDS_MAX] = {0};
    Random random = {1};
    for (int roll = 0; roll < ROLLS; roll++) {
        Haul haul = odds_roll(kind, tool, level, &random);
        for (uint32_t i = 0; i < haul.count; i++) {
            counts[haul.yields[i] - kind->yields]++;
        }
    }
    double predicted[CONTENT_YIELDS_MAX];
    odds_chances(kind, tool, level, predicted);
    for (uint32_t i = 0; i < kind->yield_count; i++) {
        ck_assert_double_eq_tol(predicted[i], CASES[_i].chances[i], 1e-12);
        expect_share(counts[i], CASES[_i].chances[i]);
    }
}

START_TEST(only_mining_rolls_by_its_tool) {
    const ContentTool *pickaxe = &world_item(content, "swift_pickaxe")->tool;
    const ContentKind *rock = world_kind(content, "rock");
    Random random = {2};
    uint32_t quick = 0;
    for (int roll = 0; roll < ROLLS; roll++) {
        quick += 3 - odds_roll_ticks(rock, pickaxe, &random);
    }
    expect_share(quick, 0.25);
    ck_assert_double_eq(odds_mean_roll_ticks(rock, pickaxe), 2.75);
    ck_assert_uint_eq(odds_roll_ticks(rock, NULL, &random), 9);
    ck_assert_uint_eq(odds_roll_ticks(world_kind(content, "tree"), pickaxe, &random), 4);
    ck_assert_uint_eq(odds_roll_ticks(world_kind(content, "spot"), NULL, &random), 5);
}

START_TEST(a_plain_tree_depletes_by_its_chance) {
    const ContentKind *tree = world_kind(content, "tree");
    Random random = {3};
    uint32_t felled = 0;
    for (int roll = 0; roll < ROLLS; roll++) {
        felled += odds_depletes(tree, &random);
    }
    expect_share(felled, 0.125);
}

START_TEST(spots_move_every_200_to_399_ticks) {
    Random random = {4};
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (int i = 0; i < 10000; i++) {
        uint32_t ticks = odds_spot_ticks(content, &random);
        least = MIN_OF(least, ticks);
        most = MAX_OF(most, ticks);
    }
    ck_assert_uint_eq(least, 200);
    ck_assert_uint_eq(most, 399);
}

START_TEST(a_position_stays_in_a_box_of_any_size) {
    ContentBox box = content->spaces.items[CONTENT_FIRST_SPACE].bounds;
    box.min.mm[1] = box.max.mm[1];
    Random random = {5};
    for (int i = 0; i < 100; i++) {
        ck_assert(content_box_contains(box, odds_position_in(box, &random)));
    }
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, load, unload);
    tcase_add_test(tests, success_matches_the_table);
    tcase_add_test(tests, experience_matches_the_table);
    tcase_add_test(tests, a_level_starts_at_its_exact_tenth);
    tcase_add_loop_test(tests, a_million_rolls_match_the_formula, 0, 4);
    tcase_add_test(tests, only_mining_rolls_by_its_tool);
    tcase_add_test(tests, a_plain_tree_depletes_by_its_chance);
    tcase_add_test(tests, spots_move_every_200_to_399_ticks);
    tcase_add_test(tests, a_position_stays_in_a_box_of_any_size);
}
