// The inside of a skeleton, and the steps by which a reader builds one: add the bones, link them,
// settle which are the humanoid's, and normalize it.
#pragma once

#include "base/memory.h"
#include "gatherrig/anchor.h"
#include "libgatherrig/maths.h"
#include "libgatherrig/rig_limits.h"

#define NO_BONE (-1)

// How a bone's part in the humanoid is known, from the surest to the least.
typedef enum {
    EVIDENCE_DECLARED,
    EVIDENCE_NAME,
    EVIDENCE_MISSPELT_NAME,
    EVIDENCE_PLACE
} Evidence;

typedef struct {
    char *name;
    int32_t parent;
    int32_t node;
    GatherBone humanoid;
    Evidence evidence;
    bool skinned;
    GatherRigLocal rest;
    mat4s above;      // for a root: the file's nodes above it that are no bones
    mat4s rest_model; // in model space
    mat4s tpose;      // likewise, with the limbs straightened
} Bone;

typedef struct {
    int32_t bone;
    float weight;
    mat4s offset; // in that bone's space
} AnchorBone;

typedef struct {
    char name[GATHERRIG_NAME_SIZE];
    AnchorBone bones[GATHERRIG_ANCHOR_BONES_MAX];
    int32_t bone_count;
} Anchor;

typedef struct ControlRig ControlRig;

struct GatherRigSkeleton {
    GatherRigFormat format;
    Bone *bones;
    size_t capacity;
    int32_t count;
    int32_t *order; // parents before their children
    int32_t humanoid[GATHER_BONE_COUNT];
    ARRAY(Anchor) anchors;
    float file_height;
    GatherRigError unmeasured; // why its meshes could not be measured, or empty
    float scale;
    mat4s file_to_model;
    ControlRig *rig; // NULL unless it is a whole humanoid that can be posed
};

GatherRigSkeleton *skeleton_create(GatherRigError *error);

// Adds a root at the origin, or returns NULL. The pointer lasts until the next.
Bone *skeleton_add(GatherRigSkeleton *skeleton, const char *name, size_t name_size,
                   GatherRigError *error);

// Orders the bones once their parents are set. It refuses loops and too much depth.
bool skeleton_link(GatherRigSkeleton *skeleton, GatherRigError *error);

void skeleton_assign(GatherRigSkeleton *skeleton, GatherBone part, int32_t bone, Evidence evidence);

// The first required bone that it lacks, or GATHER_BONE_NONE.
GatherBone skeleton_missing(const GatherRigSkeleton *skeleton);

// Says why it has no figure, and returns false.
bool skeleton_fail_unposable(const GatherRigSkeleton *skeleton, GatherRigError *error);

// The closest part above this one, in the humanoid, that the skeleton has.
GatherBone skeleton_part_above(const GatherRigSkeleton *skeleton, GatherBone part);

// Whether `bone` is below `ancestor`. Either may be NO_BONE, and then it is not.
bool skeleton_descends(const GatherRigSkeleton *skeleton, int32_t bone, int32_t ancestor);

// The hips, else the first root.
int32_t skeleton_fallback_bone(const GatherRigSkeleton *skeleton);

// Works out every bone's matrix from `locals`, with the file's scene at `scene`.
void skeleton_evaluate(const GatherRigSkeleton *skeleton, const GatherRigLocal *locals, mat4s scene,
                       mat4s *matrices);
