// Skeletons made up for the avatar library's tests, and assertions on where things are.
#pragma once

#include "base/buffer.h"
#include "gatherrig/gatherrig.h"
#include "libgatherrig/maths.h"
#include "tests/support/suite.h"

// A variation on the standard humanoid. Zeroed, it is that, as plain glTF.
typedef struct {
    GatherRigFormat format; // VRM0 or VRM1 to declare the humanoid
    const char *name;       // for every node, in place of the VRM names
    float unit;             // file units in a metre
    float arms;             // their length, as a share of the standard
    float legs;
    bool a_pose;
    bool odd_axes;    // each bone is turned its own way
    bool twist_bones; // "leftTwist" and "rightTwist", halfway along each forearm and in its chain
    bool no_fingers;
    bool few_joints; // no chest, upper chest, neck, shoulders or toes
    bool loose_feet; // they hang from the scene
    bool skinned;
    GatherBone unskinned; // left out of the skin, unless it is the hips
} RigShape;

Buffer rig_fixture_gltf(RigShape shape);
GatherRigSkeleton *rig_fixture(RigShape shape);

// These fail the test unless the text is read, or is refused with `cause` in the message.
GatherRigSkeleton *rig_fixture_read(const char *text);
void rig_assert_refused(const void *bytes, size_t size, const char *cause);

// From the optional real data. NULL, or an empty buffer, where that is missing.
Buffer rig_fixture_data(const char *name);
GatherRigSkeleton *rig_fixture_real(const char *name);

// A pose of the standard figure at that height, with every joint bent by up to `bend` radians.
GatherBodyPose rig_fixture_pose(float height_m, float bend, int seed);

GatherRigAvatar *rig_fixture_avatar(const GatherRigSkeleton *skeleton, GatherRigAvatarDef def,
                                    const GatherBodyPose *pose);

mat4s rig_anchor(GatherRigAvatar *avatar, const char *name);
vec3s rig_place(GatherRigAvatar *avatar, const char *anchor);

#define rig_assert_near(a, b, tolerance) ck_assert_float_le(glms_vec3_distance(a, b), tolerance)

// The farthest apart that two matrices put the origin or the end of an axis.
float rig_matrix_gap(mat4s a, mat4s b);

#define rig_assert_mentions(error, text)                                                           \
    ck_assert_msg(strstr((error).message, text), "\"%s\" lacks \"%s\"", (error).message, text)
