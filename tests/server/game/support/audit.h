// Checks on a whole trial, for after any step.
#pragma once

#include "tests/server/game/support/trial.h"

// Bag, equipment and bank of each player, and then the ground.
#define AUDIT_HOLDERS (3 * SIGHT_PLAYERS + 1)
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

// Every holder has exactly what the ledger says went in and did not come out.
void audit_ledger(const Trial *trial, LedgerReplay *replay);

// What each player knows is what the server has.
void audit_sights(const Trial *trial);
