// One remote player's last few roots and poses, and what lies between them. Poses stay packed until
// they are played. Times are as in timeline.h.
#pragma once

#include "gather/presence.h"
#include "libgather/core/faces.h"
#include "libgather/core/timeline.h"
#include "protocol/pose/types.h"
#include "protocol/root.h"

typedef enum {
    TRACK_NOTHING,
    TRACK_BODIES,
    TRACK_HANDS
} TrackContent;

typedef struct {
    uint8_t size;
    uint8_t bytes[POSE_PACKED_SIZE_MAX];
} TrackPose;

typedef struct {
    Timeline root_times; // empty until they first move
    Root roots[TIMELINE_SAMPLES];
    Root root;           // the newest
    double root_time_ms; // when that was last known to hold

    TrackContent content;
    Timeline pose_times;
    TrackPose poses[TIMELINE_SAMPLES];

    FaceTrack face;

    uint64_t settled_us; // on the client's clock: when the arms may return after a sheathe
    bool refused;        // the game cannot show their body
    GatherBodyStats stats;
} Track;

// Release it with free. NULL if memory ran out.
Track *track_create(Root root);

// Starts afresh from here, with nothing in between.
void track_jump(Track *track, Root root);

// Returns false, and does nothing, if a later root is known.
bool track_add_root(Track *track, double now_ms, double time_ms, Root root);

// The pose replaces any of the other sort.
void track_add_pose(Track *track, double now_ms, double time_ms, TrackContent content,
                    PackedPose pose);

// Drops the poses, if they are of this sort.
void track_drop(Track *track, TrackContent content);

// What it holds, having dropped what is stale.
TrackContent track_content(Track *track, double now_ms);

// Sets the position, yaw, velocity and delay.
void track_play_root(Track *track, double now_ms, GatherPresence *presence);

// Each needs poses of its sort, and returns false if they cannot be unpacked.
bool track_play_body(Track *track, double now_ms, GatherBodyPose *body);
bool track_play_hands(Track *track, double now_ms, GatherHandPose *hands);
