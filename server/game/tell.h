// Messages on their way out of the game. `after` is the commit that a message reports, or 0.
#pragma once

#include "protocol/message.h"
#include "server/game/ruling.h"
#include "server/game/types.h"
#include "server/journal/journal.h"

// These do nothing for a character that is offline.
void tell_player(Game *game, const Character *character, const Message *message,
                 CommitNumber after);
void tell_around(Game *game, const Character *character, const Message *message,
                 CommitNumber after);

void tell_refusal(Game *game, const Player *player, MessageType request, const Ruling *ruling);
