// Checks on a whole trial, for after any step.
#pragma once

#include "tests/server/game/support/trial.h"

// Bag, equipment and bank of each player, then the ground, and last what is on its way from one
// player to another, which must always add up to nothing.
#define AUDIT_HOLDERS (3 * VIEW_PLAYERS + 2)
#define AUDIT_NUMBERS 32 // more than any table of the meadow has

// By the game's numbers, which a restart changes.
typedef struct {
    int64_t counts[AUDIT_HOLDERS][AUDIT_NUMBERS];
} Holdings;

// Replays the stored ledger, and keeps its place. A zeroed one starts from the first row.
typedef struct {
    size_t rows_read;
    Holdings holdings;
} LedgerReplay;

// How many of an item the server has, anywhere.
int64_t audit_total(const Trial *trial, uint32_t item);

// Enters the rows that are new.
void audit_replay(const Trial *trial, LedgerReplay *replay);

// Every holder has exactly what the ledger says went in and did not come out. The game
// does not record what players move among their own holders, so a test adds those rows itself.
void audit_ledger(const Trial *trial, LedgerReplay *replay);

// What each player knows is what the server has.
void audit_views(const Trial *trial);
