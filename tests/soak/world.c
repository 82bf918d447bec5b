#include "tests/soak/world.h"

#include "tests/soak/model/runs.h"

#include <string.h>

enum {
    EDITED_PERCENT = 15,
    PLACEMENTS = 14
};

// One hub is at the edge of a small view range from the first, and one is beyond every range.
static const int HUB_X_M[SOAK_HUBS] = {0, 30, 400};

static const char *const ITEMS[][2] = {
    {"bronze_hatchet",
     "'type':'tool','tier':'bronze','equipSlot':'weapon','tool':{'skill':'woodcutting'}"},
    {"bronze_pickaxe",
     "'type':'tool','tier':'bronze','equipSlot':'weapon','tool':{'skill':'mining'}"},
    {"steel_hatchet",
     "'type':'tool','tier':'steel','equipSlot':'weapon','tool':{'skill':'woodcutting'}"},
    {SOAK_UNTRADEABLE, "'type':'tool','tradeable':false"},
    {"bait", "'stackable':true"},
    {SOAK_CURRENCY, "'stackable':true"},
    {"sword", NULL}, // these have any of the SHAPES
    {"shield", NULL},
    {"arrows", NULL},
    {"logs", NULL},
    {"ore", NULL},
    {"fish", NULL},
    {"mint", NULL},
    {"gem", NULL},
};

static const char *const SHAPES[] = {
    "'stackable':false",
    "'stackable':true",
    "'stackable':true,'maxStackSize':3",
    "'equipSlot':'weapon'",
    "'equipSlot':'2h'",
    "'equipSlot':'shield'",
    "'equipSlot':'helmet'",
    "'equipSlot':'arrows','stackable':true,'maxStackSize':5",
    "'equipSlot':'arrows','stackable':true",
};

static const char *const KINDS[][3] = {
    {"tree", "logs", "'type':'tree','toolRequired':'hatchet'"},
    {"rock", "ore", "'type':'ore','toolRequired':'pickaxe'"},
    {"spot", "fish", "'type':'fishing_spot','toolRequired':'rod','secondaryRequired':'bait'"},
    {"herb", "mint", "'type':'herb','harvestSkill':'foraging'"},
};

const SoakRecipe SOAK_RECIPES[SOAK_RECIPE_COUNT] = {
    {"sword", "ore", 2, "sword", 1, "gem", NULL, "'station':'furnace','tools':['bronze_pickaxe']"},
    {"arrows", "mint", 1, "arrows", 2, NULL, "bait", "'tools':['bronze_hatchet']"},
    {"fire", "logs", 1, NULL, 0, NULL, NULL, "'builds':'fire'"},
    {"stew", "fish", 1, "mint", 1, NULL, NULL, "'station':['fire','furnace']"},
};

static const char *const COSMETICS[] = {"cap", "crown", "scarf"};

// Each draw gives what it gave the first edition, unless it is edited.
typedef struct {
    Random first;
    Random *edits;
    bool has_inn;
    unsigned gate_count;
} Author;

static uint32_t draw(Author *author, uint32_t bound) {
    uint32_t usual = random_below(&author->first, bound);
    bool edited = random_below(author->edits, 100) < EDITED_PERCENT;
    return edited ? random_below(author->edits, bound) : usual;
}

// The first edition has nearly everything, and an edit often takes a thing away.
static bool keeps(Author *author) {
    bool usual = random_below(&author->first, 30) > 0;
    return random_below(author->edits, 100) < EDITED_PERCENT / 2 ? !usual : usual;
}

// Adds an element to the open list, if it is kept.
static void element(Buffer *text, bool kept, const char *format, ...) PRINTF_LIKE(3, 4);
static void element(Buffer *text, bool kept, const char *format, ...) {
    if (kept) {
        buffer_append_text(text, text->data[text->size - 1] == '[' ? "" : ",");
        va_list arguments;
        va_start(arguments, format);
        buffer_vprintf(text, format, arguments);
        va_end(arguments);
    }
}

static void write_items(Author *author, Buffer *items, Buffer *kit) {
    buffer_append_text(items, "[");
    buffer_append_text(kit, "{'items':[");
    for (size_t i = 0; i < COUNT_OF(ITEMS); i++) {
        const char *shape = SHAPES[draw(author, COUNT_OF(SHAPES))];
        bool is_money = strcmp(ITEMS[i][0], SOAK_CURRENCY) == 0;
        bool in_kit = draw(author, 8) >= i / 2 || is_money;
        bool kept = keeps(author);
        element(items, kept, "{'id':'%s','value':%d,%s}", ITEMS[i][0], SOAK_VALUE,
                ITEMS[i][1] ? ITEMS[i][1] : shape);
        element(kit, kept && in_kit, "{'itemId':'%s','quantity':%d}", ITEMS[i][0],
                strcmp(ITEMS[i][0], "bait") == 0 ? 6
                : is_money                       ? 300
                                                 : 1);
    }
    buffer_append_text(items, "]");
    buffer_append_text(kit, "]}");
}

static void write_kinds(Author *author, Buffer *text) {
    buffer_append_text(text, "[");
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        double depletion = draw(author, 3) / 4.0;
        uint32_t respawn_ticks = 1 + draw(author, 40);
        uint32_t cycle_ticks = 1 + draw(author, 3);
        uint32_t level = draw(author, 8) == 0 ? 10 : 1;
        element(text, keeps(author),
                "{'id':'%s',%s,'depleteChance':%.2f,'respawnTicks':%u,'baseCycleTicks':%u,"
                "'levelRequired':%u,'harvestYield':[{'itemId':'%s','xpAmount':37.5,"
                "'catchLow':200,'catchHigh':255},{'itemId':'gem','chance':0.2}]}",
                KINDS[i][0], KINDS[i][2], depletion, respawn_ticks, cycle_ticks, level,
                KINDS[i][1]);
    }
    buffer_append_text(text, "]");
}

static void write_recipes(Author *author, Buffer *text, Buffer *stations) {
    buffer_printf(stations, "[{'type':'fire','burnTicks':%u,'leaves':'gem'}]",
                  5 + draw(author, 60));
    buffer_append_text(text, "[");
    for (const SoakRecipe *recipe = SOAK_RECIPES; recipe < SOAK_RECIPES + SOAK_RECIPE_COUNT;
         recipe++) {
        uint32_t ticks = 1 + draw(author, 4);
        double rate = 1 - draw(author, 2) / 2.0;
        if (!keeps(author)) {
            continue;
        }
        element(text, true,
                "{'id':'%s','inputs':[{'item':'%s','amount':%d}],'skill':'mining','xp':9.5,"
                "'ticks':%u,'successRate':%.1f,%s",
                recipe->id, recipe->input, recipe->input_quantity, ticks, rate, recipe->more);
        if (recipe->output) {
            buffer_printf(text, ",'output':'%s','outputQuantity':%d", recipe->output,
                          recipe->output_quantity);
        }
        if (recipe->failure) {
            buffer_printf(text, ",'failure':['%s']", recipe->failure);
        }
        if (recipe->consumable) {
            buffer_printf(text, ",'consumables':[{'item':'%s','uses':%d}]", recipe->consumable,
                          SOAK_USES);
        }
        buffer_append_text(text, "}");
    }
    buffer_append_text(text, "]");
}

static void write_store(Author *author, Buffer *text) {
    buffer_append_text(text, "[{'id':'" SOAK_STORE "','buybackRate':0.5,'items':[");
    for (size_t i = 0; i < SOAK_RECIPE_COUNT; i++) {
        element(text, keeps(author), "{'itemId':'%s','price':%d}", SOAK_RECIPES[i].input,
                SOAK_PRICE);
    }
    uint32_t restock_ticks = 30 * draw(author, 4);
    element(text, keeps(author), "{'itemId':'%s','price':%d,'stockQuantity':%d,'restockTicks':%u}",
            SOAK_LIMITED, SOAK_PRICE, SOAK_STOCK, restock_ticks);
    buffer_append_text(text, "]}]");
}

static void write_spaces(Author *author, Buffer *text) {
    author->has_inn = keeps(author);
    buffer_append_text(text, "[");
    element(text, true, "{'id':'world','bounds':{'minX':-50,'maxX':%d,'minZ':-50,'maxZ':50}}",
            keeps(author) ? 500 : 100);
    element(text, author->has_inn, "{'id':'inn','bounds':{'minX':-8,'maxX':8,'minZ':-8,'maxZ':8}}");
    buffer_append_text(text, "]");
}

static void write_cosmetics(Author *author, Buffer *text) {
    buffer_append_text(text, "[");
    for (size_t i = 0; i < COUNT_OF(COSMETICS); i++) {
        const char *is_free = draw(author, 3) > 0 ? "true" : "false";
        element(text, keeps(author), "{'id':'%s','slot':'Head','free':%s}", COSMETICS[i], is_free);
    }
    buffer_append_text(text, "]");
}

static void write_areas(Author *author, Buffer *text) {
    buffer_append_text(text, "{'areas':{'green':{'resources':[");
    for (int i = 0; i < PLACEMENTS; i++) {
        const char *kind = KINDS[draw(author, COUNT_OF(KINDS))][0];
        int x_m = HUB_X_M[i % 4 % SOAK_HUBS] + (int)draw(author, 5) - 2;
        element(text, keeps(author), "{'resourceId':'%s','position':{'x':%d,'y':0,'z':%.1f}}", kind,
                x_m, i / 4.0 - 2);
    }
    buffer_append_text(text, "],'stations':[");
    for (int hub = 0; hub < SOAK_HUBS; hub++) {
        element(text, keeps(author), "{'type':'bank','position':{'x':%d,'y':0,'z':0}}",
                HUB_X_M[hub]);
        element(text, keeps(author), "{'type':'furnace','position':{'x':%d,'z':0.5}}",
                HUB_X_M[hub]);
        element(text, keeps(author), "{'storeId':'" SOAK_STORE "','position':{'x':%d,'z':-0.5}}",
                HUB_X_M[hub]);
    }
    buffer_append_text(text, "],'objects':[");
    for (size_t hub = 0; hub < COUNT_OF(HUB_X_M); hub++) {
        element(text, keeps(author),
                "{'kind':'ball','position':{'x':%d,'z':0},'canBeSnatched':%s,'returnSeconds':4}",
                HUB_X_M[hub], hub % 2 ? "true" : "false");
    }
    buffer_append_text(text, "],'doors':[");
    element(text, author->has_inn,
            "{'position':{'x':0,'y':0,'z':1},'to':{'space':'inn','position':{'x':1,'y':0,'z':1}}}");
    for (unsigned i = 0; i < author->gate_count; i++) {
        element(text, true, "{'position':{'x':%u,'z':-1},'to':{'world':'%c'}}", i, 'a' + i);
    }
    buffer_append_text(text, "]},'pond':{'bounds':{'minX':-3,'maxX':3,'minZ':-3,'maxZ':3},"
                             "'fishing':{'spotCount':1,'spotTypes':['spot']}}");
    if (author->has_inn) {
        buffer_append_text(text, ",'inn':{'space':'inn','doors':[{'position':{'x':0,'y':0,'z':0},"
                                 "'to':{'space':'world','position':{'x':0,'y':0,'z':2}}}]}");
    }
    buffer_append_text(text, "}}");
}

static void write_numbers(Author *author, Buffer *text) {
    static const int BAG_SIZES[] = {16, 28, 40};
    static const char *const CURVES[] = {"null", "{'first':20,'growth':1.1}"};
    int bag_size = BAG_SIZES[draw(author, COUNT_OF(BAG_SIZES))];
    buffer_printf(text, "{'bagSize':%d,'experience':%s}", bag_size,
                  CURVES[draw(author, COUNT_OF(CURVES))]);
}

FileSet soak_world_edition(SoakWorld *world, Random *random) {
    static const char *const PATHS[SOAK_FILES] = {
        "items.json",       "starter-kit.json",  "resources.json", "spaces.json", "cosmetics.json",
        "world-areas.json", "recipes/soak.json", "stations.json",  "stores.json", "game.json"};
    soak_world_free(world);
    world->first_seed = world->first_seed ? world->first_seed : random_next(random);
    Author author = {{world->first_seed}, .edits = random, .gate_count = world->gate_count};
    Buffer *texts = world->texts;
    write_items(&author, &texts[0], &texts[1]);
    write_kinds(&author, &texts[2]);
    write_spaces(&author, &texts[3]);
    write_cosmetics(&author, &texts[4]);
    write_areas(&author, &texts[5]);
    write_recipes(&author, &texts[6], &texts[7]);
    write_store(&author, &texts[8]);
    write_numbers(&author, &texts[SOAK_FILES - 1]);
    for (size_t i = 0; i < SOAK_FILES; i++) {
        for (char *quote = (char *)texts[i].data; (quote = strchr(quote, '\''));) {
            *quote = '"';
        }
        world->files[i] = (FileImage){PATHS[i], texts[i].data, texts[i].size};
    }
    world->files[SOAK_FILES] = (FileImage){"scripts/soak.lua", RUNS_SCRIPT, strlen(RUNS_SCRIPT)};
    return (FileSet){world->files, COUNT_OF(world->files)};
}

void soak_world_free(SoakWorld *world) {
    for (size_t i = 0; i < SOAK_FILES; i++) {
        buffer_free(&world->texts[i]);
    }
}

const char *soak_world_item(Random *random) {
    return ITEMS[random_below(random, COUNT_OF(ITEMS))][0];
}

const char *soak_world_kind(Random *random) {
    return KINDS[random_below(random, COUNT_OF(KINDS))][0];
}

const char *soak_world_cosmetic(Random *random) {
    return COSMETICS[random_below(random, COUNT_OF(COSMETICS))];
}

void soak_world_place(Random *random, double position[3]) {
    position[0] = HUB_X_M[random_below(random, SOAK_HUBS + 1) % SOAK_HUBS];
    position[0] += SOAK_HUB_RADIUS_M * (2 * random_unit(random) - 1);
    position[1] = 0;
    position[2] = SOAK_HUB_RADIUS_M * (2 * random_unit(random) - 1);
}
