// The banks and doors that content places. A reload keeps the id of each that it leaves alone.
#pragma once

#include "protocol/message.h"
#include "server/game/ruling.h"
#include "server/game/types.h"
#include "server/game/world/things.h"

typedef struct {
    Things all;
    uint32_t last_id;
} Fixtures;

// Brings the fixtures in line with the content in force. The content before must still exist.
void fixtures_adopt(Game *game);

bool fixtures_bank_in_reach(const Game *game, const Character *character);

Ruling fixtures_use_door(Game *game, Player *player, const Message *request);
