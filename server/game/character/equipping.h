// What a character wears and wields. A two-handed weapon is in the weapon slot, and keeps the
// shield slot empty.
#pragma once

#include "protocol/message.h"
#include "server/game/ruling.h"
#include "server/game/types.h"

Stack equipping_get(const Character *character, uint32_t slot);

// Stores the slot; a quantity of 0 empties it. Call equipping_announce after the last one.
void equipping_set(Game *game, Character *character, uint32_t slot, Stack stack);
void equipping_announce(Game *game, const Character *character);

// Its `equipmentUpdated`.
Message equipping_message(const Character *character);

Ruling equipping_equip(Game *game, Player *player, const Message *request);
Ruling equipping_unequip(Game *game, Player *player, const Message *request);
