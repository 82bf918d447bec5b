// What the rules run in: the settings, time and chance, the content's numbers, and the ways out, to
// the journal and to the players. It knows no character and nothing that stands in the world.
#pragma once

#include "base/log.h"
#include "base/random.h"
#include "server/game/catalog.h"
#include "server/game/rules.h"

#define NEVER_TICK UINT64_MAX

// How many of an item one cause has made and destroyed.
typedef struct {
    const char *item;
    const char *cause;
    uint64_t made;
    uint64_t destroyed;
} ItemFlow;

// None of these calls back into the game. `after` is the commit that the message reports.
typedef struct {
    void *context;
    // To one player, reliably and in order.
    void (*send)(void *context, uint16_t slot, const Message *message, CommitNumber after);
    // To the player and to everyone who sees them.
    void (*broadcast)(void *context, uint16_t slot, const Message *message, CommitNumber after);
    // The player's root has changed. `jumped` marks a teleport or a door, as against a move.
    void (*moved)(void *context, uint16_t slot, uint32_t space, Root root, bool jumped);
    // Whether the player's queue is short enough for state that could as well go later.
    bool (*has_room)(void *context, uint16_t slot);
    // Whether either of two players, by id, has blocked the other. NULL where nobody can.
    bool (*is_blocked)(void *context, uint32_t a, uint32_t b);
    // These three carry what is not stored. Unreliable messages may be lost or overtaken.
    void (*send_unreliable)(void *context, uint16_t slot, const Message *message);
    void (*send_to_viewers)(void *context, uint16_t slot, const Message *message, bool reliably);
    void (*stream_object)(void *context, uint16_t owner, const ObjectMovedMessage *moved);
} GameCallbacks;

typedef enum {
    GAME_EVENT_GAINED, // of a row of the ledger: `amount` of item `number`, `cause` and `other`
    GAME_EVENT_LOST,   // likewise
    GAME_EVENT_LEVEL,  // level `amount` in skill `number`
    GAME_EVENT_MOVED,
    GAME_EVENT_LOADED,
    GAME_EVENT_UNLOADING,
    GAME_EVENT_ERASED
} GameEventType;

typedef struct {
    GameEventType type;
    uint32_t player_id;
    uint32_t other_player_id;
    uint32_t number;
    uint32_t amount;
    const char *cause;
    const char *other;
} GameEvent;

// How scripts follow the game. A zeroed one hears nothing and allows everything.
typedef struct {
    void *context;
    // It comes in the middle of a change, so it may only take note.
    void (*happened)(void *context, const GameEvent *event);
    // For what a player does with no request, as if they had sent this one. It sends its own
    // refusal. No transaction may be open.
    bool (*allows)(void *context, uint16_t slot, const Message *request);
} GameObserver;

// The world's own time. It stands still while the server is down, and is worked out from the time
// handed in, so an idle world needs no wake-up to keep it.
typedef struct {
    uint64_t tick;
    uint64_t tick_began_us;
    uint64_t age_us;
    uint64_t stored_tick;
    uint64_t stored_age_us;
} WorldClock;

typedef struct {
    GameRules rules;
    const char *world; // as in a GameDef, but never NULL
    Catalog catalog;
    Journal *journal;
    GameCallbacks callbacks;
    GameObserver observer;
    Log log;
    Random random;
    uint64_t now_us;
    int64_t unix_s; // only dates records
    WorldClock clock;
} Environment;

void environment_report(const Environment *env, GameEvent event);

// Moves the world's clock on to `now_us`.
void environment_advance(Environment *env, uint64_t now_us);

// When a tick begins: now, for one that has begun, and NEVER_US for NEVER_TICK.
uint64_t environment_tick_us(const Environment *env, uint64_t tick);

// Call it along with every row that names a time, so that no stored timer grows in a crash.
void environment_store_clock(Environment *env);

// Stores the clock now and then; call it while any timer runs. Returns when it next has work.
uint64_t environment_keep_clock(Environment *env);

void environment_restore_clock(Environment *env, RowSource stored);
