// A kind's `harvestYield`. Manifests use one list for three things: fish that are tried in turn,
// a table to draw from, and a main yield with rare ones beside it.
#include "server/game/content/load/readers.h"

#include <math.h>

typedef struct {
    ContentYield yield; // its item is CONTENT_NONE if it is left out
    bool has_rate;
    bool is_main;
} Draft;

typedef struct {
    Draft items[CONTENT_YIELDS_MAX];
    size_t count;
} Drafts;

static Draft read_draft(Loader *loader, const Entry *entry) {
    Draft draft = {.yield = {.item = CONTENT_NONE, .quantity = 1, .level = 1, .chance = 1}};
    ContentYield *yield = &draft.yield;
    const char *id = entry_id(entry, "itemId");
    if (id) {
        yield->item = loader_resolve(loader, entry, "itemId", CONTENT_ITEMS, id, "this yield");
    }
    entry_whole(entry, "quantity", 1, QUANTITY_MAX, &yield->quantity);
    entry_real(entry, "chance", 0, 1, &yield->chance);
    if (yield->chance == 0) {
        entry_warn(entry, "chance", "is 0, so this yield is left out");
        yield->item = CONTENT_NONE;
    }
    entry_level(entry, "requiredLevel", &yield->level);
    entry_level(entry, "levelRequired", &yield->level);
    double xp = 0;
    entry_real(entry, "xpAmount", 0, XP_TENTHS_MAX / 10.0, &xp);
    yield->xp_tenths = (uint32_t)lround(xp * 10);
    draft.has_rate = rates_read_pair(entry, "catchLow", "catchHigh", &yield->rate);

    if (yield->item != CONTENT_NONE) {
        uint32_t stack_max = loader->content->items.items[yield->item].stack_max;
        uint32_t most = stack_max > 1 ? stack_max : BAG_SLOTS;
        if (yield->quantity > most) {
            entry_error(entry, "quantity", "a bag holds no more than %u of \"%s\"", most, id);
        }
    }
    return draft;
}

// Whether the yields with a chance of 1 are alternatives, as against things that come together.
static bool are_alternatives(const Drafts *drafts, const Draft *first) {
    for (const Draft *other = first + 1; other < drafts->items + drafts->count; other++) {
        if (other->yield.chance == 1 &&
            (other->has_rate || other->yield.level != first->yield.level)) {
            return true;
        }
    }
    return false;
}

// Marks the main yields, and returns whether they are tried in turn. Those that are left out count
// too: a gem does not become a rock's main yield because its ore is missing.
static bool choose_main(Drafts *drafts, const SkillRules *rules) {
    const Draft *certain = NULL;
    size_t rated = 0;
    for (const Draft *draft = drafts->items; draft < drafts->items + drafts->count; draft++) {
        certain = !certain && draft->yield.chance == 1 ? draft : certain;
        rated += draft->has_rate;
    }
    bool in_turn = certain ? rules->tried_in_turn || are_alternatives(drafts, certain)
                           : rated > 1 && rated == drafts->count;
    for (Draft *draft = drafts->items; draft < drafts->items + drafts->count; draft++) {
        draft->is_main = !certain || draft == certain || (in_turn && draft->yield.chance == 1);
    }
    return in_turn;
}

// Gives a rate to each main yield that lacks one: its item's, or else the first yield's.
static void supply_rates(const Loader *loader, const Entry *entry, const ContentKind *kind,
                         Drafts *drafts) {
    const Content *content = loader->content;
    const Draft *first = NULL;
    for (Draft *draft = drafts->items; draft < drafts->items + drafts->count; draft++) {
        if (!draft->is_main || draft->yield.item == CONTENT_NONE) {
            continue;
        }
        first = first ? first : draft;
        if (draft->has_rate) {
            continue;
        }
        const char *id = content->items.items[draft->yield.item].id;
        const YieldRules *listed = rates_of_yield(loader, id);
        if (listed || draft != first) {
            draft->yield.rate = listed ? listed->rate : first->yield.rate;
            continue;
        }
        draft->yield.rate = loader->skill_rules[kind->skill].easiest;
        entry_warn(entry, "harvestYield",
                   "\"%s\" has no catchLow and catchHigh, and no rate in rates.json, so it gets "
                   "the easiest rate of %s, %u/%u",
                   id, content->skills.items[kind->skill].id, draft->yield.rate.low,
                   draft->yield.rate.high);
    }
}

static uint32_t append(const Drafts *drafts, bool is_main, ContentYield *yields, uint32_t count) {
    for (const Draft *draft = drafts->items; draft < drafts->items + drafts->count; draft++) {
        if (draft->is_main == is_main && draft->yield.item != CONTENT_NONE) {
            yields[count++] = draft->yield;
        }
    }
    return count;
}

// An insertion sort, because yields of one level keep their order.
static void sort_highest_first(ContentYield *yields, uint32_t count) {
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        ContentYield moved = yields[sorted];
        uint32_t at = sorted;
        for (; at > 0 && yields[at - 1].level < moved.level; at--) {
            yields[at] = yields[at - 1];
        }
        yields[at] = moved;
    }
}

// Nobody should start a session that can give them nothing.
static void raise_level(const Entry *entry, ContentKind *kind) {
    uint32_t lowest = LEVEL_MAX;
    for (uint32_t i = 0; i < kind->main_count; i++) {
        lowest = MIN_OF(lowest, kind->yields[i].level);
    }
    if (lowest > kind->level) {
        entry_warn(entry, "levelRequired", "is raised to %u, the level of its easiest yield",
                   lowest);
        kind->level = lowest;
    }
}

bool yields_read(Loader *loader, const Entry *entry, ContentKind *kind) {
    Drafts drafts = {0};
    Entry yield;
    for (EntryList list = entry_list(entry, "harvestYield");
         entry_next_object(&list, &yield) &&
         loader_has_room(&yield, drafts.count, CONTENT_YIELDS_MAX, "yields");) {
        drafts.items[drafts.count++] = read_draft(loader, &yield);
    }
    kind->tried_in_turn = choose_main(&drafts, &loader->skill_rules[kind->skill]);
    supply_rates(loader, entry, kind, &drafts);

    ContentYield *yields = loader_alloc(loader, drafts.count, sizeof *yields);
    kind->yields = yields;
    kind->main_count = append(&drafts, true, yields, 0);
    kind->yield_count = append(&drafts, false, yields, kind->main_count);
    if (kind->main_count == 0) {
        if (!loader->damaged[CONTENT_ITEMS]) {
            entry_warn(entry, "harvestYield", "has no main yield, so this kind is left out");
        }
        return false;
    }
    if (kind->tried_in_turn) {
        sort_highest_first(yields, kind->main_count);
    }
    raise_level(entry, kind);
    return true;
}
