// Gathering sessions: how one starts, rolls, pays out and ends. A player has one at most.
//
// Only a session shows and hides a tool, so that every show has exactly one hide.
#pragma once

#include "server/game/items/transaction.h"
#include "server/game/world/resources.h"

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
    STOP_BLOCKED,
    STOP_SWINGS_STOPPED,
    STOP_REASON_COUNT
} StopReason;

typedef struct GatheringSession {
    Resource *resource; // NULL while there is no session
    Character *character;
    uint32_t tool;     // 0 where the kind needs none
    uint64_t end_tick; // NEVER_TICK, unless only swings keep it going
    Position stood_at; // when they last asked for it, or swung
    size_t active_index;
    LIST_ENTRY(GatheringSession) at_resource;
} GatheringSession;

// A zeroed one, with what it points to, has no sessions. Its owner frees `active`.
typedef struct {
    Environment *env;
    Resources *resources;
    Transaction *transaction;
    // They are about to gather, so this must end any session of another kind.
    void (*beginning)(void *context, const Character *character);
    void *context;

    GatheringSession sessions[PEERS_MAX]; // by slot
    ARRAY(GatheringSession *) active;
    uint64_t due_tick;        // while there are sessions, none has work before it
    const Character *rolling; // whose yield is being paid

    uint64_t ticks;      // on which sessions were due
    uint64_t ticks_late; // that ran a whole tick or more after their time
    uint64_t rolls;
    uint64_t yields;
} Gathering;

// Starts a session, or carries on the one at that resource.
Refusal gathering_start(Gathering *gathering, Character *character, uint32_t resource_id,
                        bool by_swing);

// NULL if they have none, or are offline.
const GatheringSession *gathering_session(const Gathering *gathering, const Character *character);

// These do nothing where there is no session.
void gathering_stop(Gathering *gathering, const Character *character, StopReason reason);
void gathering_stop_all(Gathering *gathering, Resource *resource, ResourceLoss loss);

// Call it when their position has changed. It ends the session if they have walked away.
void gathering_follow(Gathering *gathering, const Character *character);

// Call it when a character's items or levels, or the content, have changed. It ends a session that
// cannot go on, and takes up a better tool.
void gathering_review(Gathering *gathering, const Character *character);

// Ends a session that new content has put a wall through.
void gathering_review_walls(Gathering *gathering, const Character *character);

// Rolls the sessions that are due. Returns when it next has work.
uint64_t gathering_update(Gathering *gathering);

const char *gathering_stop_word(StopReason reason);

// Both are items from the bag or the weapon slot, or 0.
typedef struct {
    uint32_t best;    // of those that their level allows
    uint32_t easiest; // of those that it does not
} ToolChoice;

// Which tool a character would use at a kind of resource.
ToolChoice gathering_choose_tool(const Environment *env, const Character *character,
                                 const ContentKind *kind);
