// Shares a receiver's budget among its senders, by distance. Ranking them costs far more than a
// batch does, so a plan stands for many batches.
#pragma once

#include "server/relay/state.h"

// `bytes_per_s` is what the receiver has for entries.
void plan_make(Relay *relay, Player *receiver, float bytes_per_s);
