// A relay on simulated time, with players who send poses and remember what they are sent.
//
// It fails the test if an announcement is repeated or missing, or an entry names someone unseen,
// cannot be decoded or is not the frame that was sent.
#pragma once

#include "base/random.h"
#include "protocol/pose/block.h"
#include "protocol/pose/request.h"
#include "server/relay/relay.h"

#define STAGE_PLAYERS_MAX 1000
#define STAGE_BODIES 64
#define STAGE_ID_OF(slot) ((uint32_t)(slot) + 100)

// What one player knows of another.
typedef struct {
    bool is_seen;
    uint8_t generation;
    uint32_t announcements;
    Root root;
    uint32_t bodies;      // each counted once
    uint32_t fine_bodies; // within 3 mm, or 0.1 degrees from where the viewer stands
    uint32_t level;
    uint32_t sequence;
    uint32_t age_max_ms;
    uint32_t hand_poses;
    uint32_t states;
    PoseState state;
} Known;

// The way to one player.
typedef struct {
    bool is_queue_full; // announcements are refused
    bool is_held;       // announcements are late, so entries are dropped
    double loss;
    uint32_t kbit_per_s; // 0 for no limit
    uint32_t buffer_ms;  // before that limit
    bool reports;
    uint32_t report_lag_max_ms; // a report or an acknowledgement is out of date by up to this much
    uint64_t busy_until_us;
    uint64_t datagrams;
    uint64_t bytes; // sent, with IP and UDP headers
    uint64_t dropped;
    struct {
        uint64_t arrives_us;
        uint32_t number;
        PoseAck ack; // as it stands once this has arrived
    } under_way[1024];
    uint32_t queued;
    PoseReport report; // `opened` is also the next of `under_way` to arrive
} StageLink;

typedef struct {
    bool has_joined;
    bool streams; // a body, 30 times a second
    uint32_t sequence;
    uint32_t hands_sequence;
    Root root;
    StageLink link;
    PoseDecoder decoder;
    Known *known; // by slot; NULL for an extra, who reads nothing
} StagePlayer;

typedef struct {
    Relay *relay;
    RelayRules rules;
    uint64_t now_us;
    uint64_t next_us;  // as relay_update last returned
    uint32_t stall_ms; // after each update, for a server that is short of time
    Random random;
    PoseFrame bodies[STAGE_BODIES]; // a loop of motion, by sequence
    uint8_t coded[POSE_DELTA_SIZE_MAX];
    StagePlayer players[STAGE_PLAYERS_MAX];
} Stage;

// The range is 100 m and the budget 1 Mbit/s.
Stage *stage_create(void);
void stage_destroy(Stage *stage);

void stage_join(Stage *stage, uint16_t slot, double x_m, double z_m);
void stage_leave(Stage *stage, uint16_t slot);
void stage_move(Stage *stage, uint16_t slot, uint32_t space, double x_m, bool is_jump);

// Fills a circle 40 m across with players who stream. Slot 0 stands in the middle, and slot 1 at
// the edge; the others are extras.
void stage_crowd(Stage *stage, uint16_t count);

void stage_run(Stage *stage, uint32_t ms);

// Forgets the counts of poses and bytes.
void stage_start_counting(Stage *stage);

// The player's next pose, valid until the test spoils it.
PoseRequest stage_body(Stage *stage, uint16_t slot, PoseRecordType type);
PoseRequest stage_hands(Stage *stage, uint16_t slot, bool drawn);
bool stage_send(Stage *stage, uint16_t slot, PoseRequest request);
