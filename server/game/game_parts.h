// The parts of a Game, each of which stands only on those before it.
//
// Only the three ways into the game include this: game.c for the host, handlers.c for players and
// admin.c for operators. A part is given the others that it needs, and never the Game.
#pragma once

#include "server/game/messages.h"
#include "server/game/movement.h"
#include "server/game/trade.h"
#include "server/game/world/fixtures.h"
#include "server/game/world/objects.h"

struct Game {
    Content *content;
    Content *old_content; // that a reload replaced, until somebody takes it; or NULL
    Environment env;
    Roster roster;
    Replication replication;
    Fixtures fixtures;
    Resources resources;
    Ground ground;
    Transaction *transaction;
    Trades trades;
    Gathering gathering;
    Swinging swinging;
    Crafting crafting;
    Shops shops;
    Movement movement;
    Objects objects;
    GameMessages messages;
};
