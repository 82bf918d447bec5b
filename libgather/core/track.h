// One remote player's last few roots and poses, and what lies between them. Poses stay frames until
// they are played. Times are as in timeline.h.
#pragma once

#include "gather/presence.h"
#include "libgather/core/timeline.h"
#include "protocol/face.h"
#include "protocol/pose/frame.h"

typedef enum {
    TRACK_NOTHING,
    TRACK_BODIES,
    TRACK_HANDS
} TrackContent;

// One remote player's last few faces. A zeroed one is empty.
typedef struct {
    Timeline times;
    PackedFace faces[TIMELINE_SAMPLES];
} FaceTrack;

typedef struct {
    Timeline root_times; // empty until they first move
    Root roots[TIMELINE_SAMPLES];
    Root root;           // the newest
    double root_time_ms; // when that was last known to hold

    TrackContent content;
    Timeline pose_times;
    bool is_at_rest; // the last two poses are the same
    PoseFrame poses[TIMELINE_SAMPLES];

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
void track_add_pose(Track *track, double now_ms, double time_ms, const PoseFrame *frame);

// Drops the poses, if they are of this sort.
void track_drop(Track *track, TrackContent content);

// What it holds, having dropped what is stale.
TrackContent track_content(Track *track, double now_ms);

// Sets the position, yaw, velocity and delay.
void track_play_root(Track *track, double now_ms, GatherPresence *presence);

// Each needs poses of its sort.
void track_play_body(Track *track, double now_ms, GatherBodyPose *body);
void track_play_hands(Track *track, double now_ms, GatherHandPose *hands);
