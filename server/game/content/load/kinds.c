// The entries of gathering/ and resources.json: the kinds of resource.
#include "server/game/content/load/readers.h"

#include <math.h>

void kinds_read_shape(const Entry *entry, ContentShape *shape) {
    Entry given;
    if (entry_object(entry, "swingShape", &given)) {
        entry_float(&given, "radius", 0, CONTENT_LENGTH_MAX_M, &shape->radius_m);
        entry_float(&given, "height", 0, CONTENT_LENGTH_MAX_M, &shape->height_m);
    }
}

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
    ARRAY_PUSH(&content->kinds, *kind);
    loader_index_last(loader, CONTENT_KINDS);
}

void kinds_read(Loader *loader, Entry *entry) {
    ContentKind kind = {.id = loader_claim_id(loader, entry, CONTENT_KINDS), .level = 1};
    if (!kind.id) {
        return;
    }
    read_looks(loader, entry, &kind);
    entry_level(entry, "requiredLevel", &kind.level);
    entry_level(entry, "levelRequired", &kind.level);
    entry_flag(entry, "acceptsSwings", &kind.accepts_swings);
    kind.skill = read_skill(loader, entry, kind.type);
    if (kind.skill == CONTENT_NONE) {
        return;
    }
    kind.shape = loader->skill_rules[kind.skill].shape;
    kinds_read_shape(entry, &kind.shape);
    read_timing(loader, entry, &kind);
    // All are read, so that every problem shows at once.
    bool has_tool = tools_read_required(loader, entry, &kind);
    bool has_bait = read_bait(loader, entry, &kind);
    bool has_yields = yields_read(loader, entry, &kind);
    read_timer(loader, entry, &kind);
    if (has_tool && has_bait && has_yields) {
        add(loader, &kind);
    } else if (loader->damaged[CONTENT_ITEMS]) {
        loader->damaged[CONTENT_KINDS] = true;
    }
}
