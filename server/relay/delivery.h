// Fills a receiver's batches. The work is in proportion to what is sent, not to the crowd: nothing
// is queued, and a receiver only remembers which version it has of each sender.
#pragma once

#include "server/relay/state.h"

// There is something new for a receiver who may be asleep.
void delivery_wake(Relay *relay, uint16_t slot);

// The receiver is owed every entry again, but for those that are about to change anyway.
void delivery_owe_all(Relay *relay, Player *receiver);

// The receiver is next.
void delivery_prefetch(const Player *receiver);

// Sends one batch, and schedules the next unless the receiver is owed no more.
void delivery_send(Relay *relay, Player *receiver);

// What the receiver may be sent just now.
float delivery_bytes_per_s(const Relay *relay, const Player *receiver);
