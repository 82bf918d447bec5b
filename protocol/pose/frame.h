// A frame is one moment of a player, as integers: their root, and their body or hand pose as
// *channels*. A step of any channel moves the body by about the same distance, so one step size can
// serve them all, and what does not move the body much gets few bits.
#pragma once

#include "gather/pose.h"
#include "protocol/pose/types.h"
#include "protocol/root.h"

typedef enum {
    POSE_KIND_NONE, // only a root
    POSE_KIND_BODY,
    POSE_KIND_HANDS
} PoseKind;

// Channels come in threes, and those in groups. Each group begins at a multiple of eight, so that
// loops over channels vectorise with no remainder.
enum {
    POSE_CHANNEL_TORSO = 3, // after the hips' place; then the rest of the first twenty bones
    POSE_CHANNEL_LIMBS = 21,
    POSE_CHANNEL_EXTRAS = 64, // toes, the places of head and hands, grips and face
    POSE_CHANNEL_LEFT_FINGERS = 104,
    POSE_CHANNEL_RIGHT_FINGERS = 152,
    POSE_CHANNELS_MAX = 200,
    POSE_GROUPS_MAX = 4,

    POSE_HISTORY_FRAMES = 32
};

// What seldom changes from one frame to the next. It has no padding, so it can be compared whole.
typedef struct {
    uint8_t kind;  // a PoseKind
    uint8_t flags; // a body's parts, or a hand pose's flags
    uint8_t generation;
    uint8_t holds[GATHER_HAND_COUNT];
    uint8_t unused[3];
    // A bit for each channel of a group that may be other than 0. Hinges and absent bones leave
    // many that never are, and those cost nothing.
    uint64_t live[POSE_GROUPS_MAX];
} PoseShape;

// Only the first pose_frame_size bytes count, and a history keeps no more.
typedef struct {
    uint32_t sequence;
    uint32_t time_ms;      // of the capture, on the pose clock
    uint32_t root_time_ms; // when the root came to be as given
    Root root;
    uint32_t level; // of accuracy, that the channels have been rounded to; see delta.h
    PoseShape shape;
    int16_t channels[POSE_CHANNELS_MAX];
} PoseFrame;

static inline unsigned pose_group_start(unsigned group) {
    static const uint8_t STARTS[POSE_GROUPS_MAX + 1] = {
        0, POSE_CHANNEL_EXTRAS, POSE_CHANNEL_LEFT_FINGERS, POSE_CHANNEL_RIGHT_FINGERS,
        POSE_CHANNELS_MAX};
    return STARTS[group];
}

static inline unsigned pose_group_count(const PoseShape *shape) {
    bool has_fingers = shape->kind == POSE_KIND_BODY && (shape->flags & GATHER_POSE_FINGERS);
    return shape->kind == POSE_KIND_NONE ? 0 : has_fingers ? POSE_GROUPS_MAX : 2;
}

static inline unsigned pose_channel_count(const PoseFrame *frame) {
    return pose_group_start(pose_group_count(&frame->shape));
}

static inline size_t pose_frame_size(const PoseFrame *frame) {
    return offsetof(PoseFrame, channels) + pose_channel_count(frame) * sizeof(int16_t);
}

// A short name by which each end can tell the other which of a sender's frames it means. Never 0
// for a frame with a pose.
static inline uint16_t pose_frame_tag(const PoseFrame *frame) {
    uint32_t tag = (uint32_t)frame->shape.kind << 14 | (frame->sequence & 0x3fff);
    return (uint16_t)(frame->shape.kind == POSE_KIND_NONE ? 0 : tag);
}

void pose_frame_copy(PoseFrame *to, const PoseFrame *from);

// Each takes a valid pose. The sequence, the times and the root are left 0.
void pose_frame_from_body(PoseFrame *frame, const GatherBodyPose *body);
void pose_frame_from_hands(PoseFrame *frame, const GatherHandPose *hands);

// Each takes any frame of its kind, and fills the whole pose, with unit rotations.
void pose_frame_to_body(const PoseFrame *frame, GatherBodyPose *body);
void pose_frame_to_hands(const PoseFrame *frame, GatherHandPose *hands);

// Whether a stranger's frame has a pose that is within reach.
bool pose_frame_is_valid(const PoseFrame *frame);

// Whether the two have the same sort of pose, and no channel differs by more than `tolerance`.
bool pose_frames_match(const PoseFrame *a, const PoseFrame *b, int tolerance);

// Keeps a stream's live channels live while they pass through 0, since each change to them must be
// sent. A zeroed one has seen no frame.
typedef struct {
    uint32_t frames;
    uint64_t seen[2][POSE_GROUPS_MAX]; // in this run of frames and the one before
} LiveChannels;

void pose_frame_keep_live(PoseFrame *frame, LiveChannels *live);

// The last frames of one player, by their number modulo POSE_HISTORY_FRAMES. A zeroed one is empty.
typedef struct {
    uint8_t *frames; // its owner frees this
    size_t stride;   // the size of the largest so far
    uint16_t tags[POSE_HISTORY_FRAMES];
} PoseHistory;

// Returns false if memory ran out. It may move the other frames.
bool pose_history_put(PoseHistory *history, uint32_t number, const PoseFrame *frame);

// A frame must have been put there.
static inline const PoseFrame *pose_history_at(const PoseHistory *history, uint32_t number) {
    return (const PoseFrame *)(history->frames + number % POSE_HISTORY_FRAMES * history->stride);
}

// The latest with this tag among the `count` frames up to number `newest`, or NULL.
const PoseFrame *pose_history_find(const PoseHistory *history, uint32_t newest, uint32_t count,
                                   uint16_t tag);
