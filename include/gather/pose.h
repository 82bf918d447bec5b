// A player's tracked body, as libgather carries it and libgatherrig applies it.
//
// Units are metres, Y is up and the axes are right-handed, as in glTF. Rotations are unit
// quaternions [x, y, z, w]. "Root space" has its origin on the floor at the player's position and
// turns with their yaw: +Z is ahead and +X is to their left.
#ifndef GATHER_POSE_H
#define GATHER_POSE_H

#include <stdbool.h>
#include <stdint.h>

// The humanoid bones of VRM 1.0. Parents come before their children.
typedef enum GatherBone {
    GATHER_BONE_NONE = -1,
    GATHER_BONE_HIPS,
    GATHER_BONE_SPINE,
    GATHER_BONE_CHEST,
    GATHER_BONE_UPPER_CHEST,
    GATHER_BONE_NECK,
    GATHER_BONE_HEAD,
    GATHER_BONE_LEFT_SHOULDER,
    GATHER_BONE_LEFT_UPPER_ARM,
    GATHER_BONE_LEFT_LOWER_ARM,
    GATHER_BONE_LEFT_HAND,
    GATHER_BONE_RIGHT_SHOULDER,
    GATHER_BONE_RIGHT_UPPER_ARM,
    GATHER_BONE_RIGHT_LOWER_ARM,
    GATHER_BONE_RIGHT_HAND,
    GATHER_BONE_LEFT_UPPER_LEG,
    GATHER_BONE_LEFT_LOWER_LEG,
    GATHER_BONE_LEFT_FOOT,
    GATHER_BONE_RIGHT_UPPER_LEG,
    GATHER_BONE_RIGHT_LOWER_LEG,
    GATHER_BONE_RIGHT_FOOT,
    GATHER_BONE_LEFT_TOES,
    GATHER_BONE_RIGHT_TOES,
    GATHER_BONE_LEFT_THUMB_METACARPAL,
    GATHER_BONE_LEFT_THUMB_PROXIMAL,
    GATHER_BONE_LEFT_THUMB_DISTAL,
    GATHER_BONE_LEFT_INDEX_PROXIMAL,
    GATHER_BONE_LEFT_INDEX_INTERMEDIATE,
    GATHER_BONE_LEFT_INDEX_DISTAL,
    GATHER_BONE_LEFT_MIDDLE_PROXIMAL,
    GATHER_BONE_LEFT_MIDDLE_INTERMEDIATE,
    GATHER_BONE_LEFT_MIDDLE_DISTAL,
    GATHER_BONE_LEFT_RING_PROXIMAL,
    GATHER_BONE_LEFT_RING_INTERMEDIATE,
    GATHER_BONE_LEFT_RING_DISTAL,
    GATHER_BONE_LEFT_LITTLE_PROXIMAL,
    GATHER_BONE_LEFT_LITTLE_INTERMEDIATE,
    GATHER_BONE_LEFT_LITTLE_DISTAL,
    GATHER_BONE_RIGHT_THUMB_METACARPAL,
    GATHER_BONE_RIGHT_THUMB_PROXIMAL,
    GATHER_BONE_RIGHT_THUMB_DISTAL,
    GATHER_BONE_RIGHT_INDEX_PROXIMAL,
    GATHER_BONE_RIGHT_INDEX_INTERMEDIATE,
    GATHER_BONE_RIGHT_INDEX_DISTAL,
    GATHER_BONE_RIGHT_MIDDLE_PROXIMAL,
    GATHER_BONE_RIGHT_MIDDLE_INTERMEDIATE,
    GATHER_BONE_RIGHT_MIDDLE_DISTAL,
    GATHER_BONE_RIGHT_RING_PROXIMAL,
    GATHER_BONE_RIGHT_RING_INTERMEDIATE,
    GATHER_BONE_RIGHT_RING_DISTAL,
    GATHER_BONE_RIGHT_LITTLE_PROXIMAL,
    GATHER_BONE_RIGHT_LITTLE_INTERMEDIATE,
    GATHER_BONE_RIGHT_LITTLE_DISTAL,
    GATHER_BONE_LEFT_EYE,
    GATHER_BONE_RIGHT_EYE,
    GATHER_BONE_JAW,
    GATHER_BONE_COUNT
} GatherBone;

typedef enum GatherHand {
    GATHER_HAND_LEFT,
    GATHER_HAND_RIGHT,
    GATHER_HAND_COUNT
} GatherHand;

typedef struct GatherTransform {
    float position[3];
    float rotation[4];
} GatherTransform;

// What a grip holds. The values between these two are numbers of equipment slots.
enum {
    GATHER_GRIP_NONE = 0,
    GATHER_GRIP_TOOL = 255 // the gathering tool
};

// Two equipment slots have the same number in every world.
enum {
    GATHER_SLOT_WEAPON = 1,
    GATHER_SLOT_SHIELD = 2
};

// How a hand holds an item. A grip on an empty slot is ignored.
typedef struct GatherGrip {
    uint32_t holds;
    // The item in the hand bone's space. An item's origin is where it is held, and its +Y runs
    // along the handle to its head or tip.
    GatherTransform offset;
} GatherGrip;

// The optional groups of bones. Those of a group that a pose lacks are at rest.
enum {
    GATHER_POSE_TOES = 1,
    GATHER_POSE_FINGERS = 2,
    GATHER_POSE_FACE = 4 // eyes and jaw
};

typedef struct GatherBodyPose {
    uint32_t size;  // sizeof(GatherBodyPose)
    uint32_t parts; // GATHER_POSE_* flags
    // Where these joints truly are, in root space, whatever the skeleton that shows them.
    float hips[3];
    float head[3];
    float hands[GATHER_HAND_COUNT][3];
    // Each relative to its parent, and the hips to the root. Identity is the T-pose facing +Z.
    float rotations[GATHER_BONE_COUNT][4];
    GatherGrip grips[GATHER_HAND_COUNT];
} GatherBodyPose;

// What a headset and two controllers give, for when there is no body.
typedef struct GatherHandPose {
    uint32_t size; // sizeof(GatherHandPose)
    bool head_active;
    bool hands_active;
    bool drawn;       // the sender has a weapon, fists or a spell out
    float eye_height; // standing
    // In root space. Identity is how the head and the hands lie in the T-pose.
    GatherTransform head;
    GatherTransform palms[GATHER_HAND_COUNT];
    GatherGrip grips[GATHER_HAND_COUNT];
} GatherHandPose;

#endif
