// How well each tool works, and which is better than which. A tool's `priority` runs either way in
// manifests, so it only breaks ties.
#include "server/game/content/load/readers.h"
#include "server/game/content/odds.h"

#include <stdlib.h>
#include <string.h>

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

void ranking_settle(Loader *loader) {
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
