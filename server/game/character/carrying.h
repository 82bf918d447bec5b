// A character's own bag: how a change that was tried on a copy is stored and told.
#pragma once

#include "server/game/character/bag.h"
#include "server/journal/journal.h"

// bag_add, with the item's limit in the content in force.
Refusal carrying_add(const Game *game, Bag *bag, Stack stack);

// Checks a stack that a request names.
Refusal carrying_check(const Game *game, Stack stack);

// Makes `bag` the character's. The caller records the cause in the ledger.
void carrying_commit(Game *game, Character *character, const Bag *bag);

// Sends `itemGained`, for something new in the bag.
void carrying_tell_gain(Game *game, const Character *character, Stack stack);

void carrying_give_starter_kit(Game *game, Character *character);
void carrying_send_all(Game *game, const Character *character);
