// Clothing and hair: parts with skeletons of their own, worn on an avatar, several to a slot.
#ifndef GATHERRIG_ASSEMBLY_H
#define GATHERRIG_ASSEMBLY_H

#include "gatherrig/avatar.h"
#include "gatherrig/match.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GatherRigPartDef {
    uint32_t size;
    const char *id;                    // stable, without a slash; the prefix of its anchors
    const char *slot;                  // such as "Chest"
    const GatherRigSkeleton *skeleton; // must live while it is worn
    const GatherRigMatchDef *match; // may be NULL; bones left without a target follow their parent
    // Instead of matching bones, hang the whole part from the head, else from the first root bone.
    bool parent_to_bone;
    const GatherRigLocal *offset; // from that bone, in metres and T-pose axes; may be NULL
} GatherRigPartDef;

// Puts a part on, in place of any with the same id. A failure changes nothing.
GATHER_API bool gatherrig_part_wear(GatherRigAvatar *avatar, const GatherRigPartDef *def,
                                    GatherRigError *error);

// Takes it off if it is worn, and puts it on if not.
GATHER_API bool gatherrig_part_toggle(GatherRigAvatar *avatar, const GatherRigPartDef *def,
                                      GatherRigError *error);

// Returns whether it was worn.
GATHER_API bool gatherrig_part_remove(GatherRigAvatar *avatar, const char *id);

// Takes off all that is in the slot, or everything if `slot` is NULL.
GATHER_API void gatherrig_part_remove_all(GatherRigAvatar *avatar, const char *slot);

// The id of the slot's part at `index`, in the order of wearing, or NULL past the last. A NULL
// `slot` means all. It lasts until the parts change.
GATHER_API const char *gatherrig_part_id(const GatherRigAvatar *avatar, const char *slot,
                                         int32_t index);

// Where a bone of the part is, relative to `origin`. Multiply it by the part's own inverse bind
// matrix to skin it. Returns false if there is no such part or bone.
GATHER_API bool gatherrig_part_bone_matrix(GatherRigAvatar *avatar, const char *id, int32_t bone,
                                           const double origin[3], float matrix[16]);

#ifdef __cplusplus
}
#endif

#endif
