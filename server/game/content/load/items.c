// The entries of items/ and items.json, and the slots that they name.
#include "base/text.h"
#include "server/game/content/load/readers.h"

static void add_slot(Loader *loader, const char *id) {
    ARRAY_PUSH(&loader->content->slots, (ContentSlot){id});
    loader_index_last(loader, CONTENT_SLOTS);
}

void items_add_hand_slots(Loader *loader) {
    add_slot(loader, "weapon");
    add_slot(loader, "shield");
}

static void read_slot(Loader *loader, const Entry *entry, ContentItem *item) {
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
        add_slot(loader, slot);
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
    return stackable ? stack_max : 1;
}

void items_read(Loader *loader, Entry *entry) {
    const char *id = loader_claim_id(loader, entry, CONTENT_ITEMS);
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
    read_slot(loader, entry, &item);

    ItemNotes notes = {.file = entry->file};
    notes.tier = loader_text(loader, entry, "tier", ID_LENGTH_MAX);
    notes.attack_type =
        loader_keep_lowered(loader, entry_text(entry, "attackType", WORD_LENGTH_MAX));
    requirements_read_item(loader, entry, &notes);

    uint32_t index = (uint32_t)loader->content->items.count;
    ARRAY_PUSH(&loader->content->items, item);
    ARRAY_PUSH(&loader->item_notes, notes);
    loader_index_last(loader, CONTENT_ITEMS);
    tools_read_inline(loader, entry, index);
}
