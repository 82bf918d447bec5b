// The thread that keeps a world's lease, and collects its messages.
//
// It has a connection of its own, so no slow commit lets the lease run out. Messages wait in a
// table until it has them, and NOTIFY only wakes it, so a lost connection loses none.
#pragma once

#include "server/journal/worlds.h"
#include "server/os/store/postgres/session.h"

typedef struct Lease Lease;

// Takes over the session in which the world was started with this fencing number. The thread calls
// `wake`, which may be NULL, when a message has come.
Lease *lease_start(Session session, int64_t fence, void (*wake)(void *context), void *context);

// Ends the world, which lets go of all that it holds. If the database is out of reach, that happens
// when the lease runs out.
void lease_stop(Lease *lease);

// Any thread may call these.
bool lease_is_lost(Lease *lease, Error *why);
bool lease_take_message(Lease *lease, WorldMessage *message);
