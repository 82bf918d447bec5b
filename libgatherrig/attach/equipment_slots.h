// The equipment slots that items are worn in: their bones, and the names that suggest them.
#pragma once

#include <stdbool.h>

// Whether the slot has a bone of its own, and does not merely get the right hand.
bool equipment_slot_is_known(const char *slot);
