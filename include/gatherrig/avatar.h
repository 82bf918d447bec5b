// One player's skeleton in the world, and the retargeting of their poses onto it.
//
// Posing never allocates. Each frame: place the avatar, pose it, and copy out its bones.
#ifndef GATHERRIG_AVATAR_H
#define GATHERRIG_AVATAR_H

#include "gatherrig/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GatherRigAvatar GatherRigAvatar;

typedef struct GatherRigAvatarDef {
    uint32_t size;
    // The avatar is scaled so that its head is level with this player's. With 0 it is 1.6 m tall.
    float player_height_m;
    // Scale it to be as tall as the player instead, however large its head is.
    bool match_total_height;
    // Apply rotations alone, so that head and hands land wherever the avatar's proportions put
    // them.
    bool without_ik;
    bool allow_partial_skin;
    // The model's own skin is not drawn, and worn parts make up the body.
    bool body_hidden;
    // How far limbs may lengthen to reach the true positions: 1 is not at all, and 0 means 2.
    float stretch_max;
} GatherRigAvatarDef;

// The skeleton must outlive the avatar, and may serve many. `def` may be NULL.
GATHER_API GatherRigAvatar *gatherrig_avatar_create(const GatherRigSkeleton *skeleton,
                                                    const GatherRigAvatarDef *def,
                                                    GatherRigError *error);
GATHER_API void gatherrig_avatar_destroy(GatherRigAvatar *avatar);

// Changes the skeleton or the settings, and returns to the rest pose. Its place, worn parts and
// anchor bindings carry over. A failure changes nothing.
GATHER_API bool gatherrig_avatar_swap(GatherRigAvatar *avatar, const GatherRigSkeleton *skeleton,
                                      const GatherRigAvatarDef *def, GatherRigError *error);

// Sets the root: the player's position in the world, and their yaw about +Y.
GATHER_API void gatherrig_avatar_place(GatherRigAvatar *avatar, const double position[3],
                                       float yaw);

// Retargets a body. Head and hands reach their true positions, and forearm twist bones follow the
// wrists. It refuses, and leaves the bones alone, if the skeleton is no humanoid, a number is not
// finite, or a finger, toe or forearm twist bone is in no skin that the avatar shows.
GATHER_API bool gatherrig_avatar_pose(GatherRigAvatar *avatar, const GatherBodyPose *pose,
                                      GatherRigError *error);

// Takes the bones from the game's own animation, so that anchors and items follow it. NULL is the
// rest pose.
GATHER_API void gatherrig_avatar_set_locals(GatherRigAvatar *avatar, const GatherRigLocal *locals);

// One for each bone, in the file's own axes and units: copy them to the engine's nodes. They last
// until the avatar is swapped.
GATHER_API const GatherRigLocal *gatherrig_avatar_locals(const GatherRigAvatar *avatar);

// Where to draw the file's scene, relative to `origin`. An origin near the camera keeps floats
// precise anywhere in the world; NULL is the world's own.
GATHER_API void gatherrig_avatar_scene_matrix(const GatherRigAvatar *avatar, const double origin[3],
                                              float matrix[16]);

// Where one bone is, relative to `origin`. Returns false if there is no such bone.
GATHER_API bool gatherrig_avatar_bone_matrix(GatherRigAvatar *avatar, int32_t bone,
                                             const double origin[3], float matrix[16]);

// Makes a plausible standing body from a headset and two controllers. Inactive hands hang down.
// It fills in all of `body` but its `size`, which you set.
GATHER_API void gatherrig_body_from_hands(const GatherHandPose *hands, GatherBodyPose *body);

// Lays the tracked head and arms over a body that the game animates, whose legs go on as they were.
GATHER_API void gatherrig_body_overlay_hands(const GatherHandPose *hands, GatherBodyPose *body);

#ifdef __cplusplus
}
#endif

#endif
