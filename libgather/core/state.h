// All that a client is made of.
//
// The modules that are included here own one part each, and know nothing of the rest. The files
// that include this one join the parts, behind the public functions and the link's calls.
#pragma once

#include "base/rate.h"
#include "libgather/core/catalog.h"
#include "libgather/core/client_limits.h"
#include "libgather/core/object_table.h"
#include "libgather/core/outbox.h"
#include "libgather/core/players.h"
#include "libgather/core/voice_state.h"
#include "libgather/core/world.h"

// What the server has been told over this connection.
typedef struct {
    uint32_t body_sequence;
    uint32_t hands_sequence;
    Rate body_rate;
    Rate hands_rate;
    uint64_t body_sent_us;
    bool drawn;
    bool head_active;
    bool hands_active;

    LiveChannels live;
    uint32_t frame_count;
    uint64_t frame_us;   // when the last was sent
    uint64_t changed_us; // when the pose last differed from it
    PoseHistory frames;
} PosesSent;

typedef struct {
    bool drawn;
    bool menu_open;
    uint64_t menu_closed_us;
    PosesSent sent;
} PoseSender;

// The face that was last sent.
typedef struct {
    Rate rate;
    uint64_t sent_us;
    uint64_t changed_us;
    PackedFace face;
} SentFace;

// What every poll and pose touches comes first. A load test has thousands of clients.
struct GatherClient {
    uint64_t status_due_us;
    GatherPoseMode pose_mode;
    GatherStats stats;
    ClientOutbox outbox;
    PoseSender sender;
    PoseDecoder decoder;
    ClientPlayers players;
    ClientConnection connection;
    EventQueue events;

    // What the game has asked for. It outlasts a connection.
    uint32_t next_request_id;
    bool tracking_hidden;
    PoseFollow follow;
    uint32_t budget_kbit_per_s;

    ClientVoice voice;
    SentFace sent_face;
    ClientCatalog catalog;
    ClientWorld world;
    RowTable objects; // of ClientObject
    uint8_t batch[BATCH_SIZE_MAX];
};

// The server's clock when the last poll began, which is the time that a frame shows.
static inline double client_now_ms(const GatherClient *client) {
    return server_clock_exact_ms(&client->connection.clock, client->connection.polled_us);
}
