// Kinds of resource, their rates, and where areas put them.
#include "base/text.h"
#include "protocol/limits.h"
#include "tests/server/game/content/worlds.h"
#include "tests/support/suite.h"

#define POND_KINDS                                                                                 \
    "items.json", "[{'id':'logs'},{'id':'dab'}]", "resources.json",                                \
        "[{'id':'tree','type':'tree','harvestYield':[{'itemId':'logs'}]},"                         \
        " {'id':'net','type':'fishing_spot','harvestYield':[{'itemId':'dab'}]},"                   \
        " {'id':'rod','type':'fishing_spot','harvestYield':[{'itemId':'dab'}]}]"
#define POND_BOUNDS "'bounds':{'minX':10,'maxX':20,'minZ':-5,'maxZ':5}"

static Content *content;
static Report report;

static void unload(void) {
    content_destroy(content);
    report_free(&report);
}

static const char *yield_id(const ContentKind *kind, uint32_t yield) {
    return content->items.items[kind->yields[yield].item].id;
}

START_TEST(the_rates_file_has_the_values_of_the_rules) {
    static const struct {
        const char *item;
        uint32_t low, high, timer;
    } ROWS[] = {
        {"copper_ore", 100, 350, 0},  {"tin_ore", 100, 350, 0},      {"iron_ore", 96, 350, 0},
        {"coal", 16, 100, 0},         {"gold_ore", 7, 75, 0},        {"mithril_ore", 4, 50, 0},
        {"adamantite_ore", 2, 25, 0}, {"runite_ore", 1, 18, 0},      {"logs", 64, 200, 0},
        {"oak_logs", 32, 100, 45},    {"willow_logs", 16, 50, 50},   {"teak_logs", 15, 46, 50},
        {"maple_logs", 8, 25, 100},   {"mahogany_logs", 8, 25, 100}, {"yew_logs", 4, 12, 190},
        {"magic_logs", 2, 6, 390}};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        char items[64];
        char kinds[128];
        text_format(items, sizeof items, "[{'id':'%s'}]", ROWS[i].item);
        text_format(kinds, sizeof kinds,
                    "[{'id':'k','type':'tree','harvestYield':[{'itemId':'%s'}]}]", ROWS[i].item);
        content_destroy(content);
        content = WORLD("items.json", items, "resources.json", kinds);
        const ContentKind *kind = world_kind(content, "k");
        ck_assert_uint_eq(kind->yields[0].rate.low, ROWS[i].low);
        ck_assert_uint_eq(kind->yields[0].rate.high, ROWS[i].high);
        ck_assert_uint_eq(kind->deplete_ticks, ROWS[i].timer);
        ck_assert_double_eq(kind->deplete_chance, ROWS[i].timer ? 0 : 0.125);
    }
}

START_TEST(a_world_overrides_only_the_rates_that_it_names) {
    content = WORLD("rates.json",
                    "{'reach':2,'yields':{'oak_logs':{'depleteTicks':7}},"
                    " 'skills':{'woodcutting':{'tiers':{'iron':{'power':9}}}}}",
                    "items.json", "[{'id':'oak_logs'},{'id':'iron_hatchet'}]", "resources.json",
                    "[{'id':'oak','type':'tree','harvestYield':[{'itemId':'oak_logs'}]}]");
    ck_assert_double_eq(content->reach_m, 2);
    ck_assert_uint_eq(content->spot_move_ticks_min, 200);
    ck_assert_uint_eq(world_kind(content, "oak")->deplete_ticks, 7);
    ck_assert_uint_eq(world_kind(content, "oak")->yields[0].rate.high, 100);
    ck_assert_uint_eq(world_item(content, "iron_hatchet")->tool.power_percent, 900);
}

START_TEST(a_kind_with_no_rate_gets_its_skills_easiest) {
    content =
        WORLD_TRY(&report, "items.json", "[{'id':'clay'}]", "resources.json",
                  "[{'id':'pit','harvestSkill':'mining','harvestYield':[{'itemId':'clay'}]}]");
    ck_assert_uint_eq(world_kind(content, "pit")->yields[0].rate.low, 100);
    world_expect_problem(&report, REPORT_WARNING, "resources.json: pit: harvestYield: \"clay\"");
}

START_TEST(older_fields_are_read) {
    content =
        WORLD("items.json", "[{'id':'logs'}]", "resources.json",
              "[{'id':'tree','harvestSkill':'woodcutting','requiredLevel':10,"
              "  'respawnTime':60001,'modelPath':null,'modelVariants':['a.glb'],"
              "  'depletedModelScale':0.5,'harvestYield':[{'itemId':'logs','xpAmount':37.5}]}]");
    const ContentKind *tree = world_kind(content, "tree");
    ck_assert_uint_eq(tree->level, 10);
    ck_assert_uint_eq(tree->respawn_ticks, 101);
    ck_assert_str_eq(tree->model, "a.glb");
    ck_assert_float_eq(tree->depleted_scale, 0.5f);
    ck_assert_uint_eq(tree->yields[0].xp_tenths, 375);
}

START_TEST(a_gem_is_never_the_main_yield) {
    content =
        WORLD_TRY(&report, "items.json", "[{'id':'coal'},{'id':'gem'}]", "gathering/mining.json",
                  "{'rocks':[{'id':'a','type':'ore','harvestYield':[{'itemId':'gem','chance':0.01},"
                  "{'itemId':'coal'}]},"
                  " {'id':'b','type':'ore','harvestYield':[{'itemId':'tin'},{'itemId':'gem','"
                  "chance':0.01}]}]}");
    const ContentKind *rock = world_kind(content, "a");
    ck_assert_uint_eq(rock->main_count, 1);
    ck_assert_str_eq(yield_id(rock, 0), "coal");
    ck_assert_uint_eq(rock->yields[0].rate.low, 16);
    ck_assert_str_eq(yield_id(rock, 1), "gem");
    ck_assert_uint_eq(content_find(content, CONTENT_KINDS, "b"), CONTENT_NONE);
    world_expect_problem(&report, REPORT_WARNING, "b: harvestYield: has no main yield");
}

START_TEST(yields_of_different_levels_are_tried_from_the_highest) {
    content = WORLD("items.json", "[{'id':'mint'},{'id':'sage'}]", "resources.json",
                    "[{'id':'bed','harvestSkill':'herbs','harvestYield':["
                    "  {'itemId':'mint','levelRequired':3},{'itemId':'sage','levelRequired':9}]}]");
    const ContentKind *bed = world_kind(content, "bed");
    ck_assert(bed->tried_in_turn);
    ck_assert_str_eq(yield_id(bed, 0), "sage");
    ck_assert_uint_eq(bed->level, 3);
}

START_TEST(spots_with_no_coordinates_are_placed_in_their_area) {
    content = WORLD(POND_KINDS, "world-areas.json",
                    "{'towns':{'pond':{" POND_BOUNDS ",'resources':[{'resourceId':'rod'}],"
                    " 'fishing':{'enabled':true,'spotCount':3,'spotTypes':['net','rod']}},"
                    " 'dry':{" POND_BOUNDS ",'fishing':{'enabled':false,'spotTypes':['net']}}}}");
    static const char *const KEYS[] = {"pond/rod#1", "pond/net#1", "pond/rod#2", "pond/net#2"};
    ck_assert_uint_eq(content->placements.count, COUNT_OF(KEYS));
    ContentBox pond = {{{10000, 0, -5000}}, {{20000, 0, 5000}}};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const ContentPlacement *spot = &content->placements.items[i];
        ck_assert_str_eq(spot->key, KEYS[i]);
        ck_assert(spot->moves && content_box_contains(pond, spot->position));
        ck_assert(position_equal(spot->area.min, pond.min));
        ck_assert(position_equal(spot->area.max, pond.max));
        ck_assert(i == 0 || !position_equal(spot->position, spot[-1].position));
    }
}

// Databases hold these keys, so their form can never change.
START_TEST(keys_do_not_depend_on_order) {
    content = WORLD(POND_KINDS, "world-areas.json",
                    "[{" POND_BOUNDS ",'resources':["
                    "  {'resourceId':'logs','position':{'x':1.5,'z':-2}},"
                    "  {'resourceId':'tree','id':'elder','position':{'x':0,'z':0}},"
                    "  {'resourceId':'net','position':{'x':12,'y':7,'z':0}}]}]");
    const ContentPlacement *placed = content->placements.items;
    ck_assert_str_eq(placed[0].key, "world/tree@1500,0,-2000");
    ck_assert_str_eq(placed[1].key, "tree=elder");
    ck_assert(!placed[0].moves && placed[2].moves);
    ck_assert_int_eq(placed[2].area.min.mm[1], 7000);
}

START_TEST(banks_are_people_or_stations_and_doors_join_spaces) {
    content = WORLD(
        "spaces.json", "[{'id':'vale'},{'id':'inn'," POND_BOUNDS ",'yaw':90}]", "world-areas.json",
        "{'areas':{'a':{'npcs':[{'type':'shop'},{'type':'bank','position':{'x':1,'z':1}}],"
        "  'doors':[{'position':{'x':0,'z':0},'to':{'space':'inn'}}]},"
        " 'b':{'space':'inn','stations':[{'type':'bank','position':{'x':11,'z':1}}]}}}");
    const ContentFixture *fixtures = content->fixtures.items;
    ck_assert_uint_eq(content->fixtures.count, 3);
    ck_assert(fixtures[0].type == CONTENT_BANK && fixtures[0].space == 0);
    ck_assert(fixtures[1].type == CONTENT_DOOR && fixtures[1].to_space == 1);
    ck_assert_int_eq(fixtures[1].to.position.mm[0], 10000);
    ck_assert_uint_eq(fixtures[1].to.yaw, 16384);
    ck_assert(fixtures[2].type == CONTENT_BANK && fixtures[2].space == 1);
}

START_TEST(a_world_that_names_no_bounds_or_kit_has_neither) {
    content = WORLD(POND_KINDS, "world-areas.json", "{'towns':{'a':{" POND_BOUNDS "}}}");
    ck_assert_uint_eq(content->spaces.count, 1);
    ck_assert_int_eq(content->spaces.items[0].bounds.max.mm[0], COORDINATE_MAX_MM);
    ck_assert_uint_eq(content->starter_kit.count, 0);
}

static bool kit_has(uint32_t item) {
    for (size_t i = 0; i < content->starter_kit.count; i++) {
        if (content->starter_kit.items[i].item == item) {
            return true;
        }
    }
    return false;
}

START_TEST(the_starter_kit_gathers_everything_of_level_one) {
    content = content_load(content_default_world(), &report);
    ck_assert_uint_eq(report.counts[REPORT_ERROR] + report.counts[REPORT_WARNING], 0);
    for (uint32_t index = 0; index < content->kinds.count; index++) {
        const ContentKind *kind = &content->kinds.items[index];
        bool equipped = !*kind->tool;
        for (uint32_t item = 0; item < content->items.count; item++) {
            equipped |= kit_has(item) && content_tool_fits(content, kind, item);
        }
        equipped &= kind->bait == CONTENT_NONE || kit_has(kind->bait);
        ck_assert_msg(equipped || kind->level > 1, "the kit cannot gather %s", kind->id);
        bool placed = false;
        for (size_t i = 0; i < content->placements.count; i++) {
            placed |= content->placements.items[i].kind == index;
        }
        ck_assert_msg(placed, "%s stands nowhere", kind->id);
    }
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, unload);
    tcase_add_test(tests, the_rates_file_has_the_values_of_the_rules);
    tcase_add_test(tests, a_world_overrides_only_the_rates_that_it_names);
    tcase_add_test(tests, a_kind_with_no_rate_gets_its_skills_easiest);
    tcase_add_test(tests, older_fields_are_read);
    tcase_add_test(tests, a_gem_is_never_the_main_yield);
    tcase_add_test(tests, yields_of_different_levels_are_tried_from_the_highest);
    tcase_add_test(tests, spots_with_no_coordinates_are_placed_in_their_area);
    tcase_add_test(tests, keys_do_not_depend_on_order);
    tcase_add_test(tests, banks_are_people_or_stations_and_doors_join_spaces);
    tcase_add_test(tests, a_world_that_names_no_bounds_or_kit_has_neither);
    tcase_add_test(tests, the_starter_kit_gathers_everything_of_level_one);
}
