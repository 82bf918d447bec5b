#include "server/game/items/inventory.h"

#include <assert.h>
#include <stdlib.h>

uint64_t bag_count(const Bag *bag, uint32_t item) {
    uint64_t count = 0;
    for (size_t i = 0; i < BAG_SLOTS; i++) {
        count += bag->cells[i].item == item ? bag->cells[i].quantity : 0;
    }
    return count;
}

Stack *bag_find(Bag *bag, uint32_t item) {
    for (size_t i = 0; i < BAG_SLOTS; i++) {
        if (bag->cells[i].item == item) {
            return &bag->cells[i];
        }
    }
    return NULL;
}

RefusalReason bag_add(Bag *bag, uint32_t item, uint64_t quantity, uint32_t stack_max) {
    assert(item != 0 && stack_max > 0);
    while (quantity > 0) {
        Stack *cell = stack_max > 1 ? bag_find(bag, item) : NULL;
        cell = cell ? cell : bag_find(bag, 0);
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

void bag_remove(Bag *bag, uint32_t item, uint64_t quantity) {
    while (quantity > 0) {
        Stack *cell = bag_find(bag, item);
        assert(cell && cell->quantity > 0);
        uint32_t taken = (uint32_t)MIN_OF(cell->quantity, quantity);
        quantity -= taken;
        *cell = taken == cell->quantity ? (Stack){0} : (Stack){item, cell->quantity - taken};
    }
}

void inventory_free(Inventory *inventory) {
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
