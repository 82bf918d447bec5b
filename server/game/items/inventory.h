// The items that a character has: their bag, their equipment and their bank. This is the
// arithmetic alone. Only an item transaction changes the inventory of a character.
#pragma once

#include "base/memory.h"
#include "protocol/message.h"
#include "server/game/refusal.h"

// Items, like everything else of content, are known by their numbers in the catalog.
typedef struct {
    uint32_t item; // 0 for nothing
    uint32_t quantity;
} Stack;

// A cell may hold more than its item's limit, and may lie past the size of the bag, if content has
// lowered those since. Cells from `count` on are empty, and take no memory.
typedef struct {
    Stack *cells;
    uint32_t count;
} Bag;

// A copy of a bag, to try changes on.
typedef struct {
    uint32_t size;
    uint32_t count; // `size`, or more
    Stack cells[BAG_SIZE_MAX];
} BagDraft;

// A zeroed one is empty.
typedef struct {
    Bag bag;
    // A two-handed weapon is in the weapon slot, and keeps the shield slot empty.
    ARRAY(EquippedItem) equipment;
    ARRAY(Stack) bank; // where every item stacks
} Inventory;

uint64_t bag_count(const Bag *bag, uint32_t item);

// The first cell that holds the item, or NULL.
const Stack *bag_find(const Bag *bag, uint32_t item);

Stack bag_cell(const Bag *bag, uint32_t index);
void bag_set_cell(Bag *bag, uint32_t index, Stack stack);

void bag_draft(BagDraft *draft, const Bag *bag, uint32_t size);

// Items that stack share one cell, up to `stack_max`; the others take a cell each. After a refusal
// the draft may hold some of them.
RefusalReason bag_add(BagDraft *draft, uint32_t item, uint64_t quantity, uint32_t stack_max);

// The draft must have so many.
void bag_remove(BagDraft *draft, uint32_t item, uint64_t quantity);

void inventory_free(Inventory *inventory);

Stack inventory_equipped(const Inventory *inventory, uint32_t equipment_slot);
uint32_t inventory_banked(const Inventory *inventory, uint32_t item);

// In the bag, the equipment and the bank together.
uint64_t inventory_count(const Inventory *inventory, uint32_t item);

// A quantity of 0 empties the equipment slot, or takes the item out of the bank.
void inventory_set_equipped(Inventory *inventory, uint32_t equipment_slot, Stack stack);
void inventory_set_banked(Inventory *inventory, Stack stack);
