// What one connection may cost the server.
#pragma once

#include "base/rate.h"

// For each step from connecting to logging in.
#define HANDSHAKE_STEP_TIMEOUT_US (5 * US_PER_S)

// How long the reason for a disconnect waits behind messages that wait for the disk.
#define CLOSING_TIMEOUT_US (2 * US_PER_S)

// State that could as well go later is paced to keep a player's queue under the first size. A
// player whose queue passes the second is dropped.
#define QUEUE_ROOM_BYTES ((size_t)16 * 1024)
#define QUEUE_SIZE_MAX ((size_t)4 * 1024 * 1024)

// The room while packets are paced. A crowd that joins at once would otherwise fill every queue,
// and leave the heap megabytes larger for good.
#define QUEUE_RUSH_ROOM_BYTES ((size_t)4 * 1024)

// Of the requests that queue behind one which waits for the database.
#define HELD_REQUESTS_SIZE_MAX ((size_t)256 * 1024)

// Connections whose reliable messages leave in one update, so that news for a whole crowd does not
// hold up its poses.
#define FLUSHES_PER_UPDATE 32

// Past this many reliable packets in a window, a player gets one a window, unless they are full.
#define PACING_WINDOW_US (100 * US_PER_MS)
#define PACING_PACKETS 500
#define PACING_FULL_SIZE 1024

// The broadcast quota: the reliable messages that one player may cause, summed over all who get
// them.
#define QUOTA_BYTES_PER_S (UINT64_C(128) * 1024)
#define QUOTA_BURST_BYTES (UINT64_C(1024) * 1024)
#define QUOTA_BYTES_PER_MESSAGE 16  // on top of its size, for the work of queueing it
#define QUOTA_BYTES_PER_REFUSAL 256 // so a client that never stops asking stays in debt

// Only the first of a burst is the player's own. The rest comes out of a quota that all share, or a
// few dozen who spent theirs together would stall a crowd.
#define QUOTA_OWN_BURST_BYTES (UINT64_C(256) * 1024)
#define QUOTA_SHARED_BURST_BYTES (2 * QUOTA_BURST_BYTES)

// Records from one client, and packets that hold none. An honest one sends under 100 a second.
#define RECORD_RATE ((RateLimit){.interval_us = 1000, .burst = 5000})

// Answers to `gatherctl ping`, for everyone together.
#define PING_RATE ((RateLimit){.interval_us = 1000, .burst = 200})

// How long the lane stays in use after a probe has proven it, and how often its token changes.
#define LANE_PROOF_US (3 * US_PER_S)
#define LANE_TOKEN_US (500 * US_PER_MS)

// Moves closer together than this are a stream, and are acknowledged only when one is repeated.
#define MOVE_STREAM_GAP_US (250 * US_PER_MS)
