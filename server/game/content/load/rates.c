// rates.json: the values of the rules, and those that manifests leave out. A later file changes
// only the fields that it has.
#include "server/game/content/load/readers.h"

#include <assert.h>
#include <math.h>
#include <string.h>

extern const FileSet embedded_rates;

enum {
    TICK_MS_MAX = 60000
};

bool rates_read_pair(const Entry *entry, const char *low, const char *high, ContentRate *rate) {
    entry_whole(entry, low, 0, CONTENT_RATE_MAX, &rate->low);
    entry_whole(entry, high, 0, CONTENT_RATE_MAX, &rate->high);
    if (!entry_has(entry, low) && !entry_has(entry, high)) {
        return false;
    }
    entry_require(entry, low);
    entry_require(entry, high);
    return true;
}

void rates_read_power(const Entry *entry, uint32_t *power_percent) {
    double power;
    if (entry_real(entry, "power", 0.01, CONTENT_POWER_MAX, &power)) {
        *power_percent = (uint32_t)lround(power * 100);
    }
}

void rates_read_shape(const Entry *entry, ContentShape *shape) {
    Entry given;
    if (entry_object(entry, "swingShape", &given)) {
        entry_float(&given, "radius", 0, CONTENT_LENGTH_MAX_M, &shape->radius_m);
        entry_float(&given, "height", 0, CONTENT_LENGTH_MAX_M, &shape->height_m);
    }
}

static bool is_own(const Loader *loader, const Entry *entry) {
    return loader->own_rates && entry->file->path == loader->own_rates->path;
}

static void read_tier(Loader *loader, const Entry *entry, SkillRules *rules) {
    const char *id = entry->json->string;
    uint32_t index = 0;
    while (index < rules->tier_count && strcmp(rules->tiers[index].id, id) != 0) {
        index++;
    }
    if (!loader_has_room(entry, index, CONTENT_TIERS_MAX, "tiers")) {
        return;
    }
    ToolTier *tier = &rules->tiers[index];
    if (index == rules->tier_count) {
        for (uint32_t i = 0; i < index && is_own(loader, entry); i++) {
            if (entry_is_typo(id, rules->tiers[i].id)) {
                entry_warn(entry, NULL, "becomes a new tier; did you mean \"%s\"?",
                           rules->tiers[i].id);
            }
        }
        *tier = (ToolTier){.id = loader_keep(loader, id), .level = 1, .power_percent = 100};
        rules->tier_count++;
    }
    entry_level(entry, "level", &tier->level);
    entry_whole(entry, "rollTicks", 1, CONTENT_TICKS_MAX, &tier->roll_ticks);
    rates_read_power(entry, &tier->power_percent);
}

static void read_rules(Loader *loader, const Entry *entry, SkillRules *rules) {
    entry_flag(entry, "exactTools", &rules->exact_tools);
    entry_flag(entry, "toolSetsCadence", &rules->tool_sets_cadence);
    entry_flag(entry, "triedInTurn", &rules->tried_in_turn);
    entry_flag(entry, "resourcesMove", &rules->resources_move);
    entry_whole(entry, "baseCycleTicks", 1, CONTENT_TICKS_MAX, &rules->cycle_ticks);
    entry_whole(entry, "respawnTicks", 0, CONTENT_TICKS_MAX, &rules->respawn_ticks);
    entry_real(entry, "depleteChance", 0, 1, &rules->deplete_chance);
    entry_float(entry, "toolLength", 0, CONTENT_LENGTH_MAX_M, &rules->tool_length_m);
    rates_read_pair(entry, "low", "high", &rules->easiest);
    rates_read_shape(entry, &rules->shape);
    Entry tier;
    for (EntryList tiers = entry_members(entry, "tiers"); entry_next_object(&tiers, &tier);) {
        read_tier(loader, &tier, rules);
    }
}

// Maps each word of a list to the skill, and returns the first.
static const char *read_words(Loader *loader, const Entry *entry, const char *field, uint32_t skill,
                              Map *map) {
    const char *first = NULL;
    Entry value;
    for (EntryList words = entry_list(entry, field); entry_next(&words, &value);) {
        const char *word = entry_id(&value, NULL);
        if (word) {
            word = loader_keep_lowered(loader, word);
            map_put_text(map, word, skill);
            first = first ? first : word;
        }
    }
    return first;
}

static uint32_t find_skill(Loader *loader, const Entry *entry, const char *field,
                           const char *name) {
    return is_own(loader, entry) ? loader_skill(loader, entry, field, name)
                                 : loader_declare_skill(loader, entry, field, name);
}

static void read_skill(Loader *loader, const Entry *entry) {
    Content *content = loader->content;
    const char *name = entry->json->string;
    uint32_t skill = find_skill(loader, entry, NULL, name);
    if (skill == CONTENT_NONE) {
        entry_abandon(entry);
        return;
    }
    SkillRules *rules = &loader->skill_rules[skill];
    uint32_t *start_level = &content->skills.items[skill].start_level;
    entry_level(entry, "startLevel", start_level);
    *start_level = MIN_OF(*start_level, content->levels.count);
    read_rules(loader, entry, rules);
    read_words(loader, entry, "spellings", skill, &content->indices[CONTENT_SKILLS]);
    read_words(loader, entry, "types", skill, &loader->skills_by_type);
    const char *category = read_words(loader, entry, "tools", skill, &loader->skills_by_tool);
    if (category) {
        rules->tool_category = category;
    }
}

static void read_yield(Loader *loader, const Entry *entry) {
    const char *item_id = entry->json->string;
    size_t index;
    if (!map_get_text(&loader->yield_rules_by_item, item_id, &index)) {
        if (!entry_has(entry, "high")) {
            entry_require(entry, "low");
        }
        const char *own_item = is_own(loader, entry) ? loader_keep(loader, item_id) : NULL;
        index = loader->yield_rules.count;
        ARRAY_PUSH(&loader->yield_rules, (YieldRules){own_item, .skill = CONTENT_NONE});
        map_put_text(&loader->yield_rules_by_item, item_id, index);
    }
    YieldRules *rules = &loader->yield_rules.items[index];
    const char *skill = entry_text(entry, "skill", ID_LENGTH_MAX);
    if (*skill) {
        rules->skill = find_skill(loader, entry, "skill", skill);
    }
    rates_read_pair(entry, "low", "high", &rules->rate);
    entry_whole(entry, "depleteTicks", 0, CONTENT_TICKS_MAX, &rules->deplete_ticks);
}

static void read_general(Loader *loader, const Entry *file) {
    Content *content = loader->content;
    entry_real(file, "tickMs", 1, TICK_MS_MAX, &loader->tick_ms);
    entry_real(file, "reach", 0, CONTENT_LENGTH_MAX_M, &content->reach_m);
    const char *currency = loader_text(loader, file, "currency", ID_LENGTH_MAX);
    loader->currency = *currency ? currency : loader->currency;
    Entry part;
    if (entry_object(file, "spotMoveTicks", &part)) {
        entry_whole(&part, "min", 1, CONTENT_TICKS_MAX, &content->spot_move_ticks_min);
        entry_whole(&part, "max", 1, CONTENT_TICKS_MAX, &content->spot_move_ticks_max);
        if (content->spot_move_ticks_max < content->spot_move_ticks_min) {
            entry_error(&part, "max", "must not be below min");
        }
    }
    if (entry_object(file, "defaults", &part)) {
        read_rules(loader, &part, &loader->defaults);
    }
}

static void find_easiest(Loader *loader) {
    bool listed[CONTENT_SKILLS_MAX] = {false};
    for (size_t i = 0; i < loader->yield_rules.count; i++) {
        const YieldRules *rules = &loader->yield_rules.items[i];
        if (rules->skill == CONTENT_NONE) {
            continue;
        }
        ContentRate *easiest = &loader->skill_rules[rules->skill].easiest;
        if (!listed[rules->skill] ||
            rules->rate.low + rules->rate.high > easiest->low + easiest->high) {
            *easiest = rules->rate;
        }
        listed[rules->skill] = true;
    }
}

void rates_take_own(Loader *loader, const FileImage *file) {
    loader->own_rates = file;
}

void rates_read(Loader *loader) {
    FileImage built_in = embedded_rates.files[0];
    built_in.path = "built-in rates.json";
    Entry files[2] = {loader_open(loader, &built_in)};
    assert(files[0].file);
    files[0].file->level_max = LEVELS_MAX; // it knows nothing of this game's
    if (loader->own_rates) {
        files[1] = loader_open(loader, loader->own_rates);
    }
    size_t file_count = files[1].json ? 2 : 1;

    // Every skill starts from the defaults, so those of all files come first.
    loader->defaults.tool_category = "";
    for (size_t i = 0; i < file_count; i++) {
        Entry file;
        if (entry_object(&files[i], NULL, &file)) {
            read_general(loader, &file);
        }
    }
    for (size_t listed = 0; listed < loader->content->skills.count; listed++) {
        loader->skill_rules[listed] = loader->defaults;
    }
    for (size_t i = 0; i < file_count; i++) {
        Entry entry;
        for (EntryList all = entry_members(&files[i], "skills"); entry_next_object(&all, &entry);) {
            read_skill(loader, &entry);
        }
        for (EntryList all = entry_members(&files[i], "yields"); entry_next_object(&all, &entry);) {
            read_yield(loader, &entry);
        }
        loader_close(&files[i]);
    }
    find_easiest(loader);
}

void rates_check_yields(Loader *loader) {
    for (size_t i = 0; i < loader->yield_rules.count; i++) {
        const char *id = loader->yield_rules.items[i].own_item;
        if (id) {
            Entry root = {.file = &(EntryFile){loader->own_rates->path, .report = loader->report}};
            loader_resolve(loader, &root, "yields", CONTENT_ITEMS, id, "its rate");
        }
    }
}

const YieldRules *rates_of_yield(const Loader *loader, const char *item_id) {
    size_t index;
    bool listed = map_get_text(&loader->yield_rules_by_item, item_id, &index);
    return listed ? &loader->yield_rules.items[index] : NULL;
}
