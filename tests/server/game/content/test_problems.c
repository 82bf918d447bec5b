// What `gatherd --check` says of bad content.
#include "tests/server/game/content/worlds.h"
#include "tests/support/suite.h"

#include <string.h>

#define ITEMS "[{'id':'logs'},{'id':'bait','stackable':true,'maxStackSize':9},{'id':'a_pickaxe'}]"
#define TREE(fields) "[{'id':'oak','type':'tree','harvestYield':[{'itemId':'logs'}]," fields "}]"
#define YIELD(fields) "[{'id':'oak','type':'tree','harvestYield':[{" fields "}]}]"
#define AREA(fields) "{'areas':{'vale':{" fields "}}}"
#define AT_ORIGIN "'position':{'x':0,'z':0}"
#define TEN(text) text text text text text text text text text text

// One file, added to a sound world, and the start or the middle of what is said of it.
typedef struct {
    const char *path;
    const char *text;
    const char *problem;
} Case;

static const Case ERRORS[] = {
    {"items/a.json", "", "items/a.json: line 1, column 1: the file is empty"},
    {"items/a.json", "[\r\n{'id':'é' 'x'}]", "line 2, column 11: not valid JSON at `\"x\"}]`"},
    {"items/a.json", "[{'id':'a'},\n]", "line 1, column 12: JSON allows no comma"},
    {"items/a.json", "[\n  // note\n]", "line 2, column 3: JSON has no comments"},
    {"items/a.json", "[{“id”:1}]", "line 1, column 3: text in JSON stands between"},
    {"items/a.json", "[{'id':'a},\n{'id':'b'}]", "line 1, column 8: this text has no closing"},
    {"items/a.json", "[{'id':'c:\\models'}]", "line 1, column 11: a backslash"},
    {"items/a.json", "[{'id':'a\\u0000b'}]", "zero character"},
    {"items/a.json", "[{'id':'a'}\n", "the file ends too early"},
    {"items/a.json", "[{'id' 1},\n]", "line 1, column 8: not valid JSON"},
    {"items/a.json", "[{'id':'a'", "line 1, column 11: the file ends too early"},
    {"items/a.json", "[{'id':'a'/**/}]", "line 1, column 11: JSON has no comments"},
    {"items/a.json", "[] []", "line 1, column 4: not valid JSON"},
    {"items/a.json", TEN(TEN(TEN("[["))),
     "line 1, column 1001: nested deeper than the limit of 1000"},
    {"items/a.json", "[{'id':'a',\n}]", "line 1, column 11: JSON allows no comma"},
    {"items/a.json", "[{\n  // note\n}]", "line 2, column 3: JSON has no comments"},
    {"items/a.json", "{'id':'a'}", "items/a.json: must be a list of entries"},
    {"items/a.json", "[7]", "items/a.json: [0]: must be an object, not a number"},
    {"items/a.json", "[{'name':'a'}]", "items/a.json: [0]: id: is missing"},
    {"items/a.json", "[{'id':''}]", "id: must not be empty"},
    {"items/a.json", "[{'id':'" TEN("seventy") "'}]", "id: is 70 bytes long; the limit is 63"},
    {"items/a.json", "[{'id':'a\\u001b[2J'}]", "a\\x1b[2J: id: must hold no line break"},
    {"items/z.json", "[{'id':'logs'}]", "logs: id: is a duplicate of an earlier item in items/m"},
    {"items/a.json", "[{'id':'a','stackable':'yes'}]", "a: stackable: must be true or false"},
    {"items/a.json", "[{'id':'a','stackable':true,'maxStackSize':0}]", "a: maxStackSize: must be"},
    {"items/a.json", "[{'id':'a','tool':{'rollTicks':0}}]", "a: tool.rollTicks: must be from 1"},
    {"items/a.json", "[{'id':'a','requirements':{'skills':{'mining':100}}}]",
     "a: requirements.skills.mining: must be from 0 to 99, not 100"},
    {"gathering/a.json", TREE("'depleteChance':1.5"), "oak: depleteChance: must be from 0 to 1"},
    {"gathering/a.json", TREE("'baseCycleTicks':0"), "oak: baseCycleTicks: must be from 1"},
    {"gathering/a.json", TREE("'respawnTicks':2.5"), "oak: respawnTicks: must be a whole number"},
    {"gathering/a.json", TREE("'levelRequired':'5'"), "levelRequired: must be a number, not text"},
    {"gathering/a.json", YIELD("'itemId':'logs','xpAmount':-1"), "oak: harvestYield[0].xpAmount"},
    {"gathering/a.json", YIELD("'itemId':'logs','quantity':1e999"), "harvestYield[0].quantity"},
    {"gathering/a.json", YIELD("'itemId':'bait','quantity':10"), "a bag holds no more than 9"},
    {"gathering/a.json", YIELD("'itemId':'logs','catchLow':1"), "catchHigh: is missing"},
    {"world-areas.json", AREA("'bounds':{'minX':2,'maxX':1,'minZ':0,'maxZ':1}"),
     "vale: bounds.maxX: must not be below minX"},
    {"world-areas.json", AREA("'resources':[{'resourceId':'birch','position':{'x':1e9,'z':0}}]"),
     "vale: resources[0].position.x: must be from"},
    {"spaces.json",
     "[{'id':'a','spawn':{'x':5,'z':0},'bounds':{'minX':0,'maxX':1,'minZ':0,'maxZ':1}}]",
     "a: spawn: must be inside the bounds"},
    {"cosmetics.json", "[{'id':'cap','slot':'Hat'}]", "cap: slot: \"Hat\" is not one of Head, "},
    {"starter-kit.json", "[{'itemId':'logs','quantity':29}]", "logs: quantity: the kit does not"},
    {"starter-kit.json", "[{'itemId':'bait','quantity':10}]", "bait: quantity: is more than"},
    {"rates.json", "{'spotMoveTicks':{'min':500}}", "rates.json: spotMoveTicks.max: must not be"},
    {"rates.json", "{'yields':{'clay':{}}}", "rates.json: yields.clay.low: is missing"},
};

static const Case WARNINGS[] = {
    {"gathering/a.json", YIELD("'itemId':'lgos'"),
     "gathering/a.json: oak: harvestYield[0].itemId: there is no item \"lgos\", so this yield is "
     "left out; did you mean \"logs\"?"},
    {"gathering/a.json", TREE("'toolRequired':'pikaxe'"), "left out; did you mean \"pickaxe\"?"},
    {"gathering/a.json", TREE("'toolRequired':'axe'"), "no item is a hatchet"},
    {"gathering/a.json", TREE("'secondaryRequired':'biat'"), "did you mean \"bait\"?"},
    {"gathering/a.json", TREE("'harvestSkill':'minning'"), "new skill; did you mean \"mining\"?"},
    {"gathering/a.json", TREE("'levelRequierd':5"), "did you mean \"levelRequired\"?"},
    {"gathering/a.json", TREE("'scale':1,'scale':2"), "oak: scale: given 2 times"},
    {"gathering/a.json", "[{'id':'oak'}]", "oak: harvestSkill: names no skill"},
    {"items/a.json", "[{'id':'cap','tier':'wool','equipSlot':'helmet'}]", "cap: tier: "},
    {"items/a.json", "[{'id':'a','name':'two\\nlines'}]", "a: name: is cut to one line"},
    {"items.json", "[{'id':'logs'}]", "items.json: logs: id: items/m.json has it too"},
    {"tools.json", "[{'itemId':'gold_pickaxe'}]", "tools.json: gold_pickaxe: itemId: there is no"},
    {"world-areas.json", AREA("'resources':[{'resourceId':'brich'," AT_ORIGIN "}]"),
     "vale: resources[0].resourceId: there is no kind of resource \"brich\""},
    {"world-areas.json", AREA("'resources':[{'resourceId':'birch'}]"), "position: is missing"},
    {"world-areas.json",
     AREA("'resources':[{'resourceId':'birch'," AT_ORIGIN "},{'resourceId':'birch'," AT_ORIGIN
          "}]"),
     "resources[1].position: another \"birch\" stands there"},
    {"world-areas.json", AREA("'fishing':{'spotTypes':['birch']}"), "vale: bounds: are missing"},
    {"world-areas.json", AREA("'doors':[{" AT_ORIGIN ",'to':{'space':'inn'}}]"),
     "vale: doors[0].to.space: there is no space \"inn\""},
    {"world-areas.json", "{'resources':[]}", "world-areas.json: holds no area"},

    {"starter_kit.json", "[]",
     "starter_kit.json: this file is ignored; did you mean \"starter-kit.json\"?"},
    {"Spaces.json", "[]", "did you mean \"spaces.json\"?"},
    {"spaces.json.txt", "[]", "did you mean \"spaces.json\"?"},
    {"item/a.json", "[]", "did you mean \"items/*.json\"?"},
    {"item.json", "[]", "did you mean \"items.json\"?"},
    {"gathering/a.jsn", "[]", "did you mean \"gathering/*.json\"?"},
    {"world-areas.json", AREA("'stations':[{'type':'bnak'," AT_ORIGIN "}]"),
     "vale: stations[0].type: \"bnak\" is unknown, so this entry is ignored; did you mean "
     "\"bank\"?"},
    {"world-areas.json", AREA("'npcs':[{'type':'Bank'}]"), "did you mean \"bank\"?"},
    {"world-areas.json", AREA("'npcs':[{'type':'guard'}]"), "ignored: npcs of type \"guard\""},
    {"world-areas.json", AREA("'stations':[{" AT_ORIGIN "}]"), "stations[0].type: is missing"},
    {"world-areas.json", AREA("'resourses':[{'resourceId':'birch'}]"),
     "areas.vale.resourses: this field is ignored; did you mean \"resources\"?"},
    {"world-areas.json", AREA("'stations':[{'type':'bank','position':{'x':0,'Y':3,'z':0}}]"),
     "vale: stations[0].position.Y: this field is ignored; did you mean \"y\"?"},
    {"gathering/a.json", YIELD("'itemId':'logs','chanse':0.5"),
     "oak: harvestYield[0].chanse: this field is ignored; did you mean \"chance\"?"},
    {"items/a.json", "[{'id':'a','max_stack_size':5}]", "did you mean \"maxStackSize\"?"},
    {"items/a.json", "[{'id':'a','maxStackSize':5}]", "ignored: maxStackSize without stackable"},
    {"items/a.json", "[{'id':'a','equipSlot':'wepon'}]", "slot; did you mean \"weapon\"?"},
    {"items/a.json", "[{'id':'a','attackType':'RANGD'}]", "did you mean \"ranged\"?"},
    {"items/a.json", "[{'id':'a','requirements':{'minning':5}}]", "did you mean \"mining\"?"},
    {"items/a.json", "{'items':[],'extra':{'id':'a'}}", "items/a.json: ignored: extra"},
    {"tier-requirements.json", "{'tool':{}}", "did you mean \"tools\"?"},
    {"rates.json", "{'raech':2}", "did you mean \"reach\"?"},
    {"rates.json", "{'skills':{'minig':{}}}", "did you mean \"mining\"?"},
    {"rates.json", "{'skills':{'mining':{'tiers':{'stel':{}}}}}", "did you mean \"steel\"?"},
    {"rates.json", "{'yields':{'lgos':{'low':1,'high':2}}}", "did you mean \"logs\"?"},
};

static Content *content;
static Report report;

static void unload(void) {
    content_destroy(content);
    report_free(&report);
}

static void load_case(const Case *added) {
    content =
        WORLD_TRY(&report, added->path, added->text, "items/m.json", ITEMS, "gathering/m.json",
                  "[{'id':'birch','type':'tree','harvestYield':[{'itemId':'logs'}]}]");
}

START_TEST(what_would_corrupt_play_is_an_error) {
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++) {
        report_free(&report);
        load_case(&ERRORS[i]);
        world_expect_problem(&report, REPORT_ERROR, ERRORS[i].problem);
        ck_assert_ptr_null(content);
    }
}

START_TEST(what_is_left_out_is_a_warning) {
    for (size_t i = 0; i < COUNT_OF(WARNINGS); i++) {
        unload();
        load_case(&WARNINGS[i]);
        world_expect_problem(&report, REPORT_WARNING, WARNINGS[i].problem);
        ck_assert_ptr_nonnull(content);
    }
}

START_TEST(all_problems_show_at_once) {
    content = WORLD_TRY(&report, "items.json", "[{'id':'logs','name':1,'stackable':2}]",
                        "resources.json", TREE("'scale':-1"), "cosmetics.json", "[");
    ck_assert_uint_eq(report.counts[REPORT_ERROR], 4);
    ck_assert_uint_eq(report.item_count, 1);
    ck_assert_uint_eq(report.kind_count, 1);
}

START_TEST(a_broken_file_makes_no_noise_in_the_others) {
    content = WORLD_TRY(&report, "items.json", "[{", "resources.json", TREE("'toolRequired':'saw'"),
                        "world-areas.json", AREA("'resources':[{'resourceId':'oak'}]"));
    ck_assert_uint_eq(report.counts[REPORT_ERROR], 1);
    ck_assert_uint_eq(report.counts[REPORT_WARNING], 0);
}

START_TEST(a_wrong_folder_is_an_error) {
    content = WORLD_TRY(&report, "manifests/items.json", "[]", "package.json", "{");
    world_expect_problem(&report, REPORT_ERROR, "holds no world");
    content = WORLD_TRY(&report, "resources.json", ITEMS);
    world_expect_problem(&report, REPORT_ERROR, "is it the right folder?");
}

START_TEST(a_file_is_read_named_or_passed_over) {
    ck_assert_int_eq(content_file_use("items/Tools.JSON"), CONTENT_FILE_READ);
    static const char *const NAMED[] = {"npcs.json", "items/old", "items/old/a.json", "spaces.txt"};
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        ck_assert_msg(content_file_use(NAMED[i]) == CONTENT_FILE_IGNORED, "%s", NAMED[i]);
    }
    static const char *const UNRELATED[] = {"items/._tools.json", "items/tools.json~", "README.md",
                                            "items/items.schema.json", "tools/axe.glb"};
    for (size_t i = 0; i < COUNT_OF(UNRELATED); i++) {
        ck_assert_msg(content_file_use(UNRELATED[i]) == CONTENT_FILE_UNRELATED, "%s", UNRELATED[i]);
    }
}

START_TEST(what_is_no_typo_is_listed_once_and_last) {
    content = WORLD_TRY(&report, "items.json",
                        "[{'id':'a','weight':1,'_why':2},{'id':'b','weight':2,'nmae':'B'}]",
                        "runes.json", "[]", "songs/a.json", "[]", "songs/b.json", "[]");
    Buffer out = {0};
    report_write_text(&report, &out);
    ck_assert_str_eq(buffer_text(&out),
                     "warning: items.json: b: nmae: this field is ignored; did you mean \"name\"?\n"
                     "warning: items.json: ignored by the server, and sent to clients: weight\n"
                     "warning: the content folder: ignored: runes.json, songs/\n"
                     "2 items, 0 kinds of resource; 0 errors, 3 warnings\n");
    buffer_free(&out);
}

START_TEST(a_mark_and_crlf_load_and_utf16_is_named) {
    static const char MARKED[] = "\xef\xbb\xbf[\r\n{\"id\":\"\xc3\xa9\"}]\r\n";
    static const char UTF16[] = "\xff\xfe[\0{\0\"\0i\0d\0\"\0:\0\"\0\xe8\0\"\0}\0]\0";
    FileImage files[] = {{"items/a.json", MARKED, sizeof MARKED - 1},
                         {"items/b.json", UTF16, sizeof UTF16 - 1}};
    ck_assert_ptr_null(content_load((FileSet){files, 2}, &report));
    world_expect_problem(&report, REPORT_ERROR, "save it as UTF-8");
    content = content_load((FileSet){files, 1}, &report);
    ck_assert_ptr_nonnull(content);
    ck_assert_str_eq(content->items.items[0].id, "é");
}

START_TEST(a_file_past_the_limit_is_not_even_read) {
    FileImage huge = {"items.json", NULL, CONTENT_FILE_SIZE_MAX + 1};
    content = content_load((FileSet){&huge, 1}, &report);
    world_expect_problem(&report, REPORT_ERROR, "items.json: larger than the limit of 32 MiB");
}

START_TEST(a_flood_of_problems_is_counted_but_cut_short) {
    for (int i = 0; i < REPORT_PROBLEMS_MAX + 5; i++) {
        report_add(&report, REPORT_WARNING, (ReportPlace){.file = "a\n"}, "\"%d\"", i);
    }
    Buffer out = {0};
    report_write_json(&report, &out);
    const char *start = "{\"items\":0,\"resources\":0,\"errors\":[],\"warnings\":[\"a\\\\n: \\\"0";
    ck_assert_ptr_eq(strstr(buffer_text(&out), start), buffer_text(&out));
    ck_assert_ptr_nonnull(strstr(buffer_text(&out), "\"and 5 more; "));
    report_write_text(&report, &out);
    ck_assert_ptr_nonnull(strstr(buffer_text(&out), "0 errors, 1005 warnings\n"));
    buffer_free(&out);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, unload);
    tcase_add_test(tests, what_would_corrupt_play_is_an_error);
    tcase_add_test(tests, what_is_left_out_is_a_warning);
    tcase_add_test(tests, all_problems_show_at_once);
    tcase_add_test(tests, a_broken_file_makes_no_noise_in_the_others);
    tcase_add_test(tests, a_wrong_folder_is_an_error);
    tcase_add_test(tests, a_file_is_read_named_or_passed_over);
    tcase_add_test(tests, what_is_no_typo_is_listed_once_and_last);
    tcase_add_test(tests, a_mark_and_crlf_load_and_utf16_is_named);
    tcase_add_test(tests, a_file_past_the_limit_is_not_even_read);
    tcase_add_test(tests, a_flood_of_problems_is_counted_but_cut_short);
}
