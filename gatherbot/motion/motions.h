// Loops of ready poses, built in or read from BVH files, and one bot's way through them.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"
#include "gatherbot/motion/actions.h"

enum {
    MOTION_HZ = 30,
    CLIPS_MAX = 256,
    CLIP_SECONDS_MAX = 60, // the rest of a longer clip is left out
    CLIP_FILE_SIZE_MAX = 64 << 20
};

typedef struct {
    GatherBodyPose *frames;
    uint32_t frame_count;
    bool seamless;       // its end leads into its start
    float speed_m_per_s; // of a clip's performer over the ground
} Motion;

typedef struct {
    Motion actions[ACTION_COUNT];
    ARRAY(Motion) clips;
    const Motion *walking_clip; // NULL if none of them is a walk
} Motions;

// A zeroed one has played nothing.
typedef struct {
    const Motion *motion;
    uint32_t frame;
    const GatherBodyPose *shown;
    const GatherBodyPose *fading; // the last frame of what came before
    uint32_t fade_frames_left;
} MotionPlayer;

// `folder` may be NULL. A file in it that cannot be played is named on standard error; it is a
// failure only if none can. The caller calls motions_free either way.
bool motions_load(Motions *motions, const char *folder, bool fingers, Error *error);
void motions_free(Motions *motions);

// Goes on to the next frame of `motion`, or fades to its frame `start`.
void motion_advance(MotionPlayer *player, const Motion *motion, uint32_t start);

// The present pose, for a figure of this height. A copy of the player gives the same one later.
void motion_pose(const MotionPlayer *player, float height_m, GatherBodyPose *body);

// What trackers add: a standard deviation of 0.5 mm on each axis of each place, and of 0.1 degrees
// about each axis of each bone that travels.
void motion_add_noise(GatherBodyPose *body, Random *random);

// How far apart two poses put their worst joint, on the standard figure at this height. The places
// of the head and hands count as joints too.
float motion_worst_joint_m(const GatherBodyPose *a, const GatherBodyPose *b, float height_m);
