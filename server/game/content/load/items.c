// What players own: items and the levels that they ask, cosmetics, and the starter kit.
#include "base/did_you_mean.h"
#include "base/text.h"
#include "server/game/content/load/readers.h"

#include <assert.h>
#include <string.h>

// --- Requirements: an item's own, or those of its tier. ---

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

// Groups may have any names, but a slip in one of these would leave items with no requirements.
static void check_group(const Entry *entry, const char *field, const char *group) {
    static const char *const USUAL[] = {TOOLS_GROUP, "melee", "ranged", "magic"};
    for (size_t i = 0; i < COUNT_OF(USUAL); i++) {
        if (entry_is_typo(group, USUAL[i])) {
            entry_warn(entry, field, "\"%s\" is a new group of tiers; did you mean \"%s\"?", group,
                       USUAL[i]);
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

void items_read_tiers(Loader *loader, const Entry *root) {
    Entry group;
    for (EntryList groups = entry_members(root, NULL); entry_next(&groups, &group);) {
        if (!cJSON_IsObject(group.json)) {
            entry_ignore(&group, NULL);
            continue;
        }
        check_group(&group, NULL, group.json->string);
        Entry tier;
        for (EntryList tiers = entry_members(&group, NULL); entry_next_object(&tiers, &tier);) {
            read_tier(loader, &tier, group.json->string);
        }
    }
}

static void read_requirements(Loader *loader, const Entry *item, ItemNotes *notes) {
    Entry requirements;
    if (!entry_object(item, "requirements", &requirements)) {
        return;
    }
    // The levels are under `skills`, or stand among other fields such as `level`.
    bool nested = entry_has(&requirements, "skills");
    Entry member;
    for (EntryList members = entry_members(&requirements, nested ? "skills" : NULL);
         entry_next(&members, &member);) {
        const char *name = member.json->string;
        if (nested || content_find(loader->content, CONTENT_SKILLS, name) != CONTENT_NONE) {
            read_level(loader, &member, &notes->levels);
            notes->has_own_levels = true;
            continue;
        }
        const char *nearest = content_nearest(loader->content, CONTENT_SKILLS, name);
        if (entry_is_typo(name, nearest)) {
            entry_warn(&member, NULL, "this field is ignored; did you mean \"%s\"?", nearest);
            entry_abandon(&member);
        } else {
            entry_ignore(&member, NULL);
        }
    }
}

// A tool takes its tier's attack level and its own skill's, where the item gives none.
static void settle_tool(const Loader *loader, ContentTool *tool, ItemNotes *notes) {
    uint32_t attack = content_find(loader->content, CONTENT_SKILLS, "attack");
    uint8_t *levels = notes->levels.of;
    const SkillLevels *tier = find_tier(loader, TOOLS_GROUP, notes->tier);
    tier = tier ? tier : find_tier(loader, ANY_GROUP, notes->tier);
    if (tier && attack != CONTENT_NONE && levels[attack] == 0) {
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
        uint32_t skill = content_find(loader->content, CONTENT_SKILLS, spared);
        if (skill != CONTENT_NONE) {
            notes->levels.of[skill] = 0;
        }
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
    DidYouMean typo = {.typed = tier};
    size_t candidates = loader_may_compare(loader, loader->tiers.count) ? loader->tiers.count : 0;
    for (size_t i = 0; i < candidates; i++) {
        did_you_mean_offer(&typo, loader->tiers.items[i].id);
    }
    report_add(loader->report, REPORT_WARNING, (ReportPlace){notes->file, item->id, "tier"},
               "tier-requirements.json has no tier \"%s\", so it asks no level of any item%s", tier,
               loader_guess(tier, typo.best).text);
}

static void store_requirements(const Loader *loader, ContentItem *item, const ItemNotes *notes) {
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

void items_settle_requirements(Loader *loader) {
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
        store_requirements(loader, item, notes);
    }
    map_free(&warned);
}

// --- Items, and the equipment slots that they name. ---

void items_add_hand_slots(Loader *loader) {
    uint32_t weapon = content_append(loader->content, CONTENT_SLOTS, &(ContentSlot){"weapon"});
    uint32_t shield = content_append(loader->content, CONTENT_SLOTS, &(ContentSlot){"shield"});
    assert(weapon == CONTENT_WEAPON_SLOT && shield == CONTENT_SHIELD_SLOT);
}

static void read_equipment_slot(Loader *loader, const Entry *entry, ContentItem *item) {
    Content *content = loader->content;
    const char *slot = entry_text(entry, "equipSlot", ID_LENGTH_MAX);
    entry_flag(entry, "is2h", &item->two_handed);
    if (text_equal_nocase(slot, "2h") || (item->two_handed && !*slot)) {
        item->two_handed = true;
        item->slot = CONTENT_WEAPON_SLOT;
        return;
    }
    if (!*slot) {
        return;
    }
    slot = loader_keep_lowered(loader, slot);
    if (content_find(content, CONTENT_SLOTS, slot) == CONTENT_NONE &&
        loader_has_room(entry, content->slots.count, EQUIPMENT_SLOTS_MAX, "equipment slots")) {
        const char *nearest = content_nearest(content, CONTENT_SLOTS, slot);
        // "ring2" beside "ring1" is no typo.
        if (entry_is_typo(slot, nearest) && !strpbrk(slot, "0123456789")) {
            entry_warn(entry, "equipSlot",
                       "\"%s\" becomes a new equipment slot; did you mean \"%s\"?", slot, nearest);
        }
        content_append(content, CONTENT_SLOTS, &(ContentSlot){slot});
    }
    item->slot = content_find(content, CONTENT_SLOTS, slot);
    if (item->two_handed && item->slot != CONTENT_WEAPON_SLOT) {
        entry_warn(entry, "is2h", "is ignored outside the weapon slot");
        item->two_handed = false;
    }
}

static uint32_t read_stack_max(const Entry *entry) {
    bool stackable = false;
    entry_flag(entry, "stackable", &stackable);
    // Manifests give a maxStackSize to items that do not stack, too.
    uint32_t stack_max = QUANTITY_MAX;
    entry_whole(entry, "maxStackSize", stackable ? 1 : 0, QUANTITY_MAX, &stack_max);
    if (!stackable && stack_max > 1 && entry_has(entry, "maxStackSize")) {
        entry_note_ignored(entry, "maxStackSize without stackable");
    }
    return stackable ? stack_max : 1;
}

// Only a warning, since a world with no shop may mean something else by the word.
static uint32_t read_value(const Entry *entry) {
    double value = entry_has(entry, "value") ? cJSON_GetNumberValue(entry_peek(entry, "value")) : 0;
    if (value >= 0 && value <= QUANTITY_MAX && value == (uint32_t)value) {
        return (uint32_t)value;
    }
    entry_warn(entry, "value", "is not a whole number from 0 to %d, so no store buys this",
               QUANTITY_MAX);
    return 0;
}

void items_read(Loader *loader, Entry *entry) {
    const char *id = loader_claim_id(loader, entry);
    if (!id) {
        return;
    }
    ContentItem item = {.id = id, .slot = CONTENT_NONE};
    item.tool = (ContentTool){.category = "", .skill = CONTENT_NONE};
    item.name = loader_name(loader, entry, id);
    item.type = loader_text(loader, entry, "type", WORD_LENGTH_MAX);
    item.weapon_type = loader_text(loader, entry, "weaponType", WORD_LENGTH_MAX);
    item.model = loader_text(loader, entry, "modelPath", PATH_LENGTH_MAX);
    item.equipped_model = loader_text(loader, entry, "equippedModelPath", PATH_LENGTH_MAX);
    item.icon = loader_text(loader, entry, "iconPath", PATH_LENGTH_MAX);
    item.stack_max = read_stack_max(entry);
    item.value = read_value(entry);
    item.tradeable = true;
    entry_flag(entry, "tradeable", &item.tradeable);
    read_equipment_slot(loader, entry, &item);

    ItemNotes notes = {.file = entry->file->path};
    notes.tier = loader_text(loader, entry, "tier", ID_LENGTH_MAX);
    notes.attack_type =
        loader_keep_lowered(loader, entry_text(entry, "attackType", WORD_LENGTH_MAX));
    check_group(entry, "attackType", notes.attack_type);
    read_requirements(loader, entry, &notes);

    ARRAY_PUSH(&loader->item_notes, notes);
    uint32_t index = content_append(loader->content, CONTENT_ITEMS, &item);
    tools_read_inline(loader, entry, index);
    loader->content->items.items[index].fields = loader_own_fields(loader, entry);
}

// --- Cosmetics. ---

static const char *read_cosmetic_slot(const Content *content, const Entry *entry) {
    const char *typed = entry_id(entry, "slot");
    const char *slot = typed ? content_cosmetic_slot(content, typed) : "";
    if (slot) {
        return slot;
    }
    Buffer choices = {0};
    for (size_t i = 0; i < content->cosmetic_slot_count; i++) {
        buffer_printf(&choices, "%s%s", i > 0 ? ", " : "", content->cosmetic_slots[i]);
    }
    entry_error(entry, "slot", "\"%s\" is not one of %s", typed, buffer_text(&choices));
    buffer_free(&choices);
    return "";
}

void items_read_cosmetic(Loader *loader, Entry *entry) {
    ContentCosmetic cosmetic = {.id = loader_claim_id(loader, entry)};
    if (!cosmetic.id) {
        return;
    }
    cosmetic.name = loader_name(loader, entry, cosmetic.id);
    cosmetic.slot = read_cosmetic_slot(loader->content, entry);
    cosmetic.model = loader_text(loader, entry, "modelPath", PATH_LENGTH_MAX);
    entry_flag(entry, "free", &cosmetic.free_for_all);
    content_append(loader->content, CONTENT_COSMETICS, &cosmetic);
}

// --- The starter kit. ---

static bool stacks(const Content *content, uint32_t item) {
    return content->items.items[item].stack_max > 1;
}

static bool check_fit(const Content *content, const Entry *entry, ContentStack added) {
    uint32_t stack_max = content->items.items[added.item].stack_max;
    uint64_t cells = stacks(content, added.item) ? 1 : added.quantity;
    for (size_t i = 0; i < content->starter_kit.count; i++) {
        ContentStack held = content->starter_kit.items[i];
        if (held.item == added.item) {
            entry_error(entry, "itemId", "is a duplicate; give one entry a larger quantity");
            return false;
        }
        cells += stacks(content, held.item) ? 1 : held.quantity;
    }
    if (stacks(content, added.item) && added.quantity > stack_max) {
        entry_error(entry, "quantity", "is more than the item's maxStackSize of %u", stack_max);
        return false;
    }
    if (cells > content->bag_size) {
        entry_error(entry, "quantity", "the kit does not fit in a bag of %u slots",
                    content->bag_size);
        return false;
    }
    return true;
}

void items_read_starter_kit(Loader *loader, Entry *entry) {
    entry_name_by(entry, "itemId");
    const char *id = entry_id(entry, "itemId");
    ContentStack stack = {.item = CONTENT_NONE, .quantity = 1};
    entry_whole(entry, "quantity", 1, QUANTITY_MAX, &stack.quantity);
    if (id) {
        stack.item = loader_resolve(loader, entry, "itemId", CONTENT_ITEMS, id, "this entry");
    }
    if (stack.item != CONTENT_NONE && check_fit(loader->content, entry, stack)) {
        ARRAY_PUSH(&loader->content->starter_kit, stack);
    }
}
