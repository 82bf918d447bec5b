// A humanoid's control rig is what retargeting needs of it, worked out once: its proportions in the
// T-pose, and how to turn a solved joint into a bone's own rotation and position.
#pragma once

#include "libgatherrig/sides.h"
#include "libgatherrig/skeleton/skeleton.h"

// Joints are the humanoid's bones and then the twist bones. The first few make up the body proper.
#define BODY_JOINTS (GATHER_BONE_RIGHT_TOES + 1)
#define TWIST_JOINTS (GATHER_HAND_COUNT * RIG_TWISTS_MAX)
#define JOINTS_MAX (GATHER_BONE_COUNT + TWIST_JOINTS)
#define NO_JOINT (-1)

// A bone that a joint drives. Its "carrier" is the closest driven bone above it in the skeleton,
// which need not be its parent in the humanoid. Any bones between the two are rigid.
typedef struct {
    mat4s to_rotation; // from its turn relative to the carrier, as four numbers, to the bone's own
    mat4s to_position; // from the carrier's T-pose axes to the parent bone's space
    int32_t bone;
    int16_t joint;
    int16_t carrier; // or NO_JOINT
    bool regular;    // the carrier is the joint that it hangs from in the humanoid
} Drive;

typedef struct {
    GatherHand side;
    float share;  // of the wrist's twist
    vec3s offset; // from the elbow
} Twist;

struct ControlRig {
    // In the T-pose, in model space. A joint that the skeleton lacks lies at the one above.
    vec3s positions[GATHER_BONE_COUNT];
    vec3s offsets[BODY_JOINTS];    // from the joint `above`
    GatherBone above[BODY_JOINTS]; // the closest that the skeleton has
    GatherBone parents[GATHER_BONE_COUNT];
    GatherBone top_of_spine;
    Twist twists[TWIST_JOINTS];
    int twist_count;
    Drive drives[JOINTS_MAX];
    int drive_count;
};

// The GATHER_POSE_* flag that a pose needs in order to move this part, or 0.
static inline uint32_t pose_group_of(GatherBone part) {
    if (part < BODY_JOINTS) {
        return part < GATHER_BONE_LEFT_TOES ? 0 : GATHER_POSE_TOES;
    }
    return part < GATHER_BONE_LEFT_EYE ? GATHER_POSE_FINGERS : GATHER_POSE_FACE;
}

// Gives a whole humanoid its control rig. It fails only for want of memory.
bool control_rig_build(GatherRigSkeleton *skeleton, GatherRigError *error);

// How high a joint of the standard 1.6 m figure is.
float standard_joint_height(GatherBone part);

// The middle of the palm, from the wrist, in the T-pose.
vec3s palm_offset(GatherHand side);

// How far above its height at rest the lowest ankle or toe is, for a rig at `scale`.
float control_rig_sole_height(const ControlRig *rig, float scale,
                              const vec3s positions[BODY_JOINTS]);

// A part's own anchor, in its bone's space. Where the skeleton lacks the part, the one above
// serves. The skeleton must have a control rig.
AnchorBone anchor_of_part(const GatherRigSkeleton *skeleton, GatherBone part);

// An item in the fist, from the hand's own anchor.
mat4s anchor_grip(GatherHand side);
