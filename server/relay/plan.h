// Shares a receiver's budget among its senders, by distance. Ranking them costs far more than a
// batch does, so a plan stands for many batches.
#pragma once

#include "server/relay/state.h"

// Renews as much of the plan as is due. `bytes_per_s` is what the receiver has for entries.
void plan_update(const Relay *relay, Player *receiver, float bytes_per_s);

// Ends the plan, so that the receiver's `sent` is whole.
void plan_clear(Player *receiver);

// Has the plan made again shortly.
void plan_hasten(const Relay *relay, Player *receiver);

// The sender has appeared, or jumped, which matters at once if that was close by.
void plan_notice(const Relay *relay, Player *receiver, uint16_t slot);

// The receiver no longer sees this sender.
void plan_forget(Player *receiver, uint16_t slot);
