// All that a client is made of. Only the files of the core include this.
#pragma once

#include "libgather/core/belongings.h"
#include "libgather/core/catalog.h"
#include "libgather/core/connection.h"
#include "libgather/core/event_queue.h"
#include "libgather/core/lane.h"
#include "libgather/core/limits.h"
#include "libgather/core/outbox.h"
#include "libgather/core/players.h"
#include "libgather/core/scenery.h"
#include "libgather/core/server_clock.h"
#include "libgather/core/tracking.h"
#include "libgather/unstable.h"
#include "protocol/pose/request.h"

// What every poll and pose touches comes first, on a few cache lines. A load test has thousands.
struct GatherClient {
    ClientLink link;
    uint64_t polled_us;   // when the last poll began
    uint64_t poll_gap_us; // since the one before
    uint64_t status_due_us;
    GatherPoseMode pose_mode;
    GatherSession session;
    GatherStats stats;
    Lane lane;
    Outbox outbox;
    Tracking tracking;
    ClientPlayers players;
    ServerClock clock;
    Connection connection;
    EventQueue events;

    // What the game has asked for. It outlasts a connection.
    bool tracking_hidden;
    PoseFollow follow;
    uint32_t budget_kbit_per_s;

    char server_name[SENTENCE_LENGTH_MAX + 1];
    Catalog catalog;
    ClientScenery scenery;
    ClientBelongings belongings;
};

// The server's clock when the last poll began, which is the time that a frame shows.
static inline double client_now_ms(const GatherClient *client) {
    return server_clock_exact_ms(&client->clock, client->polled_us);
}
