// The stream of poses: each player's root, and their body or their head and hands.
#pragma once

#include "protocol/reach.h"
#include "server/relay/status.h"
#include "server/relay/streams/stream_kind.h"

typedef struct Poses Poses;

extern const StreamKind POSE_STREAM;

// A hint: a pose will soon come from this slot, which need not have joined.
void poses_prefetch_sender(const Poses *poses, uint16_t slot);

// From the player's newest pose. Returns false while they are not tracked.
bool poses_reach(const Poses *poses, uint16_t slot, Reach *reach);

// The fields that are about poses; the others are 0.
RelayCounters poses_totals(const Poses *poses);
RelayPlayerStatus poses_status(const Poses *poses, uint16_t slot);
