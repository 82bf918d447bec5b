// A game with a disk in memory and a few players, who all see each other.
//
// Every message goes through its wire form into a ClientView. News of a change fails the test
// unless it waits for the commit that will store it. Each call ends by updating the game and
// committing.
#pragma once

#include "server/game/admin.h"
#include "server/journal/memory_store.h"
#include "tests/server/game/support/client_view.h"
#include "tests/server/game/support/meadow.h"

// Slots.
enum {
    ANN,
    BOB,
    CAT
};

enum {
    TRIAL_TICK_MS = 600,
    TRIAL_SPEED_M_PER_S = 8,
    TRIAL_HOP_M = 10,
    TRIAL_RANGE_M = 220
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

    bool online[VIEW_PLAYERS];
    bool joining;
    uint16_t sequence;
    CommitNumber awaited;       // the latest that any message has waited for
    int64_t room[VIEW_PLAYERS]; // how many more messages each queue takes
    ClientView views[VIEW_PLAYERS];
} Trial;

// Ann and Bob have joined.
Trial *trial_create(Content *content, uint64_t seed);
void trial_destroy(Trial *trial);

// A crash, and a start from what was committed. Nobody is online afterwards.
void trial_restart(Trial *trial, Content *content);

void trial_join(Trial *trial, uint16_t slot);
void trial_leave(Trial *trial, uint16_t slot);

// --- Time. ---

void trial_settle(Trial *trial);

// These wake the game only when it asked to be.
void trial_run_ms(Trial *trial, uint64_t ms);
void trial_run_ticks(Trial *trial, uint64_t ticks);

// The game is not woken until the end.
void trial_stall_ms(Trial *trial, uint64_t ms);

// --- Players. Each returns the word of the refusal, or "". ---

const char *trial_request(Trial *trial, uint16_t slot, Message request);
const char *trial_gather(Trial *trial, uint16_t slot, uint32_t resource_id);
const char *trial_equip(Trial *trial, uint16_t slot, const char *item);
const char *trial_unequip(Trial *trial, uint16_t slot, const char *equipment_slot);
const char *trial_drop(Trial *trial, uint16_t slot, const char *item, uint32_t quantity);
const char *trial_pick_up(Trial *trial, uint16_t slot, uint32_t pile_id);
const char *trial_deposit(Trial *trial, uint16_t slot, const char *item, uint32_t quantity);
const char *trial_withdraw(Trial *trial, uint16_t slot, const char *item, uint32_t quantity);
const char *trial_use_door(Trial *trial, uint16_t slot, uint32_t fixture_id);
const char *trial_move(Trial *trial, uint16_t slot, Root root);

// --- The operator. These fail the test if they are refused. ---

void trial_give(Trial *trial, uint16_t slot, const char *item, uint32_t quantity);
void trial_take(Trial *trial, uint16_t slot, const char *item, uint32_t quantity);
void trial_set_level(Trial *trial, uint16_t slot, const char *skill, uint32_t level);
void trial_teleport(Trial *trial, uint16_t slot, const char *space, Position position);
uint32_t trial_spawn(Trial *trial, const char *kind, Position position);
void trial_reload(Trial *trial, Content *content);

// --- Looking. ---

// On the ground, in metres.
Position trial_at(double x_m, double z_m);

uint32_t trial_number(const Trial *trial, ContentTable table, const char *id);

// As the player knows them.
uint32_t trial_in_bag(const Trial *trial, uint16_t slot, const char *item);
uint32_t trial_in_bank(const Trial *trial, uint16_t slot, const char *item);
SkillUpdatedMessage trial_skill(const Trial *trial, uint16_t slot, const char *skill);

// Ids, as `viewer` knows them; "" for nothing.
const char *trial_tool_seen(const Trial *trial, uint16_t viewer, uint16_t slot);
const char *trial_equipped_seen(const Trial *trial, uint16_t viewer, uint16_t slot,
                                const char *equipment_slot);

// The ledger's rows with this cause.
uint32_t trial_ledger_count(const Trial *trial, const char *cause);
