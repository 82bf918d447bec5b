// Motion capture from a BVH file, as the body poses that a tracked player would send.
#ifndef GATHERRIG_CLIP_H
#define GATHERRIG_CLIP_H

#include "gatherrig/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GatherRigClip GatherRigClip;

typedef struct GatherRigClipInfo {
    uint32_t size;
    int32_t frame_count;
    int32_t skipped_frames; // a T-pose that a converter put before the motion
    double frame_s;
    double duration_s; // from the first frame to the last
} GatherRigClipInfo;

// Where the performer stands. It follows the hips smoothly, from the origin and facing +Z.
typedef struct GatherRigClipRoot {
    float position[3];
    float yaw; // about +Y
} GatherRigClipRoot;

// BVH has no units, so the performer is made `height_m` tall; 0 means 1.6. Any humanoid skeleton
// and rest pose will do.
GATHER_API GatherRigClip *gatherrig_clip_read(const void *bytes, size_t size, float height_m,
                                              GatherRigError *error);
GATHER_API void gatherrig_clip_destroy(GatherRigClip *clip);

GATHER_API void gatherrig_clip_info(const GatherRigClip *clip, GatherRigClipInfo *info);

// The performer's, for as long as the clip lives.
GATHER_API const GatherRigSkeleton *gatherrig_clip_skeleton(const GatherRigClip *clip);

// Fills in all of `pose` but its `size`, with empty grips. The time is clamped to the clip, and
// `root` may be NULL. It does not allocate.
GATHER_API void gatherrig_clip_sample(const GatherRigClip *clip, double time_s,
                                      GatherBodyPose *pose, GatherRigClipRoot *root);

// The performer's own joints, in root space. One that the skeleton lacks lies at its parent.
GATHER_API void gatherrig_clip_joints(const GatherRigClip *clip, double time_s,
                                      float positions[GATHER_BONE_COUNT][3]);

#ifdef __cplusplus
}
#endif

#endif
