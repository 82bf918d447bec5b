// A content folder, and then all that is worked out from a world that loads.
#include "server/game/rates_report.h"
#include "tests/fuzz/small_world.h"

static void require_json(const Buffer *text) {
    fuzz_require_printable(buffer_text(text));
    cJSON *json = cJSON_Parse(buffer_text(text));
    FUZZ_REQUIRE(json);
    cJSON_Delete(json);
}

static void require_consistent(const Content *content) {
    for (ContentTable table = 0; table < CONTENT_TABLE_COUNT; table++) {
        for (uint32_t i = 0; i < content_count(content, table); i++) {
            FUZZ_REQUIRE(content_find(content, table, content_id(content, table, i)) == i);
        }
    }
    for (size_t i = 0; i < content->starter_kit.count; i++) {
        FUZZ_REQUIRE(content->starter_kit.items[i].item < content->items.count);
    }
}

static int run(const uint8_t *data, size_t size) {
    Report report = {0};
    Content *content = small_world_load_pieces((FuzzBytes){data, size}, &report);
    FUZZ_REQUIRE((content != NULL) == (report.counts[REPORT_ERROR] == 0));
    Buffer text = {0};
    report_write_text(&report, &text);
    fuzz_require_printable(buffer_text(&text));
    buffer_clear(&text);
    report_write_json(&report, &text);
    require_json(&text);
    if (content) {
        require_consistent(content);
        buffer_clear(&text);
        rates_report_write_json(content, 600, &text);
        require_json(&text);
        content_destroy(content);
    }
    buffer_free(&text);
    report_free(&report);
    return 0;
}

extern const FileSet embedded_rates;

static void sow(FuzzCorpus *corpus) {
    small_world_append(fuzz_new_seed(corpus));

    Buffer *seed = fuzz_new_seed(corpus);
    small_world_append(seed);
    buffer_printf(seed, "rates.json\n%s", (const char *)embedded_rates.files[0].data);

    fuzz_append_json(fuzz_new_seed(corpus),
                     "items.json\n\xEF\xBB\xBF[{'id':'bronze_pickaxe'},{'id':'ore'}]" FUZZ_MARK
                     "tools.json\n[{'itemId':'bronze_pickaxe','skill':'mining','levelRequired':1,"
                     "'priority':1,'rollTicks':8}]" FUZZ_MARK
                     "resources.json\n[{'id':'rock','type':'ore','harvestSkill':'mining',"
                     "'toolRequired':'bronze_pickaxe','baseCycleTicks':4,'scale':2,"
                     "'harvestYield':[{'itemId':'ore','quantity':1,'chance':1,'xpAmount':5}]}]");

    fuzz_append_json(
        fuzz_new_seed(corpus),
        "items.json\n[{'id':'coins'},{'id':'a','value':9},{'id':'b','value':90}]" FUZZ_MARK
        "recipes/tanning.json\n[{'input':'a','output':'b','cost':1},"
        "{'raw':'b','cooked':'a','burnt':'b','stopBurnLevel':{'fire':9}},"
        "{'runeItemId':'coins','essenceTypes':['a','b'],'multiRuneLevels':[2]}]" FUZZ_MARK
        "stores.json\n[{'id':'s','buyback':true,'items':[{'id':'a','restockTime':5}]}]");

    static const char *const CURVES[] = {"[0,10,25.5]", "{'first':10,'growth':1.2}"};
    for (size_t i = 0; i < COUNT_OF(CURVES); i++) {
        seed = fuzz_new_seed(corpus);
        fuzz_append_json(seed, "game.json\n{'bagSize':30,'skills':['woodcutting','mining'],"
                               "'cosmeticSlots':['Head'],'fields':['glow'],'experience':");
        fuzz_append_json(seed, CURVES[i]);
        fuzz_append_json(seed, "}" FUZZ_MARK "items.json\n[{'id':'gem','glow':{'a':[1]},'hue':2}]");
    }

    // A group with no name, which is also the key of tiers in any group.
    fuzz_append_json(fuzz_new_seed(corpus), "tier-requirements.json\n{'':{'iron':{}}}");

    seed = fuzz_new_seed(corpus);
    FileSet world = content_default_world();
    for (size_t i = 0; i < world.count; i++) {
        buffer_printf(seed, "%s\n%s" FUZZ_MARK, world.files[i].path,
                      (const char *)world.files[i].data);
    }
    fuzz_add_words(corpus, "\xFF\xFE \xFE\xFF \\u0000 \\ud800 // /* 1e999 ,]");
}

const FuzzTarget FUZZ_CONTENT = {"content", run, sow};
