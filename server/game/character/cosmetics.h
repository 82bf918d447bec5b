// The cosmetics that a character owns and wears.
//
// One that content loses, or no longer gives freely, stays worn but unseen, and shows again when it
// may.
#pragma once

#include "server/game/character/character.h"

// The `cosmeticsUpdated` of an online player.
Message cosmetics_message(const Character *character);

// Tells a player who has joined what they own and wear.
void cosmetics_send_all(Environment *env, Character *character);

// Tells whoever should know what new content has changed.
void cosmetics_review(Environment *env, Character *character);

// Revoking a cosmetic also takes it off.
void cosmetics_set_granted(Environment *env, Character *character, uint32_t cosmetic, bool granted);
bool cosmetics_is_granted(const Character *character, uint32_t cosmetic);

// --- Requests. Each is answered with the whole list, unless it is refused. ---

Refusal cosmetics_wear(Environment *env, Character *character, const CosmeticList *wanted);
Refusal cosmetics_equip(Environment *env, Character *character, uint32_t cosmetic);
Refusal cosmetics_detach(Environment *env, Character *character, uint32_t cosmetic);
Refusal cosmetics_toggle(Environment *env, Character *character, uint32_t cosmetic);

// An empty `cosmetic_slot` means every one.
Refusal cosmetics_detach_all(Environment *env, Character *character, const char *cosmetic_slot);
