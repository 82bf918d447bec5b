// The levels that it takes to use and to equip an item: its own, or those of its tier.
#include "base/nearest.h"
#include "base/text.h"
#include "server/game/content/load/readers.h"

#include <string.h>

// The groups of tier-requirements.json are "tools" and the ways to fight. A tier's first entry in
// any of the latter is also filed under this one.
#define ANY_GROUP ""
#define TOOLS_GROUP "tools"

typedef struct {
    char text[2 * (ID_LENGTH_MAX + 1)];
} TierKey;

static TierKey key_of(const char *group, const char *tier) {
    TierKey key;
    text_format(key.text, sizeof key.text, "%s/%s", group, tier);
    return key;
}

static const SkillLevels *find_tier(const Loader *loader, const char *group, const char *tier) {
    size_t index;
    bool found = map_get_text(&loader->tiers_by_name, key_of(group, tier).text, &index);
    return found ? &loader->tiers.items[index].levels : NULL;
}

static void read_level(Loader *loader, const Entry *member, SkillLevels *levels) {
    uint32_t level;
    if (entry_level(member, NULL, &level)) {
        uint32_t skill = loader_skill(loader, member, NULL, member->json->string);
        if (skill != CONTENT_NONE) {
            levels->of[skill] = (uint8_t)MAX_OF(levels->of[skill], level);
        }
    }
}

static void read_tier(Loader *loader, const Entry *entry, const char *group) {
    Tier tier = {.id = loader_keep(loader, entry->json->string)};
    if (!entry_check_id(entry, NULL, tier.id)) {
        return;
    }
    Entry member;
    for (EntryList members = entry_members(entry, NULL); entry_next(&members, &member);) {
        read_level(loader, &member, &tier.levels);
    }
    size_t index = loader->tiers.count;
    ARRAY_PUSH(&loader->tiers, tier);
    map_put_text(&loader->tiers_by_name, key_of(group, tier.id).text, index);
    if (strcmp(group, TOOLS_GROUP) != 0 && !find_tier(loader, ANY_GROUP, tier.id)) {
        map_put_text(&loader->tiers_by_name, key_of(ANY_GROUP, tier.id).text, index);
    }
}

void requirements_read_tiers(Loader *loader, const Entry *file) {
    Entry group;
    for (EntryList groups = entry_members(file, NULL); entry_next(&groups, &group);) {
        if (!cJSON_IsObject(group.json)) {
            continue;
        }
        Entry tier;
        for (EntryList tiers = entry_members(&group, NULL); entry_next_object(&tiers, &tier);) {
            read_tier(loader, &tier, group.json->string);
        }
    }
}

void requirements_read_item(Loader *loader, const Entry *item, ItemNotes *notes) {
    Entry requirements;
    if (!entry_object(item, "requirements", &requirements)) {
        return;
    }
    // The levels are under `skills`, or stand among other fields such as `level`.
    bool nested = entry_has(&requirements, "skills");
    Entry member;
    for (EntryList members = entry_members(&requirements, nested ? "skills" : NULL);
         entry_next(&members, &member);) {
        if (nested ||
            content_find(loader->content, CONTENT_SKILLS, member.json->string) != CONTENT_NONE) {
            read_level(loader, &member, &notes->levels);
            notes->has_own_levels = true;
        }
    }
}

// A tool takes its tier's attack level and its own skill's, where the item gives none.
static void settle_tool(const Loader *loader, ContentTool *tool, ItemNotes *notes) {
    uint32_t attack = content_find(loader->content, CONTENT_SKILLS, "attack");
    uint8_t *levels = notes->levels.of;
    const SkillLevels *tier = find_tier(loader, TOOLS_GROUP, notes->tier);
    tier = tier ? tier : find_tier(loader, ANY_GROUP, notes->tier);
    if (tier && levels[attack] == 0) {
        levels[attack] = tier->of[attack];
    }
    if (tool->level == 0) {
        tool->level = levels[tool->skill] ? levels[tool->skill] : tier ? tier->of[tool->skill] : 0;
    }
    levels[tool->skill] = (uint8_t)MAX_OF(levels[tool->skill], tool->level);
}

// A tier lists the levels of both weapons and armour. Each takes only its own.
static void settle_worn(const Loader *loader, const ContentItem *item, ItemNotes *notes) {
    const char *group = strcmp(item->type, "ammunition") == 0 ? "ranged" : notes->attack_type;
    const SkillLevels *tier = find_tier(loader, group, notes->tier);
    if (!tier && strcmp(group, "melee") == 0) {
        tier = find_tier(loader, ANY_GROUP, notes->tier);
    }
    if (tier && !notes->has_own_levels) {
        const char *spared = item->slot == CONTENT_WEAPON_SLOT ? "defense" : "attack";
        notes->levels = *tier;
        notes->levels.of[content_find(loader->content, CONTENT_SKILLS, spared)] = 0;
    }
}

// Each unknown tier gets one warning, at its first item.
static void check_tier(Loader *loader, const ContentItem *item, const ItemNotes *notes,
                       Map *warned) {
    const char *tier = notes->tier;
    if (!*tier || item->slot == CONTENT_NONE || notes->has_own_levels ||
        find_tier(loader, TOOLS_GROUP, tier) || find_tier(loader, ANY_GROUP, tier) ||
        map_get_text(warned, tier, NULL)) {
        return;
    }
    map_put_text(warned, tier, 0);
    Nearest nearest = {.typed = tier};
    size_t candidates = loader_may_compare(loader, loader->tiers.count) ? loader->tiers.count : 0;
    for (size_t i = 0; i < candidates; i++) {
        nearest_offer(&nearest, loader->tiers.items[i].id);
    }
    report_add(loader->report, REPORT_WARNING, (ReportPlace){notes->file, item->id, "tier"},
               "tier-requirements.json has no tier \"%s\", so it asks no level of any item%s", tier,
               loader_guess(tier, nearest.best).text);
}

static void store(const Loader *loader, ContentItem *item, const ItemNotes *notes) {
    for (uint32_t skill = 0; skill < loader->content->skills.count; skill++) {
        if (notes->levels.of[skill] <= 1) {
            continue;
        }
        if (item->requirement_count == CONTENT_REQUIREMENTS_MAX) {
            report_add(loader->report, REPORT_ERROR,
                       (ReportPlace){notes->file, item->id, "requirements"},
                       "passes the limit of %d skills", CONTENT_REQUIREMENTS_MAX);
            return;
        }
        item->requirements[item->requirement_count++] =
            (ContentRequirement){skill, notes->levels.of[skill]};
    }
}

void requirements_settle(Loader *loader) {
    Map warned = {0};
    for (size_t i = 0; i < loader->content->items.count; i++) {
        ContentItem *item = &loader->content->items.items[i];
        ItemNotes *notes = &loader->item_notes.items[i];
        check_tier(loader, item, notes, &warned);
        if (item->tool.skill != CONTENT_NONE) {
            settle_tool(loader, &item->tool, notes);
        } else {
            settle_worn(loader, item, notes);
        }
        item->tool.level = MAX_OF(item->tool.level, 1);
        store(loader, item, notes);
    }
    map_free(&warned);
}
