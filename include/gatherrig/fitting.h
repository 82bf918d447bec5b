// Fitted items: GLB files that say which bone they hang from, and how.
#ifndef GATHERRIG_FITTING_H
#define GATHERRIG_FITTING_H

#include "gatherrig/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GatherRigFitting {
    uint32_t size;
    int32_t version; // 2; 1 for older metadata or an unusable matrix; 0 for a model with none
    GatherBone bone;
    char slot[GATHERRIG_NAME_SIZE];
    char weapon_type[GATHERRIG_NAME_SIZE];
    char avatar_id[GATHERRIG_NAME_SIZE];
    float avatar_height_m;
    float relative_matrix[16]; // version 2: the item in the bone's own space
    // The file's scene in the bone's own space. It is the identity where the file has the fit baked
    // in, and a scale of 1.75 before version 2.
    float scene_matrix[16];
    // Files that we fit also say where the scene goes on the bone's anchor, which suits any avatar.
    bool portable;
    float anchor_matrix[16];
} GatherRigFitting;

typedef struct GatherRigFitDef {
    uint32_t size;
    const char *slot;
    // The item relative to the slot's bone, on the avatar at 1.6 m.
    float position_m[3];
    float rotation[3];  // Euler angles, in the order XYZ
    float scale;        // 0 means 1
    bool humanoid_axes; // those of the T-pose, the same on all avatars, and not the bone's own
    // Each may be NULL.
    const char *avatar_id;
    const char *weapon_type;
    const char *exported_at; // ISO 8601
} GatherRigFitDef;

// Reads the fitting of a GLB or glTF file.
GATHER_API bool gatherrig_fitting_read(const void *bytes, size_t size, GatherRigFitting *fitting,
                                       GatherRigError *error);

// The fitting that gatherrig_fitting_write would give, for the item as it is: a preview.
GATHER_API bool gatherrig_fitting_make(const GatherRigSkeleton *avatar, const GatherRigFitDef *def,
                                       GatherRigFitting *fitting, GatherRigError *error);

// Returns a GLB of the item with a version 2 fitting, in place of any that it had. Release it with
// gatherrig_fitting_free.
GATHER_API void *gatherrig_fitting_write(const void *item, size_t item_size,
                                         const GatherRigSkeleton *avatar,
                                         const GatherRigFitDef *def, size_t *size,
                                         GatherRigError *error);
GATHER_API void gatherrig_fitting_free(void *bytes);

// The bone that a slot's items hang from. Case is ignored, and an unknown slot has the right hand.
GATHER_API GatherBone gatherrig_slot_bone(const char *slot);

// The equipment slot that a name such as "Bronze_Kiteshield" suggests ("shield"), or NULL.
GATHER_API const char *gatherrig_slot_from_name(const char *name);

// The cosmetic slot that it suggests, or NULL: "Head", "Chest", "Arms", "Legs", "Feet", "Hands",
// "Accessories", "Hair" or "Face".
GATHER_API const char *gatherrig_cosmetic_slot_from_name(const char *name);

#ifdef __cplusplus
}
#endif

#endif
