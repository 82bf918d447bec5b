// The slots that items are worn in.
#pragma once

#include <stdbool.h>

// Whether the slot has a bone of its own, and does not merely get the right hand.
bool slot_is_known(const char *slot);
