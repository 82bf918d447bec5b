// A game with a disk in memory and a few players, who all see each other.
//
// Every message goes through its wire form into a Sight. News of a change fails the test unless it
// waits for the commit that will store it. Each call ends by updating the game and committing.
#pragma once

#include "server/game/admin.h"
#include "tests/server/game/support/meadow.h"
#include "tests/server/game/support/sight.h"
#include "tests/support/memory_store.h"

// Slots.
enum {
    ANN,
    BOB,
    CAT
};

enum {
    STAGE_TICK_MS = 600,
    STAGE_SPEED_M_PER_S = 8,
    STAGE_HOP_M = 10,
    STAGE_RANGE_M = 220
};

typedef struct {
    Game *game;
    GameRules rules;
    Journal journal; // nothing is committed while it is failing
    MemoryStore *store;
    uint64_t seed;
    uint64_t now_us;
    uint64_t due_us;
    uint32_t wake_ups;
    Error error; // of the last call on the admin that failed

    bool online[SIGHT_PLAYERS];
    bool joining;
    uint16_t sequence;
    CommitNumber awaited;        // the latest that any message has waited for
    int64_t room[SIGHT_PLAYERS]; // how many more messages each queue takes
    Sight sights[SIGHT_PLAYERS];
} Stage;

// Ann and Bob have joined.
Stage *stage_create(Content *content, uint64_t seed);
void stage_destroy(Stage *stage);

// A crash, and a start from what was committed. Nobody is online afterwards.
void stage_restart(Stage *stage, Content *content);

void stage_join(Stage *stage, uint16_t slot);
void stage_leave(Stage *stage, uint16_t slot);

// --- Time. ---

void stage_settle(Stage *stage);

// These wake the game only when it asked to be.
void stage_run_ms(Stage *stage, uint64_t ms);
void stage_run_ticks(Stage *stage, uint64_t ticks);

// The game is not woken until the end.
void stage_stall_ms(Stage *stage, uint64_t ms);

// --- Players. Each returns the word of the refusal, or "". ---

const char *stage_request(Stage *stage, uint16_t slot, Message request);
const char *stage_gather(Stage *stage, uint16_t slot, uint32_t resource_id);
const char *stage_equip(Stage *stage, uint16_t slot, const char *item);
const char *stage_unequip(Stage *stage, uint16_t slot, const char *equipment_slot);
const char *stage_drop(Stage *stage, uint16_t slot, const char *item, uint32_t quantity);
const char *stage_pick_up(Stage *stage, uint16_t slot, uint32_t pile_id);
const char *stage_deposit(Stage *stage, uint16_t slot, const char *item, uint32_t quantity);
const char *stage_withdraw(Stage *stage, uint16_t slot, const char *item, uint32_t quantity);
const char *stage_use_door(Stage *stage, uint16_t slot, uint32_t fixture_id);
const char *stage_move(Stage *stage, uint16_t slot, Root root);

// --- The operator. These fail the test if they are refused. ---

void stage_give(Stage *stage, uint16_t slot, const char *item, uint32_t quantity);
void stage_take(Stage *stage, uint16_t slot, const char *item, uint32_t quantity);
void stage_set_level(Stage *stage, uint16_t slot, const char *skill, uint32_t level);
void stage_teleport(Stage *stage, uint16_t slot, const char *space, Position position);
uint32_t stage_spawn(Stage *stage, const char *kind, Position position);
void stage_reload(Stage *stage, Content *content);

// --- Looking. ---

// On the ground, in metres.
Position stage_at(double x_m, double z_m);

uint32_t stage_number(const Stage *stage, ContentTable table, const char *id);

// As the player knows them.
uint32_t stage_in_bag(const Stage *stage, uint16_t slot, const char *item);
uint32_t stage_in_bank(const Stage *stage, uint16_t slot, const char *item);
SkillUpdatedMessage stage_skill(const Stage *stage, uint16_t slot, const char *skill);

// Ids, as `viewer` knows them; "" for nothing.
const char *stage_tool_seen(const Stage *stage, uint16_t viewer, uint16_t slot);
const char *stage_equipped_seen(const Stage *stage, uint16_t viewer, uint16_t slot,
                                const char *equipment_slot);

// The ledger's rows with this cause.
uint32_t stage_ledger_count(const Stage *stage, const char *cause);
