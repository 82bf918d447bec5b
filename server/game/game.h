// The rules of one world: its characters, items, skills, resources and movement.
//
// Every character is in memory, online or not. One who is online also has a slot, which the host
// chose. Changes go to the journal, and what players should hear goes to the sink.
#pragma once

#include "base/log.h"
#include "protocol/message.h"
#include "protocol/reach.h"
#include "server/game/ruling.h"
#include "server/game/types.h"
#include "server/journal/journal.h"

typedef struct Content Content;

// No function of the sink calls back into the game. `after` is the commit that the message reports.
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
} GameSink;

typedef struct {
    uint32_t tick_ms;
    float speed_max_m_per_s;
    float hop_max_m;
    float resource_range_m;
    bool accept_swings; // at every resource, and not only where content says so
} GameRules;

typedef struct {
    Content *content; // the game takes it over
    GameRules rules;
    uint64_t seed;
    Journal *journal;
    RowSource stored;
    GameSink sink;
    Log log;
    uint64_t now_us;
    int64_t unix_s;
} GameDef;

// What others need to show an online player. Its strings last until the next call into the game.
typedef struct {
    uint32_t space;
    Root root;
    Appearance appearance;
    CommitNumber last_change; // of anything that game_describe reports
} GamePresence;

Game *game_create(const GameDef *def);
void game_destroy(Game *game);

void game_set_rules(Game *game, const GameRules *rules);

// Every other call takes place at this time. `unix_s` only dates records.
void game_set_time(Game *game, uint64_t now_us, int64_t unix_s);

// Runs what is due, and returns when it next has work.
uint64_t game_update(Game *game);

// Stores the world's clocks, so that its timers go on from here after a stop.
void game_checkpoint(Game *game);

// Brings a character online, making it if it is new, and sends it the catalog, its place and its
// belongings. It calls no `moved`: the host asks for the presence afterwards.
void game_join(Game *game, uint16_t slot, uint32_t player_id, const Appearance *appearance);

// Whether the scenery around a player who joined has all been sent.
bool game_is_synced(const Game *game, uint16_t slot);

// Ends their session, stores their place and frees the slot.
void game_leave(Game *game, uint16_t slot);

GamePresence game_presence(const Game *game, uint16_t slot);

// Writes the records that follow `playerEntered`: equipment, cosmetics and the tool in hand, where
// there are any. They fit in RECORD_SIZE_MAX.
void game_describe(const Game *game, uint16_t slot, Stream *records);

// Takes the move, or ignores or corrects it. The host acknowledges it either way.
void game_move(Game *game, uint16_t slot, const MoveMessage *move);

// Carries out a request that server/host/requests.c has admitted, or says why not.
typedef Ruling GameHandler(Game *game, Player *player, const Message *request);

// Counts an action against the player's rate. Returns false if it sent a refusal, for that rate or
// because storage is needed and fails.
bool game_admit(Game *game, uint16_t slot, MessageType request, bool is_action, bool needs_storage);

// Calls the handler for this player. Returns false if it sent the handler's refusal.
bool game_handle(Game *game, uint16_t slot, GameHandler *handler, const Message *request);

// Stores a new appearance, for the host to announce.
Ruling game_set_appearance(Game *game, Player *player, const Message *request);

// Whether a swing could land from where the player stands. It is cheap, so that the poses of
// everyone else need not be decoded.
bool game_wants_reach(const Game *game, uint16_t slot);
void game_reach(Game *game, uint16_t slot, const Reach *reach);
