// The cosmetics that a character owns and wears.
//
// One that content loses, or no longer gives freely, stays worn but unseen, and shows again when it
// may.
#pragma once

#include "protocol/message.h"
#include "server/game/ruling.h"
#include "server/game/types.h"

// The `cosmeticsUpdated` of an online player.
Message wardrobe_message(const Player *player);

// Tells a player who has joined what they own and wear.
void wardrobe_send_all(Game *game, Player *player);

// Tells whoever should know what new content has changed.
void wardrobe_review(Game *game, Player *player);

// Revoking a cosmetic also takes it off.
void wardrobe_set_granted(Game *game, Character *character, uint32_t cosmetic, bool granted);
bool wardrobe_is_granted(const Character *character, uint32_t cosmetic);

Ruling wardrobe_set(Game *game, Player *player, const Message *request);
Ruling wardrobe_equip(Game *game, Player *player, const Message *request);
Ruling wardrobe_detach(Game *game, Player *player, const Message *request);
Ruling wardrobe_toggle(Game *game, Player *player, const Message *request);
Ruling wardrobe_detach_all(Game *game, Player *player, const Message *request);
