// When each receiver is sent a batch, and how large it may be.
#pragma once

#include "server/relay/state.h"

// There is something new for a receiver who may be asleep.
void delivery_wake(Relay *relay, uint16_t slot);

// The receiver is owed every entry again, but for those that are about to change anyway.
void delivery_owe_all(Relay *relay, Player *receiver);

// Sends a slice of the batches that are due. A receiver who is still owed more stays awake.
void delivery_send_due(Relay *relay);

// What the receiver may be sent just now.
float delivery_bytes_per_s(const Relay *relay, const Player *receiver);
