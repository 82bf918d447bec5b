// Which items are tools, of what category and skill, which a kind asks for, and which is the best.
#include "base/did_you_mean.h"
#include "base/text.h"
#include "server/game/content/load/readers.h"
#include "server/game/content/odds.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

// Fills in only what the tool still lacks, so an item's own word outweighs tools.json.
static void read_data(Loader *loader, const Entry *entry, uint32_t index, double priority_sign) {
    ContentTool *tool = &loader->content->items.items[index].tool;
    ItemNotes *notes = &loader->item_notes.items[index];
    ContentTool given = {0};
    double priority = 0;
    const char *skill = entry_text(entry, "skill", ID_LENGTH_MAX);
    given.category = loader_text(loader, entry, "category", WORD_LENGTH_MAX);
    entry_level(entry, "levelRequired", &given.level);
    entry_whole(entry, "rollTicks", 1, CONTENT_TICKS_MAX, &given.roll_ticks);
    entry_whole(entry, "bonusRollTicks", 1, CONTENT_TICKS_MAX, &given.bonus_roll_ticks);
    entry_real(entry, "bonusTickChance", 0, 1, &given.bonus_chance);
    entry_float(entry, "length", 0, CONTENT_LENGTH_MAX_M, &given.length_m);
    entry_real(entry, "priority", -FLT_MAX, FLT_MAX, &priority);
    rates_read_power(entry, &given.power_percent);

    if (*skill && tool->skill == CONTENT_NONE) {
        tool->skill = loader_skill(loader, entry, "skill", skill);
    }
    if (given.bonus_chance > 0 && given.bonus_roll_ticks == 0) {
        entry_warn(entry, "bonusTickChance", "is ignored without bonusRollTicks");
    } else if (tool->bonus_roll_ticks == 0) {
        tool->bonus_roll_ticks = given.bonus_roll_ticks;
        tool->bonus_chance = given.bonus_chance;
    }
    tool->category = *tool->category ? tool->category : given.category;
    tool->level = tool->level ? tool->level : given.level;
    tool->roll_ticks = tool->roll_ticks ? tool->roll_ticks : given.roll_ticks;
    tool->power_percent = tool->power_percent ? tool->power_percent : given.power_percent;
    tool->length_m = tool->length_m > 0 ? tool->length_m : given.length_m;
    notes->priority = notes->priority != 0 ? notes->priority : priority * priority_sign;
    notes->has_tool_data = true;
}

void tools_read_inline(Loader *loader, const Entry *item, uint32_t index) {
    Entry tool;
    if (entry_object(item, "tool", &tool)) {
        read_data(loader, &tool, index, +1);
    }
}

void tools_read_listed(Loader *loader, Entry *entry) {
    const char *field = entry_has(entry, "id") && !entry_has(entry, "itemId") ? "id" : "itemId";
    entry_name_by(entry, field);
    const char *id = entry_id(entry, field);
    uint32_t index =
        id ? loader_resolve(loader, entry, field, CONTENT_ITEMS, id, "this tool") : CONTENT_NONE;
    if (index == CONTENT_NONE) {
        entry_abandon(entry);
        return;
    }
    ItemNotes *notes = &loader->item_notes.items[index];
    const char *tier = loader_text(loader, entry, "tier", ID_LENGTH_MAX);
    notes->tier = *notes->tier ? notes->tier : tier;
    read_data(loader, entry, index, -1);
}

static const char *last_word(const char *id) {
    const char *word = id;
    for (const char *at = id; *at; at++) {
        if (strchr("_- ", *at) && at[1]) {
            word = at + 1;
        }
    }
    return word;
}

// The skill whose tools all go by this word, such as "axe"; or CONTENT_NONE.
static uint32_t skill_of_word(const Loader *loader, const char *word) {
    size_t skill;
    return map_get_text(&loader->skills_by_tool, word, &skill) ? (uint32_t)skill : CONTENT_NONE;
}

static const char *category_of(const Loader *loader, uint32_t skill) {
    return skill == CONTENT_NONE ? "" : loader->skill_rules[skill].tool_category;
}

static void classify(Loader *loader, ContentItem *item, const ItemNotes *notes) {
    ContentTool *tool = &item->tool;
    const char *word = *tool->category ? tool->category : last_word(item->id);
    uint32_t word_skill = skill_of_word(loader, word);
    // A "steel_pickaxe" is a tool whatever its type, but a "battle_axe" has to say so.
    if (!notes->has_tool_data && !text_equal_nocase(item->type, "tool") &&
        strcmp(word, category_of(loader, word_skill)) != 0) {
        return;
    }
    if (tool->skill == CONTENT_NONE) {
        tool->skill = word_skill;
    }
    bool has_own_category = *tool->category && word_skill == CONTENT_NONE;
    if (*category_of(loader, tool->skill) && !has_own_category) {
        word = category_of(loader, tool->skill);
    }
    char category[WORD_LENGTH_MAX + 1];
    text_copy(category, sizeof category, word);
    tool->category = loader_keep(loader, category);
    map_put_text(&loader->categories, category, CONTENT_NONE);
}

void tools_classify(Loader *loader) {
    for (size_t i = 0; i < loader->content->items.count; i++) {
        classify(loader, &loader->content->items.items[i], &loader->item_notes.items[i]);
    }
}

static void warn_of_unknown(Loader *loader, const Entry *entry, const char *required) {
    const Content *content = loader->content;
    DidYouMean typo = {.typed = required};
    size_t count = loader_may_compare(loader, 2 * content->items.count) ? content->items.count : 0;
    for (size_t i = 0; i < count; i++) {
        did_you_mean_offer(&typo, content->items.items[i].id);
        if (*content->items.items[i].tool.category) {
            did_you_mean_offer(&typo, content->items.items[i].tool.category);
        }
    }
    entry_warn(entry, "toolRequired",
               "there is no item or category of tool \"%s\", so this kind is left out%s", required,
               loader_guess(required, typo.best).text);
}

// "hatchet", where `required` is "hatchet", "axe" or any hatchet's id; otherwise empty.
static const char *shared_category(const Loader *loader, const char *required, uint32_t item) {
    const char *word = item == CONTENT_NONE ? last_word(required)
                                            : loader->content->items.items[item].tool.category;
    return category_of(loader, skill_of_word(loader, word));
}

bool tools_read_required(Loader *loader, const Entry *entry, ContentKind *kind) {
    const char *required = entry_text(entry, "toolRequired", ID_LENGTH_MAX);
    kind->tool = "";
    kind->tool_item = CONTENT_NONE;
    if (!*required || text_equal_nocase(required, "none")) {
        return true;
    }
    uint32_t item = content_find(loader->content, CONTENT_ITEMS, required);
    bool exact = item != CONTENT_NONE && loader->skill_rules[kind->skill].exact_tools;
    const char *shared = exact ? "" : shared_category(loader, required, item);
    kind->tool = *shared ? shared : loader_keep(loader, required);
    if (!exact && map_get_text(&loader->categories, kind->tool, NULL)) {
        return true;
    }
    if (item != CONTENT_NONE) {
        kind->tool = loader->content->items.items[item].id;
        kind->tool_item = item;
        return true;
    }
    if (loader->damaged[CONTENT_ITEMS]) {
        return true;
    }
    if (*shared) {
        entry_warn(entry, "toolRequired", "no item is a %s, so nobody can gather this", shared);
        return true;
    }
    warn_of_unknown(loader, entry, required);
    return false;
}

void tools_learn_skills(Loader *loader) {
    Content *content = loader->content;
    for (size_t i = 0; i < content->kinds.count; i++) {
        const ContentKind *kind = &content->kinds.items[i];
        if (kind->tool_item == CONTENT_NONE && *kind->tool) {
            map_put_text(&loader->categories, kind->tool, kind->skill);
        } else if (*kind->tool &&
                   content->items.items[kind->tool_item].tool.skill == CONTENT_NONE) {
            content->items.items[kind->tool_item].tool.skill = kind->skill;
        }
    }
    for (size_t i = 0; i < content->items.count; i++) {
        ContentTool *tool = &content->items.items[i].tool;
        size_t skill;
        if (tool->skill == CONTENT_NONE &&
            map_get_text(&loader->categories, tool->category, &skill)) {
            tool->skill = (uint32_t)skill;
        }
    }
}

// --- Ranking. A tool's `priority` runs either way in manifests, so it only breaks ties. ---

typedef struct {
    double merits[4]; // the weightiest first
    uint32_t item;
} Candidate;

// The oldest manifests name no tiers, but their ids start with one.
static bool is_of_tier(const ContentItem *item, const ItemNotes *notes, const char *tier) {
    size_t length = strlen(tier);
    return *notes->tier ? strcmp(notes->tier, tier) == 0
                        : strncmp(item->id, tier, length) == 0 && item->id[length] == '_';
}

// The tool's own tier, or else the first of those that come nearest below its level.
static const ToolTier *find_tier(const SkillRules *rules, const ContentItem *item,
                                 const ItemNotes *notes) {
    const ToolTier *nearest = NULL;
    for (const ToolTier *tier = rules->tiers; tier < rules->tiers + rules->tier_count; tier++) {
        if (is_of_tier(item, notes, tier->id)) {
            return tier;
        }
        if (tier->level <= item->tool.level && (!nearest || tier->level > nearest->level)) {
            nearest = tier;
        }
    }
    return nearest;
}

static Candidate settle(const Loader *loader, uint32_t index) {
    ContentItem *item = &loader->content->items.items[index];
    const ItemNotes *notes = &loader->item_notes.items[index];
    ContentTool *tool = &item->tool;
    const SkillRules *rules =
        tool->skill == CONTENT_NONE ? &loader->defaults : &loader->skill_rules[tool->skill];
    const ToolTier *tier = find_tier(rules, item, notes);
    if (tool->power_percent == 0) {
        tool->power_percent = tier ? tier->power_percent : 100;
    }
    if (tool->roll_ticks == 0 && tier) {
        tool->roll_ticks = tier->roll_ticks;
    }
    if (tool->length_m == 0) {
        tool->length_m = rules->tool_length_m;
    }
    ContentKind usual = {.cycle_ticks = rules->cycle_ticks,
                         .tool_sets_cadence = rules->tool_sets_cadence};
    double speed = tool->power_percent / odds_mean_roll_ticks(&usual, tool);
    double tier_order = tier ? (double)(tier - rules->tiers) : -1;
    return (Candidate){{speed, tool->level, tier_order, notes->priority}, index};
}

static int compare_worse_first(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    for (size_t i = 0; i < COUNT_OF(a->merits); i++) {
        if (a->merits[i] != b->merits[i]) {
            return a->merits[i] < b->merits[i] ? -1 : 1;
        }
    }
    return (a->item > b->item) - (a->item < b->item);
}

void tools_rank(Loader *loader) {
    size_t count = loader->content->items.count;
    Candidate *candidates = memory_alloc(count, sizeof *candidates);
    for (uint32_t i = 0; i < count; i++) {
        candidates[i] = settle(loader, i);
    }
    qsort(candidates, count, sizeof *candidates, compare_worse_first);
    for (uint32_t i = 0; i < count; i++) {
        loader->content->items.items[candidates[i].item].tool.rank = i + 1;
    }
    free(candidates);
}
