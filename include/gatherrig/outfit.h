// What hangs where on one player now, worked out from the server's messages.
//
// The answer depends on the present state alone, not on the order of the messages, nor on the
// avatar. So a model that is rebuilt after a door or a swap gets everything back.
#ifndef GATHERRIG_OUTFIT_H
#define GATHERRIG_OUTFIT_H

#include "gatherrig/avatar.h"
#include "gatherrig/fitting.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GATHERRIG_EQUIPMENT_MAX 64
#define GATHERRIG_HANGINGS_MAX (GATHERRIG_EQUIPMENT_MAX + 2)

typedef struct GatherRigOutfit GatherRigOutfit;

// An item, as the server's catalog describes it.
typedef struct GatherRigItem {
    uint32_t size;
    const char *id;
    const char *slot;        // the slot's id, such as "weapon"; a tool needs none
    uint32_t slot_number;    // what a grip calls that slot
    const char *weapon_type; // may be NULL; a bow is known by this or by its id
    bool two_handed;
} GatherRigItem;

typedef enum GatherRigCarry {
    GATHERRIG_CARRY_WORN,
    GATHERRIG_CARRY_HELD,
    GATHERRIG_CARRY_SHEATHED,
    GATHERRIG_CARRY_NOCKED // the arrow on a drawn bow
} GatherRigCarry;

// Its text lasts until the outfit changes.
typedef struct GatherRigHanging {
    const char *item; // for a nocked arrow, the equipped ammunition or else "arrow"
    const char *slot; // "gatheringTool" for the tool
    const char *anchor;
    GatherRigCarry carry;
    bool gripped;           // the player's own grip places it, whatever its fitting says
    GatherTransform offset; // from the anchor
} GatherRigHanging;

// Right-handed, sheathed and empty.
GATHER_API GatherRigOutfit *gatherrig_outfit_create(GatherRigError *error);
GATHER_API void gatherrig_outfit_destroy(GatherRigOutfit *outfit);

// For equipmentUpdated: all that is equipped. A failure changes nothing.
GATHER_API bool gatherrig_outfit_set_equipment(GatherRigOutfit *outfit, const GatherRigItem *items,
                                               int32_t count, GatherRigError *error);

// For gatheringToolShow, and with NULL for gatheringToolHide. The weapon is hidden meanwhile.
GATHER_API bool gatherrig_outfit_set_tool(GatherRigOutfit *outfit, const GatherRigItem *tool,
                                          GatherRigError *error);

GATHER_API void gatherrig_outfit_set_drawn(GatherRigOutfit *outfit, bool drawn);
GATHER_API void gatherrig_outfit_set_dominant_hand(GatherRigOutfit *outfit, GatherHand hand);

// The grips of the pose being shown, or NULL when there is none.
GATHER_API void gatherrig_outfit_set_grips(GatherRigOutfit *outfit,
                                           const GatherGrip grips[GATHER_HAND_COUNT]);

// Writes what is to be drawn, and returns how many.
GATHER_API int32_t gatherrig_outfit_list(const GatherRigOutfit *outfit,
                                         GatherRigHanging hangings[GATHERRIG_HANGINGS_MAX]);

// Moves the off hand onto the item that both hands hold, and returns whether it did. Call it before
// gatherrig_avatar_pose. A `tracked` hand is moved only if it grips the item or is near the handle.
GATHER_API bool gatherrig_outfit_join_hands(const GatherRigOutfit *outfit, bool tracked,
                                            GatherBodyPose *pose);

// Where to draw the item's scene, relative to `origin`. With a NULL `fitting`, the model's origin
// goes on the anchor at its own size. Returns false if the avatar lacks the anchor, or the fitting
// gives no finite place.
GATHER_API bool gatherrig_hanging_matrix(GatherRigAvatar *avatar, const GatherRigHanging *hanging,
                                         const GatherRigFitting *fitting, const double origin[3],
                                         float matrix[16]);

#ifdef __cplusplus
}
#endif

#endif
