// Showing a face on an avatar: from gaze and expressions to the weights of its morph targets.
//
// It follows the file's own expressions, in VRM 0.x or 1.0: their binds, which are binary, and what
// each overrides. ARKit's shapes drive the expressions or morph targets that bear their names, in
// any model. On an avatar with none of those, they drive the nearest of VRM's presets. Binds to
// materials and textures are not followed.
#ifndef GATHERRIG_FACE_H
#define GATHERRIG_FACE_H

#include "gather/face.h"
#include "gatherrig/types.h"

#ifdef __cplusplus
extern "C" {
#endif

// It keeps nothing of any one player, so it may serve many.
typedef struct GatherRigFace GatherRigFace;

// A morph target, by its indices in the glTF file.
typedef struct GatherRigMorph {
    int32_t node;
    int32_t mesh;
    int32_t target;
} GatherRigMorph;

// Reads a VRM, GLB or glTF file. One with no expressions gives a face with no morphs. It keeps no
// pointer to `bytes`.
GATHER_API GatherRigFace *gatherrig_face_read(const void *bytes, size_t size,
                                              GatherRigError *error);
GATHER_API void gatherrig_face_destroy(GatherRigFace *rig);

// The morph targets that a face drives, each once. They last as long as `rig`.
GATHER_API int32_t gatherrig_face_morph_count(const GatherRigFace *rig);
GATHER_API const GatherRigMorph *gatherrig_face_morphs(const GatherRigFace *rig);

// Writes a weight from 0 to 1 for each of those. It never allocates.
GATHER_API bool gatherrig_face_weights(const GatherRigFace *rig, const GatherFace *face,
                                       float *weights, GatherRigError *error);

// For an avatar whose eyes are bones: turns them in `body`, as far as the file allows, ahead of
// gatherrig_avatar_pose. It leaves `body` alone for one that looks by expressions.
GATHER_API bool gatherrig_face_turn_eyes(const GatherRigFace *rig, const GatherFace *face,
                                         GatherBodyPose *body, GatherRigError *error);

#ifdef __cplusplus
}
#endif

#endif
