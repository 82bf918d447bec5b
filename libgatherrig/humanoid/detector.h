// What the steps of detect_humanoid share: each bone as a candidate for a part in the humanoid.
#pragma once

#include "libgatherrig/names/bone_name.h"
#include "libgatherrig/skeleton/skeleton.h"

typedef struct {
    BoneName name;
    int32_t parent;  // among the bones that move the skin, where a rig has a second set
    GatherHand side; // its name's, else its parent's
    int32_t size;    // of its subtree
    int32_t fingers; // bones in its subtree that are named as fingers
} BoneCandidate;

typedef struct {
    GatherRigSkeleton *skeleton;
    BoneCandidate *candidates; // one for each bone
    int32_t *order;            // by their `parent`
    int32_t count;
} Detector;

// The steps that have files of their own. The first fails only for want of memory.
bool detect_limbs(Detector *self, GatherRigError *error);
void detect_fingers(Detector *self, GatherHand side);

// Assigns the part, if there is a bone. `named` is whether its name suggests that part.
static inline void detector_assign(Detector *self, GatherBone part, int32_t bone, bool named) {
    if (bone == NO_BONE) {
        return;
    }
    Evidence by_name =
        self->candidates[bone].name.misspelt ? EVIDENCE_MISSPELT_NAME : EVIDENCE_NAME;
    skeleton_assign(self->skeleton, part, bone, named ? by_name : EVIDENCE_PLACE);
}

// Whether there is a bone, and it is named as this part.
static inline bool detector_is_part(const Detector *self, int32_t bone, BoneWord part) {
    return bone != NO_BONE && self->candidates[bone].name.part == part;
}

static inline bool detector_descends(const Detector *self, int32_t bone, int32_t ancestor) {
    while (bone != NO_BONE && ancestor != NO_BONE) {
        bone = self->candidates[bone].parent;
        if (bone == ancestor) {
            return true;
        }
    }
    return false;
}
