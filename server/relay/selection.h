// Chooses the entries of one batch. The work is in proportion to what is sent, not to the crowd:
// nothing is queued, and a receiver only remembers which version it has of each sender.
#pragma once

#include "server/relay/batch.h"

typedef struct {
    Relay *relay;
    Player *receiver;
    EntryBatch batch;
    uint16_t now_ms;
    uint16_t coarse_age_max_ms;
    uint32_t poses; // in it, that the receiver had not been sent before
} Selection;

void selection_prefetch(const Relay *relay, const Player *receiver);

// Fills an empty batch by the receiver's plan, `elapsed_us` after the last. Returns whether the
// receiver is then known to be owed nothing.
bool selection_fill(Selection *selection, uint64_t elapsed_us);
