// A character's bank, where every item stacks. Any bank in reach opens the same one.
#pragma once

#include "protocol/message.h"
#include "server/game/ruling.h"
#include "server/game/types.h"

uint32_t banking_count(const Character *character, uint32_t item);

// Stores and tells how many the bank now has of the item.
void banking_set(Game *game, Character *character, Stack stack);

void banking_send_all(Game *game, const Character *character);

Ruling banking_deposit(Game *game, Player *player, const Message *request);
Ruling banking_withdraw(Game *game, Player *player, const Message *request);

// Everything in the bag but tools and bait.
Ruling banking_deposit_all(Game *game, Player *player, const Message *request);
