#include "server/game/character/bag.h"

uint64_t bag_count(const Bag *bag, uint32_t item) {
    uint64_t count = 0;
    for (size_t i = 0; i < BAG_SLOTS; i++) {
        count += bag->slots[i].item == item ? bag->slots[i].quantity : 0;
    }
    return count;
}

Stack *bag_find(Bag *bag, uint32_t item) {
    for (size_t i = 0; i < BAG_SLOTS; i++) {
        if (bag->slots[i].item == item) {
            return &bag->slots[i];
        }
    }
    return NULL;
}

static Refusal add_singly(Bag *bag, Stack stack) {
    Bag filled = *bag;
    for (uint32_t i = 0; i < stack.quantity; i++) {
        Stack *slot = bag_find(&filled, 0);
        if (!slot) {
            return REFUSAL_BAG_FULL;
        }
        *slot = (Stack){stack.item, 1};
    }
    *bag = filled;
    return REFUSAL_NONE;
}

Refusal bag_add(Bag *bag, Stack stack, uint32_t stack_max) {
    if (stack_max == 1) {
        return add_singly(bag, stack);
    }
    Stack *slot = bag_find(bag, stack.item);
    slot = slot ? slot : bag_find(bag, 0);
    if (!slot) {
        return REFUSAL_BAG_FULL;
    }
    if ((uint64_t)slot->quantity + stack.quantity > stack_max) {
        return REFUSAL_STACK_FULL;
    }
    *slot = (Stack){stack.item, slot->quantity + stack.quantity};
    return REFUSAL_NONE;
}

bool bag_remove(Bag *bag, Stack stack) {
    if (bag_count(bag, stack.item) < stack.quantity) {
        return false;
    }
    while (stack.quantity > 0) {
        Stack *slot = bag_find(bag, stack.item);
        uint32_t taken = MIN_OF(slot->quantity, stack.quantity);
        stack.quantity -= taken;
        slot->quantity -= taken;
        if (slot->quantity == 0) {
            slot->item = 0;
        }
    }
    return true;
}
