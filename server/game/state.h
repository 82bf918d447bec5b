// The inside of a Game, for the files of server/game.
#pragma once

#include "base/random.h"
#include "base/rate.h"
#include "server/game/admin.h"
#include "server/game/catalog.h"
#include "server/game/character/character.h"
#include "server/game/character/movement.h"
#include "server/game/gathering/session.h"
#include "server/game/gathering/swinging.h"
#include "server/game/limits.h"
#include "server/game/world/fixtures.h"
#include "server/game/world/ground.h"
#include "server/game/world/resources.h"
#include "server/game/world/scenery.h"
#include "server/game/world/world_clock.h"

// What a character has only while it is online.
struct Player {
    uint16_t slot;
    Character *character;
    Rate requests;
    Movement movement;
    Outlook outlook;
    Session session;
    Swinging *swinging;           // NULL until there has been something to swing at
    CosmeticList shown_cosmetics; // as last announced
};

struct Game {
    Content *content;
    GameRules rules;
    Journal *journal;
    GameSink sink;
    Log log;
    Random random;
    uint64_t now_us;
    int64_t unix_s;

    WorldClock clock;
    Catalog catalog;
    Roster roster;
    Player *by_slot[PEERS_MAX];
    ARRAY(Player *) online;

    Scenery scenery;
    Resources resources;
    Ground ground;
    Fixtures fixtures;

    uint64_t sessions_due_tick;  // no session has work before it
    uint64_t places_due_us;      // when those who have moved are next stored
    bool content_accepts_swings; // at any kind
    // By slot, and not in each Player, since it is read for every pose of a crowd.
    uint64_t reach_wanted_us[PEERS_MAX];
    GameCounters counters;
};
