// The arithmetic of a bag. An exchange is tried on a copy, so that it happens whole or not at all.
#pragma once

#include "protocol/limits.h"
#include "server/game/ruling.h"
#include "server/game/types.h"

// A slot may hold more than its item's limit, if content has lowered that since.
typedef struct {
    Stack slots[BAG_SLOTS];
} Bag;

uint64_t bag_count(const Bag *bag, uint32_t item);

// Items that stack share one slot, up to `stack_max`; the others take a slot each. A refusal leaves
// the bag as it was.
Refusal bag_add(Bag *bag, Stack stack, uint32_t stack_max);

// Returns false, having taken nothing, if there are not so many.
bool bag_remove(Bag *bag, Stack stack);

// The first slot that holds the item, or NULL. Item 0 finds a free slot.
Stack *bag_find(Bag *bag, uint32_t item);
