// The rules of one world: its characters, items, skills, resources and movement.
//
// The host decides which characters are in memory. One who is online also has a slot, which the
// host chose. Changes go to the journal, and what players should hear goes to the callbacks.
#pragma once

#include "protocol/reach.h"
#include "server/game/environment.h"
#include "server/game/refusal.h"

typedef struct Game Game;
typedef struct Character Character;

typedef struct {
    Content *content; // the game takes it over
    GameRules rules;
    // Borrowed: the name that its instances share, among the worlds of one database. Or NULL.
    const char *world;
    uint64_t seed;
    Journal *journal;
    RowSource stored;
    GameCallbacks callbacks;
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

// Puts new content in force, with players online, and takes it over; or fails and changes nothing.
bool game_adopt_content(Game *game, Content *content, Error *error);

// Makes a bare space that content does not have, and returns its number.
uint32_t game_make_space(Game *game, const char *id);

// Every other call takes place at this time. `unix_s` only dates records.
void game_set_time(Game *game, uint64_t now_us, int64_t unix_s);

// Runs what is due, and returns when it next has work.
uint64_t game_update(Game *game);

// Stores the world's clocks, so that its timers go on from here after a stop.
void game_checkpoint(Game *game);

// Takes in a player's rows of the CHARACTER_TABLES. Returns NULL if there are none.
Character *game_load_character(Game *game, uint32_t player_id, RowSource rows);

// Brings a loaded character online, or makes one for a player who has none, and sends it the
// catalog, its place and what it has. It calls no `moved`: the host asks for the presence
// afterwards.
void game_join(Game *game, uint16_t slot, uint32_t player_id, const Appearance *appearance);

// Puts a character who is in memory at a place of this world's; or at a spawn point, as far as
// content has no such place.
void game_arrive(Game *game, uint32_t player_id, const WorldPlace *place);

// Whether the entities around a player who joined have all been sent.
bool game_is_synced(const Game *game, uint16_t slot);

// Ends their session, stores their place and frees the slot.
void game_leave(Game *game, uint16_t slot);

GamePresence game_presence(const Game *game, uint16_t slot);

// Writes the records that follow `playerEntered`: equipment, cosmetics and the tool in hand, where
// there are any. They fit in RECORD_SIZE_MAX.
void game_describe(const Game *game, uint16_t slot, Stream *records);

// Takes the move, or ignores or corrects it. The host acknowledges it either way.
void game_move(Game *game, uint16_t slot, const MoveMessage *move);

// Carries out a request that server/host/requests.c has admitted, or says why not. handlers.h
// lists them.
typedef Refusal GameHandler(Game *game, Character *character, const Message *request);

// Counts an action against the player's rate. Returns false if it sent a refusal, for that rate or
// because storage is needed and fails.
bool game_admit(Game *game, uint16_t slot, MessageType request, bool is_action, bool needs_storage);

// Calls the handler for this player. Returns false if it sent the handler's refusal.
bool game_handle(Game *game, uint16_t slot, GameHandler *handler, const Message *request);

// Whether a swing could land from where the player stands. It is cheap, so that the poses of
// everyone else need not be decoded.
bool game_wants_reach(const Game *game, uint16_t slot);
void game_reach(Game *game, uint16_t slot, const Reach *reach);
