// Finds the humanoid in a skeleton that does not declare one.
//
// Names only propose. The limbs are the chains of bones that their names fit best, and the trunk is
// whatever joins the limbs. So "LeftShoulder" is a collarbone in one rig and an upper arm in the
// next, and a bone called "root" can be the hips.
#pragma once

#include "libgatherrig/names/name.h"
#include "libgatherrig/skeleton/skeleton.h"

typedef struct {
    BoneName name;
    int32_t parent;  // among the bones that move the skin, where a rig has a second set
    GatherHand side; // its name's, else its parent's
    int32_t size;    // of its subtree
    int32_t fingers; // bones in its subtree that are named as fingers
} Lead;

typedef struct {
    GatherRigSkeleton *skeleton;
    Lead *leads;    // one for each bone
    int32_t *order; // by their `parent`
    int32_t count;
} Survey;

// Assigns every part that it can find. It fails only for want of memory.
bool survey_humanoid(GatherRigSkeleton *skeleton, GatherRigError *error);

// The steps, in this order.
bool survey_limbs(Survey *survey, GatherRigError *error);
void survey_shape(Survey *survey);
void survey_trunk(Survey *survey);
void survey_fingers(Survey *survey, GatherHand side);

// Assigns the part, if there is a bone. `named` is whether its name suggests that part.
void survey_assign(Survey *survey, GatherBone part, int32_t bone, bool named);

// Whether there is a bone, and it is named as this part.
bool survey_is_part(const Survey *survey, int32_t bone, Word part);

bool survey_descends(const Survey *survey, int32_t bone, int32_t ancestor);
