// The entries of starter-kit.json: what is in a new player's bag.
#include "server/game/content/load/readers.h"

static bool stacks(const Content *content, uint32_t item) {
    return content->items.items[item].stack_max > 1;
}

static bool check_fit(const Content *content, const Entry *entry, ContentStack added) {
    uint32_t stack_max = content->items.items[added.item].stack_max;
    uint64_t slots = stacks(content, added.item) ? 1 : added.quantity;
    for (size_t i = 0; i < content->starter_kit.count; i++) {
        ContentStack held = content->starter_kit.items[i];
        if (held.item == added.item) {
            entry_error(entry, "itemId", "is a duplicate; give one entry a larger quantity");
            return false;
        }
        slots += stacks(content, held.item) ? 1 : held.quantity;
    }
    if (stacks(content, added.item) && added.quantity > stack_max) {
        entry_error(entry, "quantity", "is more than the item's maxStackSize of %u", stack_max);
        return false;
    }
    if (slots > BAG_SLOTS) {
        entry_error(entry, "quantity", "the kit does not fit in a bag of %d slots", BAG_SLOTS);
        return false;
    }
    return true;
}

void starter_kit_read(Loader *loader, Entry *entry) {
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
