// The entries of gathering/ and resources.json: the kinds of resource.
#include "server/game/content/load/readers.h"

#include <math.h>

// --- `harvestYield`. Manifests use one list for three things: fish that are tried in turn, a table
// to draw from, and a main yield with rare ones beside it. ---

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
        uint32_t most = stack_max > 1 ? stack_max : loader->content->bag_size;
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
    uint32_t lowest = kind->level_max;
    for (uint32_t i = 0; i < kind->main_count; i++) {
        lowest = MIN_OF(lowest, kind->yields[i].level);
    }
    if (lowest > kind->level) {
        entry_warn(entry, "levelRequired", "is raised to %u, the level of its easiest yield",
                   lowest);
        kind->level = lowest;
    }
}

static bool read_yields(Loader *loader, const Entry *entry, ContentKind *kind) {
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

// --- The rest of a kind. ---

static void read_looks(Loader *loader, const Entry *entry, ContentKind *kind) {
    kind->name = loader_name(loader, entry, kind->id);
    kind->type = loader_text(loader, entry, "type", WORD_LENGTH_MAX);
    kind->model = loader_text(loader, entry, "modelPath", PATH_LENGTH_MAX);
    EntryList variants = entry_list(entry, "modelVariants");
    Entry first;
    if (!*kind->model && entry_next(&variants, &first)) {
        kind->model = loader_text(loader, &first, NULL, PATH_LENGTH_MAX);
    }
    kind->depleted_model = loader_text(loader, entry, "depletedModelPath", PATH_LENGTH_MAX);
    kind->scale = 1;
    kind->depleted_scale = 1;
    entry_float(entry, "scale", 0, CONTENT_SCALE_MAX, &kind->scale);
    entry_float(entry, "depletedModelScale", 0, CONTENT_SCALE_MAX, &kind->depleted_scale);
    entry_float(entry, "depletedScale", 0, CONTENT_SCALE_MAX, &kind->depleted_scale);
}

static uint32_t read_skill(Loader *loader, const Entry *entry, const char *type) {
    const char *name = entry_text(entry, "harvestSkill", ID_LENGTH_MAX);
    if (*name) {
        return loader_skill(loader, entry, "harvestSkill", name);
    }
    size_t skill;
    if (map_get_text(&loader->skills_by_type, type, &skill)) {
        return (uint32_t)skill;
    }
    entry_warn(entry, "harvestSkill", "names no skill, so this kind is left out");
    return CONTENT_NONE;
}

static void read_timing(const Loader *loader, const Entry *entry, ContentKind *kind) {
    const SkillRules *rules = &loader->skill_rules[kind->skill];
    kind->cycle_ticks = rules->cycle_ticks;
    kind->tool_sets_cadence = rules->tool_sets_cadence;
    kind->deplete_chance = rules->deplete_chance;
    kind->respawn_ticks = rules->respawn_ticks;
    entry_whole(entry, "baseCycleTicks", 1, CONTENT_TICKS_MAX, &kind->cycle_ticks);
    entry_real(entry, "depleteChance", 0, 1, &kind->deplete_chance);
    double respawn_ms;
    if (entry_real(entry, "respawnTime", 0, CONTENT_TICKS_MAX * loader->tick_ms, &respawn_ms)) {
        kind->respawn_ticks = (uint32_t)ceil(respawn_ms / loader->tick_ms);
    }
    entry_whole(entry, "respawnTicks", 0, CONTENT_TICKS_MAX, &kind->respawn_ticks);
    kind->respawn_ticks = MAX_OF(kind->respawn_ticks, 1);
}

static void read_timer(const Loader *loader, const Entry *entry, ContentKind *kind) {
    if (kind->yield_count > 0) {
        const char *first = loader->content->items.items[kind->yields[0].item].id;
        const YieldRules *rules = rates_of_yield(loader, first);
        kind->deplete_ticks = rules ? rules->deplete_ticks : 0;
    }
    entry_whole(entry, "depleteTicks", 0, CONTENT_TICKS_MAX, &kind->deplete_ticks);
    if (kind->deplete_ticks > 0) {
        kind->deplete_chance = 0;
    }
}

// Returns false if the bait is no item.
static bool read_bait(Loader *loader, const Entry *entry, ContentKind *kind) {
    const char *bait = entry_text(entry, "secondaryRequired", ID_LENGTH_MAX);
    kind->bait =
        *bait ? loader_resolve(loader, entry, "secondaryRequired", CONTENT_ITEMS, bait, "this kind")
              : CONTENT_NONE;
    return !*bait || kind->bait != CONTENT_NONE;
}

static void add(Loader *loader, const ContentKind *kind) {
    Content *content = loader->content;
    const char *first = content->items.items[kind->yields[0].item].id;
    if (!map_get_text(&loader->kinds_by_yield, first, NULL)) {
        map_put_text(&loader->kinds_by_yield, first, content->kinds.count);
    }
    for (uint32_t i = 0; i < kind->yield_count; i++) {
        content->items.items[kind->yields[i].item].gathered = true;
    }
    content_append(content, CONTENT_KINDS, kind);
}

void kinds_read(Loader *loader, Entry *entry) {
    ContentKind kind = {.id = loader_claim_id(loader, entry), .level = 1};
    if (!kind.id) {
        return;
    }
    read_looks(loader, entry, &kind);
    kind.level_max = loader->content->levels.count;
    entry_level(entry, "requiredLevel", &kind.level);
    entry_level(entry, "levelRequired", &kind.level);
    entry_flag(entry, "acceptsSwings", &kind.accepts_swings);
    kind.skill = read_skill(loader, entry, kind.type);
    if (kind.skill == CONTENT_NONE) {
        entry_abandon(entry);
        return;
    }
    kind.shape = loader->skill_rules[kind.skill].shape;
    rates_read_shape(entry, &kind.shape);
    read_timing(loader, entry, &kind);
    // All are read, so that every problem shows at once.
    bool has_tool = tools_read_required(loader, entry, &kind);
    bool has_bait = read_bait(loader, entry, &kind);
    bool has_yields = read_yields(loader, entry, &kind);
    read_timer(loader, entry, &kind);
    kind.fields = loader_own_fields(loader, entry);
    if (has_tool && has_bait && has_yields) {
        add(loader, &kind);
    } else if (loader->damaged[CONTENT_ITEMS]) {
        loader->damaged[CONTENT_KINDS] = true;
    }
}
