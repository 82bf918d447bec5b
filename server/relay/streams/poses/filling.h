// Fills one receiver's burst with the entries that they are owed, ring by ring.
//
// The work is in proportion to what is sent, not to the crowd.
#pragma once

#include "server/relay/streams/poses/entry_cache.h"
#include "server/relay/streams/poses/receiver.h"
#include "server/relay/streams/poses/sweep.h"
#include "server/relay/streams/stream_kind.h"

// A sender who is sent no entries is told this often, in frames, which the server has.
#define UNACKNOWLEDGED_MAX 8

// Where entries come from.
typedef struct {
    PoseSenders senders;
    Sweeps sweeps;
    EntryCache cache;
} EntrySources;

// Returns whether the receiver is then known to be owed nothing.
bool filling_fill(PoseReceiver *receiver, EntrySources *sources, const StreamTurn *turn,
                  Burst *burst);

// A hint: the receiver's turn is this many away, 2, 1 and then 0.
void filling_prefetch(const PoseReceiver *receiver, int turns_ahead);
