// A set of slots that is quick to walk when it is nearly empty. A zeroed one is empty.
#pragma once

#include "base/common.h"
#include "protocol/limits.h"

typedef struct {
    uint64_t words[PEERS_MAX / 64 + 1];
} SlotSet;

void slot_set_add(SlotSet *set, uint16_t slot);
void slot_set_remove(SlotSet *set, uint16_t slot);
void slot_set_add_all(SlotSet *set, const SlotSet *others);
bool slot_set_is_empty(const SlotSet *set);

// Moves `*slot` up to the first member at or after it. The set may change during a walk:
//
//     for (uint16_t slot = 0; slot_set_next(set, &slot); slot++)
bool slot_set_next(const SlotSet *set, uint16_t *slot);
