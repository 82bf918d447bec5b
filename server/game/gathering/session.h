// A player's one session of gathering: how it starts and ends. rolls.h runs it.
//
// Only this module shows and hides tools, so that every show has exactly one hide.
#pragma once

#include "protocol/message.h"
#include "server/game/ruling.h"
#include "server/game/types.h"

#include <sys/queue.h>

typedef enum {
    STOP_REQUESTED,
    STOP_MOVED,
    STOP_TELEPORTED,
    STOP_EQUIPPED,
    STOP_UNEQUIPPED,
    STOP_DROPPED,
    STOP_BANKED,
    STOP_SWITCHED,
    STOP_DISCONNECTED,
    STOP_DEPLETED,
    STOP_SPOT_MOVED,
    STOP_RESOURCE_GONE,
    STOP_BAG_FULL,
    STOP_NO_BAIT,
    STOP_NO_TOOL,
    STOP_LEVEL,
    STOP_SWINGS_STOPPED,
    STOP_REASON_COUNT
} StopReason;

typedef struct {
    Resource *resource; // NULL while there is no session
    uint32_t tool;      // 0 where the kind needs none
    uint64_t end_tick;  // NEVER_TICK, unless only swings keep it going
    LIST_ENTRY(Player) at_resource;
} Session;

// Starts a session, or carries on the one at that resource.
Ruling session_start(Game *game, Player *player, uint32_t resource_id, bool by_swing);

// It does nothing if there is none.
void session_end(Game *game, Player *player, StopReason reason);
void session_end_all(Game *game, Resource *resource, StopReason reason);

// Call it when a character's items or levels, or the content, have changed. It ends a session that
// cannot go on, and takes up a better tool.
void session_review(Game *game, Character *character);

// The `gatheringToolShow` of a session that has a tool.
Message session_tool_message(const Player *player);

const char *session_stop_word(StopReason reason);

Ruling session_gather(Game *game, Player *player, const Message *request);
Ruling session_stop(Game *game, Player *player, const Message *request);
