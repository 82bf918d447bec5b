// What can be made, and where: stations.json, and recipes/*.json.
//
// There is one general recipe. Each of Hyperscape's eight files words it differently, and leaves to
// its name what all its entries share.
#include "base/text.h"
#include "server/game/content/load/readers.h"

#include <math.h>
#include <string.h>

// --- Kinds of station. ---

enum {
    FIRE_TICKS_MIN = 100,
    FIRE_TICKS_MAX = 198
};

// A world has these as soon as it names them, whether or not stations.json lists them.
static const struct {
    const char *id;
    const char *name;
} USUAL_STATIONS[] = {{"furnace", "Furnace"},
                      {"anvil", "Anvil"},
                      {"range", "Range"},
                      {"altar", "Altar"},
                      {"fire", "Fire"}};

static ContentStation plain_station(const Content *content, const char *id, const char *name) {
    ContentStation station = {id, name, "", "", .scale = 1, .leaves = CONTENT_NONE};
    if (strcmp(id, "fire") == 0) {
        station.burn_ticks_min = FIRE_TICKS_MIN;
        station.burn_ticks_max = FIRE_TICKS_MAX;
        station.leaves = content_find(content, CONTENT_ITEMS, "ashes");
    }
    return station;
}

uint32_t recipes_find_station(Loader *loader, const char *id) {
    uint32_t index = content_find(loader->content, CONTENT_STATIONS, id);
    for (size_t i = 0; i < COUNT_OF(USUAL_STATIONS) && index == CONTENT_NONE; i++) {
        if (strcmp(id, USUAL_STATIONS[i].id) == 0) {
            ContentStation usual =
                plain_station(loader->content, USUAL_STATIONS[i].id, USUAL_STATIONS[i].name);
            index = content_append(loader->content, CONTENT_STATIONS, &usual);
        }
    }
    return index;
}

static void read_burning(Loader *loader, const Entry *entry, ContentStation *station) {
    Entry ticks;
    if (cJSON_IsNumber(entry_peek(entry, "burnTicks"))) {
        entry_whole(entry, "burnTicks", 0, CONTENT_TICKS_MAX, &station->burn_ticks_min);
        station->burn_ticks_max = station->burn_ticks_min;
    } else if (entry_object(entry, "burnTicks", &ticks) && entry_require(&ticks, "min") &&
               entry_require(&ticks, "max")) {
        entry_whole(&ticks, "min", 1, CONTENT_TICKS_MAX, &station->burn_ticks_min);
        entry_whole(&ticks, "max", station->burn_ticks_min, CONTENT_TICKS_MAX,
                    &station->burn_ticks_max);
    }
    const char *leaves = entry_text(entry, "leaves", ID_LENGTH_MAX);
    if (*leaves) {
        station->leaves =
            loader_resolve(loader, entry, "leaves", CONTENT_ITEMS, leaves, "what it leaves");
    }
}

void recipes_read_station(Loader *loader, Entry *entry) {
    const char *id = loader_claim_id_in(loader, entry, "type");
    if (!id) {
        return;
    }
    // Clients get it as a fixture's type.
    if (strlen(id) > WORD_LENGTH_MAX || strcmp(id, "door") == 0 || strcmp(id, "store") == 0) {
        entry_error(entry, "type", "must be at most %d bytes, and neither \"door\" nor \"store\"",
                    WORD_LENGTH_MAX);
    }
    ContentStation station = plain_station(loader->content, id, loader_name(loader, entry, id));
    station.description = loader_text(loader, entry, "examine", SENTENCE_LENGTH_MAX);
    station.model = loader_text(loader, entry, "model", PATH_LENGTH_MAX);
    entry_float(entry, "modelScale", 0, CONTENT_SCALE_MAX, &station.scale);
    entry_float(entry, "modelYOffset", -CONTENT_LENGTH_MAX_M, CONTENT_LENGTH_MAX_M,
                &station.y_offset_m);
    read_burning(loader, entry, &station);
    content_append(loader->content, CONTENT_STATIONS, &station);
}

// --- The parts of a recipe. ---

// What the name of one of Hyperscape's files says of its recipes, unless they say otherwise.
typedef struct {
    const char *file;
    const char *skill;
    const char *station;
    const char *tool;
    const char *builds;
} Custom;

static const Custom CUSTOMS[] = {
    {"smelting", .skill = "smithing", .station = "furnace"},
    {"smithing", .station = "anvil", .tool = "hammer"},
    {"firemaking", .tool = "tinderbox", .builds = "fire"},
    {"runecrafting", .station = "altar"},
    {"tanning", .station = "tanner"},
};

// One entry, as it is read.
typedef struct {
    Loader *loader;
    const Entry *entry;
    Custom custom;
    RecipeDraft draft;
    ContentRecipe *recipe; // the draft's
} Reading;

// One missing name leaves the recipe out, and gets the only warning.
static uint32_t resolve(Reading *reading, const Entry *entry, const char *field, ContentTable table,
                        const char *id) {
    if (!id || reading->draft.is_left_out) {
        reading->draft.is_left_out = true;
        return CONTENT_NONE;
    }
    if (table == CONTENT_STATIONS) {
        recipes_find_station(reading->loader, id);
    }
    uint32_t index = loader_resolve(reading->loader, entry, field, table, id, "this recipe");
    reading->draft.is_left_out = index == CONTENT_NONE;
    return index;
}

static void add_stack(Reading *reading, const Entry *entry, const char *field, ContentStacks *list,
                      const char *id, uint32_t quantity) {
    RecipeDraft *draft = &reading->draft;
    const char **first = list == &reading->recipe->inputs    ? &draft->input
                         : list == &reading->recipe->outputs ? &draft->output
                                                             : NULL;
    if (first && !*first && id) {
        *first = loader_keep(reading->loader, id);
    }
    uint32_t item = resolve(reading, entry, field, CONTENT_ITEMS, id);
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->at[i].item == item) {
            entry_error(entry, field, "\"%s\" is in the list already", id);
        }
    }
    if (item != CONTENT_NONE &&
        loader_has_room(entry, list->count, RECIPE_LIST_MAX, "items in one list")) {
        list->at[list->count++] = (ContentStack){item, quantity};
    }
}

// An item that has a field to itself, with its quantity in another, or none.
static void read_single(Reading *reading, const char *field, const char *quantity_field,
                        ContentStacks *list) {
    const Entry *entry = reading->entry;
    if (!entry_has(entry, field)) {
        return;
    }
    uint32_t quantity = 1;
    if (quantity_field) {
        entry_whole(entry, quantity_field, 1, QUANTITY_MAX, &quantity);
    }
    add_stack(reading, entry, field, list, entry_id(entry, field), quantity);
}

// Each value is an id, or an object with `item` and a number.
static void read_stacks(Reading *reading, const char *field, const char *number_field,
                        ContentStacks *list) {
    Entry value;
    for (EntryList values = entry_list(reading->entry, field); entry_next(&values, &value);) {
        const char *id_field = number_field && cJSON_IsObject(value.json) ? "item" : NULL;
        uint32_t quantity = 1;
        if (id_field) {
            entry_whole(&value, number_field, 1, QUANTITY_MAX, &quantity);
            // Read as 1, it would make something for far less than was meant.
            if (!entry_has(&value, number_field) && entry_has(&value, "quantity")) {
                entry_error(&value, "quantity", "must be called \"%s\" here", number_field);
            }
        }
        add_stack(reading, &value, id_field, list, entry_id(&value, id_field), quantity);
    }
}

static void read_inputs(Reading *reading) {
    const Entry *entry = reading->entry;
    ContentRecipe *recipe = reading->recipe;
    read_stacks(reading, "inputs", "amount", &recipe->inputs);
    read_single(reading, "input", NULL, &recipe->inputs);
    read_single(reading, "raw", NULL, &recipe->inputs);
    read_single(reading, "log", NULL, &recipe->inputs);
    read_single(reading, "bar", "barsRequired", &recipe->inputs);
    Entry essence;
    for (EntryList all = entry_list(entry, "essenceTypes"); entry_next(&all, &essence);) {
        add_stack(reading, &essence, NULL,
                  reading->draft.input ? &recipe->substitutes : &recipe->inputs,
                  entry_id(&essence, NULL), 1);
    }
    read_stacks(reading, "substitutes", "amount", &recipe->substitutes);
    uint32_t cost = 0;
    if (entry_whole(entry, "cost", 0, QUANTITY_MAX, &cost) && cost > 0) {
        add_stack(reading, entry, "cost", &recipe->inputs, reading->loader->currency, cost);
    }

    read_stacks(reading, "tools", NULL, &recipe->tools);
    if (!entry_has(entry, "tools") && reading->custom.tool) {
        add_stack(reading, entry, "tools", &recipe->tools, reading->custom.tool, 1);
    }
    read_stacks(reading, "consumables", "uses", &recipe->consumables);
    for (uint32_t i = 0; i < recipe->consumables.count; i++) {
        uint32_t item = recipe->consumables.at[i].item;
        if (strlen(reading->loader->content->items.items[item].id) > CONSUMABLE_ID_LENGTH_MAX) {
            entry_error(entry, "consumables", "an id here is at most %d bytes long",
                        CONSUMABLE_ID_LENGTH_MAX);
        }
    }
    // Otherwise a misspelt field would make it from nothing.
    if (!reading->draft.input && (!entry_has(entry, "inputs") || recipe->substitutes.count > 0)) {
        entry_error(entry, "inputs", "is missing");
    }
}

static void read_outputs(Reading *reading) {
    const Entry *entry = reading->entry;
    ContentRecipe *recipe = reading->recipe;
    read_single(reading, "output", "outputQuantity", &recipe->outputs);
    read_single(reading, "cooked", NULL, &recipe->outputs);
    read_single(reading, "runeItemId", NULL, &recipe->outputs);
    entry_peek(entry, "runeType"); // the item says as much
    read_stacks(reading, "outputs", "amount", &recipe->outputs);
    read_single(reading, "burnt", NULL, &recipe->failure);
    read_stacks(reading, "failure", "amount", &recipe->failure);

    const char *builds = entry_has(entry, "builds") ? entry_id(entry, "builds")
                         : reading->draft.output    ? NULL
                                                    : reading->custom.builds;
    if (builds) {
        recipe->builds = resolve(reading, entry, "builds", CONTENT_STATIONS, builds);
        if (!reading->draft.output) {
            reading->draft.output = loader_keep(reading->loader, builds);
        }
    }
    if (recipe->builds != CONTENT_NONE &&
        reading->loader->content->stations.items[recipe->builds].burn_ticks_max == 0) {
        entry_error(entry, "builds", "\"%s\" needs burnTicks, or the world would fill up", builds);
    }
    if (!reading->draft.output) {
        entry_error(entry, "output", "is missing");
    }

    Entry value;
    const char *field = entry_has(entry, "multiRuneLevels") ? "multiRuneLevels" : "bonusLevels";
    for (EntryList levels = entry_list(entry, field); entry_next(&levels, &value);) {
        uint32_t level;
        if (entry_level(&value, NULL, &level) &&
            loader_has_room(&value, recipe->bonus_count, CONTENT_BONUS_LEVELS_MAX, "levels")) {
            recipe->bonus_levels[recipe->bonus_count++] = level;
        }
    }
}

static void add_station(Reading *reading, const Entry *entry, const char *field, const char *id,
                        uint32_t sure_level) {
    ContentRecipe *recipe = reading->recipe;
    if (id && strcmp(id, "none") == 0) {
        return;
    }
    uint32_t station = resolve(reading, entry, field, CONTENT_STATIONS, id);
    uint32_t at = 0;
    while (at < recipe->station_count && recipe->stations[at].station != station) {
        at++;
    }
    if (station != CONTENT_NONE && loader_has_room(entry, at, RECIPE_LIST_MAX, "stations")) {
        recipe->stations[at] = (ContentWorkplace){station, sure_level};
        recipe->station_count = MAX_OF(recipe->station_count, at + 1);
    }
}

// `sureLevel` is one level, or a level for each station, which then names the stations too.
static void read_stations(Reading *reading) {
    const Entry *entry = reading->entry;
    ContentRecipe *recipe = reading->recipe;
    const char *sure = entry_has(entry, "stopBurnLevel") ? "stopBurnLevel" : "sureLevel";
    bool is_by_station = cJSON_IsObject(entry_peek(entry, sure));
    if (!is_by_station) {
        entry_level(entry, sure, &recipe->sure_level);
    }
    // A chance that rises has to start somewhere below 1.
    recipe->success_rate = entry_has(entry, sure) ? 0.5 : 1;
    entry_real(entry, "successRate", 0, 1, &recipe->success_rate);

    Entry value;
    const char *usual = reading->custom.station;
    if (cJSON_IsArray(entry_peek(entry, "station"))) {
        for (EntryList ids = entry_list(entry, "station"); entry_next(&ids, &value);) {
            add_station(reading, &value, NULL, entry_id(&value, NULL), recipe->sure_level);
        }
    } else if (entry_has(entry, "station")) {
        add_station(reading, entry, "station", entry_id(entry, "station"), recipe->sure_level);
    } else if (usual && !is_by_station &&
               recipes_find_station(reading->loader, usual) != CONTENT_NONE) {
        add_station(reading, entry, "station", usual, recipe->sure_level);
    }
    if (is_by_station) {
        for (EntryList levels = entry_members(entry, sure); entry_next(&levels, &value);) {
            uint32_t level = 0;
            entry_level(&value, NULL, &level);
            add_station(reading, &value, NULL, value.json->string, level);
        }
    }
}

// It comes last, so that a recipe which is left out adds no skill to the world.
static void read_skill(Reading *reading) {
    const Entry *entry = reading->entry;
    ContentRecipe *recipe = reading->recipe;
    entry_level(entry, entry_has(entry, "levelRequired") ? "levelRequired" : "level",
                &recipe->level);
    double xp = 0;
    entry_real(entry, entry_has(entry, "xpPerEssence") ? "xpPerEssence" : "xp", 0,
               XP_TENTHS_MAX / 10.0, &xp);
    recipe->xp_tenths = (uint32_t)lround(xp * 10);
    const char *named = entry_text(entry, "skill", ID_LENGTH_MAX);
    bool uses_level = recipe->level > 1 || recipe->bonus_count > 0 ||
                      entry_has(entry, "sureLevel") || entry_has(entry, "stopBurnLevel");
    if (reading->draft.is_left_out || !(*named || uses_level || recipe->xp_tenths > 0)) {
        return;
    }
    const char *usual = reading->custom.skill ? reading->custom.skill : reading->draft.prefix;
    Loader *loader = reading->loader;
    if (!*named && !reading->custom.skill && loader->skills_are_listed &&
        content_find(loader->content, CONTENT_SKILLS, usual) == CONTENT_NONE) {
        entry_note_ignored(entry, "recipes with no \"skill\", as the file is not named after one");
        reading->draft.is_left_out = true;
        return;
    }
    recipe->skill = *named || loader->skills_are_listed
                        ? loader_skill(loader, entry, "skill", *named ? named : usual)
                        : loader_declare_skill(loader, entry, "skill", usual);
    reading->draft.is_left_out = recipe->skill == CONTENT_NONE;
}

void recipes_read(Loader *loader, Entry *entry) {
    static const char *const NAMING[] = {"id", "cooked", "log", "runeItemId", "builds", "output"};
    size_t naming = 0;
    while (naming + 1 < COUNT_OF(NAMING) && !entry_has(entry, NAMING[naming])) {
        naming++;
    }
    entry_name_by(entry, NAMING[naming]);

    const char *file = strchr(entry->file->path, '/') + 1;
    char prefix[PATH_LENGTH_MAX + 1];
    text_format(prefix, sizeof prefix, "%.*s", (int)(strrchr(file, '.') - file), file);
    Reading reading = {loader, entry, .recipe = &reading.draft.recipe,
                       .draft = {.file = entry->file->path, .prefix = loader_keep(loader, prefix)}};
    for (size_t i = 0; i < COUNT_OF(CUSTOMS); i++) {
        reading.custom = text_equal_nocase(prefix, CUSTOMS[i].file) ? CUSTOMS[i] : reading.custom;
    }
    ContentRecipe *recipe = reading.recipe;
    *recipe =
        (ContentRecipe){.skill = CONTENT_NONE, .level = 1, .ticks = 1, .builds = CONTENT_NONE};
    recipe->id = loader_text(loader, entry, "id", ID_LENGTH_MAX);
    recipe->name = loader_name(loader, entry, "");
    recipe->category = loader_text(loader, entry, "category", ID_LENGTH_MAX);
    entry_whole(entry, "ticks", 1, CONTENT_TICKS_MAX, &recipe->ticks);
    read_inputs(&reading);
    read_outputs(&reading);
    read_stations(&reading);
    read_skill(&reading);
    if (reading.draft.output &&
        loader_has_room(entry, loader->recipes.count, CONTENT_RECIPES_MAX, "recipes")) {
        ARRAY_PUSH(&loader->recipes, reading.draft);
    }
}

// --- Ids. ---

typedef struct {
    char text[PATH_LENGTH_MAX + 2 * (ID_LENGTH_MAX + 1) + 1];
} RecipeId;

static RecipeId id_of(const RecipeDraft *draft, bool with_input) {
    RecipeId id;
    with_input = with_input && draft->input && !*draft->recipe.id;
    text_format(id.text, sizeof id.text, "%s/%s%s%s", draft->prefix,
                *draft->recipe.id ? draft->recipe.id : draft->output, with_input ? "/" : "",
                with_input ? draft->input : "");
    return id;
}

static void add_recipe(Loader *loader, const RecipeDraft *draft, const char *id) {
    Content *content = loader->content;
    ReportPlace place = {draft->file, draft->output, "id"};
    if (strlen(id) > ID_LENGTH_MAX || !text_is_plain(id)) {
        report_add(
            loader->report, REPORT_ERROR, place,
            "\"%s\" is not plain text of at most %d bytes; give the recipe a shorter \"id\", "
            "or rename its file",
            id, ID_LENGTH_MAX);
    } else if (content_find(content, CONTENT_RECIPES, id) != CONTENT_NONE) {
        report_add(loader->report, REPORT_ERROR, place,
                   "two recipes would be called \"%s\"; give one an \"id\" of its own", id);
    } else {
        ContentRecipe recipe = draft->recipe;
        recipe.id = loader_keep(loader, id);
        if (!*recipe.name) {
            recipe.name = recipe.outputs.count > 0
                              ? content->items.items[recipe.outputs.at[0].item].name
                              : content->stations.items[recipe.builds].name;
        }
        content_append(content, CONTENT_RECIPES, &recipe);
    }
}

// Those that are left out count too, so that adding a missing item renames nothing.
void recipes_settle(Loader *loader) {
    Map sharers = {0};
    for (size_t i = 0; i < loader->recipes.count; i++) {
        RecipeId id = id_of(&loader->recipes.items[i], false);
        size_t count = 0;
        map_get_text(&sharers, id.text, &count);
        map_put_text(&sharers, id.text, count + 1);
    }
    for (size_t i = 0; i < loader->recipes.count; i++) {
        const RecipeDraft *draft = &loader->recipes.items[i];
        size_t count = 0;
        map_get_text(&sharers, id_of(draft, false).text, &count);
        if (!draft->is_left_out) {
            add_recipe(loader, draft, id_of(draft, count > 1).text);
        }
    }
    map_free(&sharers);
}
