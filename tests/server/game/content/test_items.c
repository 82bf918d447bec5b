// Items, tools and tiers, in the shapes that manifests have had.
#include "base/text.h"
#include "protocol/limits.h"
#include "tests/server/game/content/worlds.h"
#include "tests/support/suite.h"

#include <string.h>

#define TIERS                                                                                      \
    "tier-requirements.json", "{'_comment':'x','melee':{'steel':{'attack':5,'defence':7}},"        \
                              " 'tools':{'steel':{'attack':5,'woodcutting':6,'mining':8}},"        \
                              " 'ranged':{'hide':{'ranged':40,'defence':30}}}"

#define KIND(id, skill, tool)                                                                      \
    "{'id':'" id "','harvestSkill':'" skill "','toolRequired':'" tool                              \
    "','harvestYield':[{'itemId':'logs'}]}"

static Content *content;

static void unload(void) {
    content_destroy(content);
}

static void expect_requirements(const char *id, const char *expected) {
    const ContentItem *item = world_item(content, id);
    Buffer text = {0};
    for (uint32_t i = 0; i < item->requirement_count; i++) {
        buffer_printf(&text, "%s%s %u", i > 0 ? ", " : "",
                      content->skills.items[item->requirements[i].skill].id,
                      item->requirements[i].level);
    }
    ck_assert_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
}

static bool fits(const char *kind, const char *item) {
    return content_tool_fits(content, world_kind(content, kind),
                             content_find(content, CONTENT_ITEMS, item));
}

static const ContentTool *tool(const char *id) {
    return &world_item(content, id)->tool;
}

START_TEST(the_item_says_whether_it_stacks) {
    content =
        WORLD("items.json",
              "[{'id':'logs','stackable':false,'maxStackSize':100,'modelPath':'null'},"
              " {'_comment':'a heading'},{'id':'coins','stackable':true},"
              " {'id':'bait','stackable':true,'maxStackSize':50}]",
              "resources.json",
              "[{'id':'tree','type':'tree','harvestYield':[{'itemId':'logs','stackable':true}]}]");
    ck_assert_uint_eq(world_item(content, "logs")->stack_max, 1);
    ck_assert_uint_eq(world_item(content, "coins")->stack_max, QUANTITY_MAX);
    ck_assert_uint_eq(world_item(content, "bait")->stack_max, 50);
    ck_assert_str_eq(world_item(content, "logs")->model, "");
    ck_assert_str_eq(world_item(content, "logs")->name, "logs");
}

START_TEST(a_long_name_is_cut_between_characters) {
    Buffer items = {0};
    buffer_append_text(&items, "[{'id':'a','name':'");
    for (int i = 0; i < TITLE_LENGTH_MAX; i++) {
        buffer_append_text(&items, "é");
    }
    buffer_append_text(&items, "'}]");
    content = WORLD("items.json", buffer_text(&items));
    buffer_free(&items);
    ck_assert_uint_eq(strlen(world_item(content, "a")->name), TITLE_LENGTH_MAX - 1);
}

START_TEST(slots_come_from_the_items) {
    content =
        WORLD("items/a.json", "[{'id':'maul','equipSlot':'2h'},{'id':'logs','equipSlot':null},"
                              " {'id':'pike','equipSlot':'weapon','is2h':true},"
                              " {'id':'bell','equipSlot':'Tail'}]");
    ck_assert(world_item(content, "maul")->two_handed && world_item(content, "pike")->two_handed);
    ck_assert_uint_eq(world_item(content, "maul")->slot, CONTENT_WEAPON_SLOT);
    ck_assert_uint_eq(world_item(content, "logs")->slot, CONTENT_NONE);
    ck_assert_str_eq(content->slots.items[world_item(content, "bell")->slot].id, "tail");
    ck_assert_str_eq(content->slots.items[CONTENT_SHIELD_SLOT].id, "shield");
}

START_TEST(requirements_come_from_the_item_or_its_tier) {
    content = WORLD(
        TIERS, "items.json",
        "[{'id':'sword','tier':'steel','equipSlot':'weapon','attackType':'MELEE'},"
        " {'id':'helm','tier':'steel','equipSlot':'helmet'},"
        " {'id':'vest','tier':'hide','equipSlot':'body'},"
        " {'id':'bow','tier':'hide','equipSlot':'2h','attackType':'RANGED'},"
        " {'id':'bolt','tier':'steel','type':'ammunition','equipSlot':'arrows'},"
        " {'id':'robe','tier':'steel','equipSlot':'body','requirements':{'skills':{'magic':20}}},"
        " {'id':'club','equipSlot':'weapon','requirements':{'level':9,'strength':3}},"
        " {'id':'steel_pickaxe','tier':'steel','equipSlot':'weapon'}]");
    expect_requirements("sword", "attack 5");
    expect_requirements("helm", "defense 7");
    expect_requirements("vest", "defense 30, ranged 40");
    expect_requirements("bow", "ranged 40");
    expect_requirements("bolt", "");
    expect_requirements("robe", "magic 20");
    expect_requirements("club", "strength 3");
    expect_requirements("steel_pickaxe", "attack 5, mining 8");
    ck_assert_uint_eq(tool("steel_pickaxe")->level, 8);
}

START_TEST(every_world_has_the_ten_skills) {
    content = WORLD("items.json", "[]");
    ck_assert_uint_eq(content->skills.count, 10);
    uint32_t defense = content_find(content, CONTENT_SKILLS, "defense");
    ck_assert_uint_ne(defense, CONTENT_NONE);
    ck_assert_uint_eq(content_find(content, CONTENT_SKILLS, "Defence"), defense);
    for (size_t i = 0; i < content->skills.count; i++) {
        const ContentSkill *skill = &content->skills.items[i];
        ck_assert_uint_eq(skill->start_level,
                          text_equal_nocase(skill->id, "constitution") ? 10 : 1);
    }
}

START_TEST(any_word_for_a_hatchet_means_every_hatchet) {
    static const char *const KINDS[] = {"[" KIND("tree", "woodcutting", "hatchet") "]",
                                        "[" KIND("tree", "woodcutting", "axe") "]",
                                        "[" KIND("tree", "woodcutting", "bronze_hatchet") "]",
                                        "[" KIND("tree", "woodcutting", "saw") "]"};
    content = WORLD("items.json",
                    "[{'id':'logs'},{'id':'iron_hatchet'},{'id':'stone_axe','type':'tool'},"
                    " {'id':'saw','tool':{'skill':'woodcutting'}},{'id':'iron_pickaxe'},"
                    " {'id':'battle_axe','type':'weapon'}]",
                    "resources.json", KINDS[_i]);
    ck_assert(fits("tree", "iron_hatchet") && fits("tree", "stone_axe") && fits("tree", "saw"));
    ck_assert(!fits("tree", "iron_pickaxe") && !fits("tree", "battle_axe"));
}

START_TEST(fishing_tools_match_by_exact_item) {
    content =
        WORLD("items.json",
              "[{'id':'logs'},{'id':'harpoon','type':'tool'},{'id':'bone_harpoon','type':'tool'}]",
              "resources.json", "[" KIND("spot", "fishing", "harpoon") "]");
    ck_assert(fits("spot", "harpoon"));
    ck_assert(!fits("spot", "bone_harpoon"));
}

START_TEST(a_new_skill_may_have_tools_or_none) {
    content = WORLD("items.json",
                    "[{'id':'logs'},{'id':'knife'},{'id':'old_sickle','type':'tool'},"
                    " {'id':'fine_sickle','type':'tool','requirements':{'skills':{'reaping':12}}}]",
                    "gathering/fields.json",
                    "{'plots':[" KIND("reed", "reaping", "sickle") "," KIND(
                        "vine", "reaping", "knife") "," KIND("moss", "herbalism", "null") "]}");
    ck_assert(fits("reed", "old_sickle") && fits("reed", "fine_sickle") && fits("vine", "knife"));
    ck_assert_uint_eq(tool("fine_sickle")->skill, world_kind(content, "reed")->skill);
    ck_assert_uint_eq(tool("fine_sickle")->level, 12);
    ck_assert_uint_gt(tool("fine_sickle")->rank, tool("old_sickle")->rank);
    ck_assert_str_eq(world_kind(content, "moss")->tool, "");
    ck_assert(!fits("moss", "logs"));
}

START_TEST(tiers_set_power_and_cadence_whichever_way_priority_runs) {
    static const char *const NAMES[] = {"bronze", "iron", "steel", "mithril", "adamant", "rune"};
    Buffer items = {0};
    buffer_append_text(&items, "[{'id':'dragon_hatchet'}");
    for (int i = 0; i < (int)COUNT_OF(NAMES); i++) {
        buffer_printf(&items, ",{'id':'%s_hatchet','tool':{'priority':%d}}", NAMES[i], 9 - i);
        buffer_printf(&items, ",{'id':'p%d','tier':'%s','tool':{'skill':'mining','priority':%d}}",
                      i, NAMES[i], i + 1);
    }
    buffer_append_text(&items, "]");
    content = WORLD("items.json", buffer_text(&items));
    buffer_free(&items);
    ck_assert_uint_eq(tool("dragon_hatchet")->power_percent, 375);
    for (uint32_t i = 0; i < COUNT_OF(NAMES); i++) {
        const ContentItem *hatchet = &content->items.items[1 + 2 * i];
        const ContentItem *pickaxe = hatchet + 1;
        ck_assert_uint_eq(hatchet->tool.power_percent, 100 + 50 * i);
        ck_assert_uint_eq(pickaxe->tool.roll_ticks, 8 - i);
        ck_assert(i == 0 || (hatchet->tool.rank > hatchet[-2].tool.rank &&
                             pickaxe->tool.rank > pickaxe[-2].tool.rank));
    }
}

START_TEST(tools_json_describes_items_that_say_nothing) {
    content = WORLD(
        "items.json",
        "[{'id':'digger'},{'id':'drill'},{'id':'glass_hatchet'},{'id':'a_net'},{'id':'b_net'}]",
        "tools.json",
        "[{'itemId':'digger','skill':'mining','levelRequired':41,'rollTicks':3,'priority':1},"
        " {'itemId':'drill','skill':'mining','levelRequired':41,'rollTicks':3,'priority':2,"
        "  'bonusTickChance':0.2,'bonusRollTicks':2},"
        " {'id':'glass_hatchet','skill':'woodcutting','tier':'glass','levelRequired':35},"
        " {'itemId':'a_net','skill':'fishing','priority':1},"
        " {'itemId':'b_net','skill':'fishing','priority':2}]");
    ck_assert_str_eq(tool("digger")->category, "pickaxe");
    ck_assert_uint_eq(tool("digger")->level, 41);
    ck_assert_uint_gt(tool("drill")->rank, tool("digger")->rank);
    ck_assert_uint_eq(tool("glass_hatchet")->power_percent, 300);
    ck_assert_uint_gt(tool("a_net")->rank, tool("b_net")->rank);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, unload);
    tcase_add_test(tests, the_item_says_whether_it_stacks);
    tcase_add_test(tests, a_long_name_is_cut_between_characters);
    tcase_add_test(tests, slots_come_from_the_items);
    tcase_add_test(tests, requirements_come_from_the_item_or_its_tier);
    tcase_add_test(tests, every_world_has_the_ten_skills);
    tcase_add_loop_test(tests, any_word_for_a_hatchet_means_every_hatchet, 0, 4);
    tcase_add_test(tests, fishing_tools_match_by_exact_item);
    tcase_add_test(tests, a_new_skill_may_have_tools_or_none);
    tcase_add_test(tests, tiers_set_power_and_cadence_whichever_way_priority_runs);
    tcase_add_test(tests, tools_json_describes_items_that_say_nothing);
}
