// A skeleton: named bones, their rest pose, and which of them are the humanoid's.
//
// "Model space" is the file's, turned to face +Z and scaled so that the figure is 1.6 m tall. A
// skeleton that is not a whole humanoid, such as a sword or a wig, keeps its size.
#ifndef GATHERRIG_SKELETON_H
#define GATHERRIG_SKELETON_H

#include "gatherrig/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GatherRigSkeleton GatherRigSkeleton;

typedef enum GatherRigFormat {
    GATHERRIG_FORMAT_STANDARD,
    GATHERRIG_FORMAT_VRM0,
    GATHERRIG_FORMAT_VRM1,
    GATHERRIG_FORMAT_GLTF,
    GATHERRIG_FORMAT_BVH,
    GATHERRIG_FORMAT_TSV // names and parents only: it can be matched, but not posed
} GatherRigFormat;

typedef struct GatherRigSkeletonInfo {
    uint32_t size;
    GatherRigFormat format;
    int32_t bone_count;
    GatherBone missing; // the first required humanoid bone that it lacks, or GATHER_BONE_NONE
    float file_height;  // in the file's units
    float scale;        // from those to model space
    float file_to_model[16];
} GatherRigSkeletonInfo;

typedef struct GatherRigBone {
    uint32_t size;
    const char *name; // lives as long as the skeleton; names may repeat
    int32_t parent;   // or -1
    int32_t node;     // the glTF node, or -1
    GatherBone humanoid;
    bool skinned;        // a skin lists it
    GatherRigLocal rest; // as the file has it
    float position[3];   // at rest, in model space
} GatherRigBone;

// Reads VRM 0.x or 1.0, GLB, glTF, BVH, or a table with the columns `bone` and `parent`, and tells
// them apart by content. It keeps no pointer to `bytes`. Bones keep the file's order; in glTF that
// is the order of the first skin's joints, so indices agree with its inverse bind matrices.
GATHER_API GatherRigSkeleton *gatherrig_skeleton_read(const void *bytes, size_t size,
                                                      GatherRigError *error);

// Gives the bytes of a file that a .gltf names, or NULL. They must last until the read returns.
typedef const void *GatherRigResolver(void *user, const char *uri, size_t *size);

// The same, for a .gltf whose buffers are files of their own. Without them, the height is estimated
// from the bones, unless the boxes that the file declares give it exactly.
GATHER_API GatherRigSkeleton *gatherrig_skeleton_read_with(const void *bytes, size_t size,
                                                           GatherRigResolver *resolver, void *user,
                                                           GatherRigError *error);

// The 55 bones of VRM 1.0 on a standard figure. A bone's index is its GatherBone.
GATHER_API GatherRigSkeleton *gatherrig_skeleton_standard(GatherRigError *error);

GATHER_API void gatherrig_skeleton_destroy(GatherRigSkeleton *skeleton);

GATHER_API void gatherrig_skeleton_info(const GatherRigSkeleton *skeleton,
                                        GatherRigSkeletonInfo *info);

// Returns false, and says why, if the model has meshes that could not be measured. Its
// `file_height` is then 0, or for a humanoid with missing buffers an estimate. A humanoid that
// cannot be measured for any other reason is not read at all, since its height decides its scale.
GATHER_API bool gatherrig_skeleton_measured(const GatherRigSkeleton *skeleton,
                                            GatherRigError *error);

// Returns false if there is no such bone.
GATHER_API bool gatherrig_skeleton_bone(const GatherRigSkeleton *skeleton, int32_t index,
                                        GatherRigBone *bone);

// The first bone with exactly this name, or -1.
GATHER_API int32_t gatherrig_skeleton_find(const GatherRigSkeleton *skeleton, const char *name);

// The bone that plays this part of the humanoid, or -1.
GATHER_API int32_t gatherrig_skeleton_humanoid(const GatherRigSkeleton *skeleton, GatherBone bone);

// The VRM 1.0 name, such as "leftHand", or NULL.
GATHER_API const char *gatherrig_humanoid_name(GatherBone bone);

#ifdef __cplusplus
}
#endif

#endif
