#include "server/game/items/inventory.h"

#include <assert.h>
#include <stdlib.h>

uint64_t bag_count(const Bag *bag, uint32_t item) {
    uint64_t count = 0;
    for (size_t i = 0; i < bag->count; i++) {
        count += bag->cells[i].item == item ? bag->cells[i].quantity : 0;
    }
    return count;
}

const Stack *bag_find(const Bag *bag, uint32_t item) {
    for (size_t i = 0; i < bag->count; i++) {
        if (bag->cells[i].item == item) {
            return &bag->cells[i];
        }
    }
    return NULL;
}

Stack bag_cell(const Bag *bag, uint32_t index) {
    return index < bag->count ? bag->cells[index] : (Stack){0};
}

void bag_set_cell(Bag *bag, uint32_t index, Stack stack) {
    assert(index < BAG_SIZE_MAX);
    if (index >= bag->count) {
        Stack *cells = memory_alloc(index + 1, sizeof *cells);
        for (uint32_t i = 0; i < bag->count; i++) {
            cells[i] = bag->cells[i];
        }
        free(bag->cells);
        *bag = (Bag){cells, index + 1};
    }
    bag->cells[index] = stack;
}

// Item 0 finds a free cell, within the bag's size.
static Stack *find_cell(BagDraft *draft, uint32_t item) {
    for (size_t i = 0; i < (item != 0 ? draft->count : draft->size); i++) {
        if (draft->cells[i].item == item) {
            return &draft->cells[i];
        }
    }
    return NULL;
}

// What lies past the size takes any free cell first, so a bag that was made smaller has no room for
// anything new until it is within its size.
static void settle_overflow(BagDraft *draft) {
    for (uint32_t i = draft->size; i < draft->count; i++) {
        Stack *free_cell = draft->cells[i].item != 0 ? find_cell(draft, 0) : NULL;
        if (free_cell) {
            *free_cell = draft->cells[i];
            draft->cells[i] = (Stack){0};
        }
    }
}

void bag_draft(BagDraft *draft, const Bag *bag, uint32_t size) {
    assert(size <= BAG_SIZE_MAX);
    draft->size = size;
    draft->count = MAX_OF(size, bag->count);
    for (uint32_t i = 0; i < draft->count; i++) {
        draft->cells[i] = bag_cell(bag, i);
    }
    settle_overflow(draft);
}

RefusalReason bag_add(BagDraft *draft, uint32_t item, uint64_t quantity, uint32_t stack_max) {
    assert(item != 0 && stack_max > 0);
    while (quantity > 0) {
        Stack *cell = stack_max > 1 ? find_cell(draft, item) : NULL;
        cell = cell ? cell : find_cell(draft, 0);
        if (!cell) {
            return REFUSAL_BAG_FULL;
        }
        uint64_t added = stack_max > 1 ? quantity : 1;
        if (cell->quantity + added > stack_max) {
            return REFUSAL_STACK_FULL;
        }
        *cell = (Stack){item, cell->quantity + (uint32_t)added};
        quantity -= added;
    }
    return REFUSAL_NONE;
}

void bag_remove(BagDraft *draft, uint32_t item, uint64_t quantity) {
    while (quantity > 0) {
        Stack *cell = find_cell(draft, item);
        assert(cell && cell->quantity > 0);
        uint32_t taken = (uint32_t)MIN_OF(cell->quantity, quantity);
        quantity -= taken;
        *cell = taken == cell->quantity ? (Stack){0} : (Stack){item, cell->quantity - taken};
    }
    settle_overflow(draft);
}

void inventory_free(Inventory *inventory) {
    free(inventory->bag.cells);
    free(inventory->equipment.items);
    free(inventory->bank.items);
}

static EquippedItem *find_equipped(const Inventory *inventory, uint32_t equipment_slot) {
    for (size_t i = 0; i < inventory->equipment.count; i++) {
        if (inventory->equipment.items[i].slot == equipment_slot) {
            return &inventory->equipment.items[i];
        }
    }
    return NULL;
}

static Stack *find_banked(const Inventory *inventory, uint32_t item) {
    for (size_t i = 0; i < inventory->bank.count; i++) {
        if (inventory->bank.items[i].item == item) {
            return &inventory->bank.items[i];
        }
    }
    return NULL;
}

Stack inventory_equipped(const Inventory *inventory, uint32_t equipment_slot) {
    const EquippedItem *equipped = find_equipped(inventory, equipment_slot);
    return equipped ? (Stack){equipped->item, equipped->quantity} : (Stack){0};
}

uint32_t inventory_banked(const Inventory *inventory, uint32_t item) {
    const Stack *stack = find_banked(inventory, item);
    return stack ? stack->quantity : 0;
}

uint64_t inventory_count(const Inventory *inventory, uint32_t item) {
    uint64_t count = bag_count(&inventory->bag, item) + inventory_banked(inventory, item);
    for (size_t i = 0; i < inventory->equipment.count; i++) {
        const EquippedItem *equipped = &inventory->equipment.items[i];
        count += equipped->item == item ? equipped->quantity : 0;
    }
    return count;
}

void inventory_set_equipped(Inventory *inventory, uint32_t equipment_slot, Stack stack) {
    EquippedItem *old = find_equipped(inventory, equipment_slot);
    if (old) {
        *old = inventory->equipment.items[--inventory->equipment.count];
    }
    if (stack.quantity > 0) {
        ARRAY_PUSH(&inventory->equipment,
                   (EquippedItem){equipment_slot, stack.item, stack.quantity});
    }
    assert(inventory->equipment.count <= EQUIPMENT_SLOTS_MAX);
}

void inventory_set_banked(Inventory *inventory, Stack stack) {
    Stack *old = find_banked(inventory, stack.item);
    if (old) {
        *old = stack.quantity > 0 ? stack : inventory->bank.items[--inventory->bank.count];
    } else if (stack.quantity > 0) {
        ARRAY_PUSH(&inventory->bank, stack);
    }
}
