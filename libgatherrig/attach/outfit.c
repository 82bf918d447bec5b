// What hangs where on a player, and how that combines with the way each item was fitted.
#include "gatherrig/outfit.h"
#include "base/humanoid.h"
#include "base/text.h"
#include "libgatherrig/avatar.h"
#include "libgatherrig/check.h"
#include "libgatherrig/names/words.h"
#include "libgatherrig/pose/control_rig.h"
#include "libgatherrig/sides.h"

#include <assert.h>
#include <stdlib.h>

#define HAND_SPACING_M 0.1f // between two fists on one handle
#define JOIN_RANGE_M 0.2f
#define NOCK_DRAW_M 0.15f
#define SHIELD_STANDOFF_M 0.06f

typedef struct {
    char id[GATHERRIG_NAME_SIZE];
    char slot[GATHERRIG_NAME_SIZE];
    uint32_t grip; // what a grip calls it
    bool weapon, shield, bow, two_handed;
} OutfitItem;

struct GatherRigOutfit {
    OutfitItem equipment[GATHERRIG_EQUIPMENT_MAX];
    int32_t count;
    OutfitItem tool;
    bool tool_shown;
    bool drawn;
    GatherHand dominant;
    GatherGrip grips[GATHER_HAND_COUNT];
};

// How an item is held, if it is.
typedef struct {
    bool held;
    bool gripped;
    GatherHand hand;
} Hold;

GatherRigOutfit *gatherrig_outfit_create(GatherRigError *error) {
    GatherRigOutfit *outfit = rig_allocate(1, sizeof *outfit, error);
    if (outfit) {
        outfit->dominant = GATHER_HAND_RIGHT;
    }
    return outfit;
}

void gatherrig_outfit_destroy(GatherRigOutfit *outfit) {
    free(outfit);
}

static bool names_a_bow(const char *text) {
    Tokens tokens;
    tokens_split(text ? text : "", &tokens);
    bool bow = false;
    for (int i = 0; i < tokens.count; i++) {
        const char *word = tokens.items[i];
        bow |= strcmp(word, "bow") == 0 || strcmp(word, "shortbow") == 0 ||
               strcmp(word, "longbow") == 0;
    }
    return bow;
}

static bool copy_item(OutfitItem *item, const GatherRigItem *given, bool tool,
                      GatherRigError *error) {
    if (!RIG_CHECK_SIZE(GatherRigItem, given, error)) {
        return false;
    }
    const char *slot = tool ? "gatheringTool" : given->slot;
    if (!rig_copy_name(item->id, given->id, "the item's id", error) ||
        !rig_copy_name(item->slot, slot, "the item's slot", error)) {
        return false;
    }
    bool both_slots = text_equal_nocase(slot, "2h");
    item->two_handed = given->two_handed || both_slots;
    item->weapon = text_equal_nocase(slot, "weapon") || both_slots;
    item->shield = text_equal_nocase(slot, "shield");
    item->bow = item->weapon && (names_a_bow(given->weapon_type) || names_a_bow(given->id));
    item->grip = item->shield ? GATHER_SLOT_SHIELD : given->slot_number;
    item->grip = item->weapon ? GATHER_SLOT_WEAPON : item->grip;
    return true;
}

bool gatherrig_outfit_set_equipment(GatherRigOutfit *outfit, const GatherRigItem *items,
                                    int32_t count, GatherRigError *error) {
    if (count < 0 || count > GATHERRIG_EQUIPMENT_MAX) {
        return rig_fail(error, "an outfit holds from 0 to %d items", GATHERRIG_EQUIPMENT_MAX);
    }
    OutfitItem taken[GATHERRIG_EQUIPMENT_MAX];
    for (int32_t i = 0; i < count; i++) {
        // Each size is checked in turn, so a step to the next item lands where the caller put it.
        if (!copy_item(&taken[i], &items[i], false, error)) {
            return false;
        }
        for (int32_t other = 0; other < i; other++) {
            if (text_equal_nocase(taken[i].slot, taken[other].slot) ||
                (taken[i].weapon && taken[other].weapon)) {
                return rig_fail(error, "two items are in the slot \"%s\"", taken[i].slot);
            }
        }
    }
    memcpy(outfit->equipment, taken, count * sizeof *taken);
    outfit->count = count;
    return true;
}

bool gatherrig_outfit_set_tool(GatherRigOutfit *outfit, const GatherRigItem *tool,
                               GatherRigError *error) {
    OutfitItem taken;
    if (tool) {
        if (!copy_item(&taken, tool, true, error)) {
            return false;
        }
        outfit->tool = taken;
        outfit->tool.grip = GATHER_GRIP_TOOL;
    }
    outfit->tool_shown = tool != NULL;
    return true;
}

void gatherrig_outfit_set_drawn(GatherRigOutfit *outfit, bool drawn) {
    outfit->drawn = drawn;
}

void gatherrig_outfit_set_dominant_hand(GatherRigOutfit *outfit, GatherHand hand) {
    outfit->dominant = hand == GATHER_HAND_LEFT ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT;
}

void gatherrig_outfit_set_grips(GatherRigOutfit *outfit,
                                const GatherGrip grips[GATHER_HAND_COUNT]) {
    for (GatherHand hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        outfit->grips[hand] = grips ? grips[hand] : (GatherGrip){.holds = GATHER_GRIP_NONE};
    }
}

static bool grips(const GatherRigOutfit *outfit, GatherHand hand, const OutfitItem *item) {
    return item->grip != GATHER_GRIP_NONE && outfit->grips[hand].holds == item->grip;
}

// Shields and bows belong in the off hand. A grip overrules that.
static Hold hold_of(const GatherRigOutfit *outfit, const OutfitItem *item) {
    GatherHand usual = item->shield || item->bow ? other_side(outfit->dominant) : outfit->dominant;
    if (grips(outfit, usual, item) || grips(outfit, other_side(usual), item)) {
        return (Hold){true, true, grips(outfit, usual, item) ? usual : other_side(usual)};
    }
    return (Hold){item == &outfit->tool || item->shield || (item->weapon && outfit->drawn), false,
                  usual};
}

// On the back of the hand, facing out.
static mat4s shield_offset(GatherHand hand) {
    mat4s turned = glms_quat_mat4(quat_about_y(hand == GATHER_HAND_LEFT ? 0 : GLM_PIf));
    return glms_translate_z(turned, SHIELD_STANDOFF_M);
}

static GatherRigHanging hang(const GatherRigOutfit *outfit, const OutfitItem *item) {
    GatherRigHanging hanging = {
        .item = item->id, .slot = item->slot, .offset.rotation = {0, 0, 0, 1}};
    Hold hold = hold_of(outfit, item);
    if (hold.gripped) {
        hanging.anchor = gatherrig_humanoid_name(sided(GATHER_BONE_LEFT_HAND, hold.hand));
        hanging.offset = outfit->grips[hold.hand].offset;
    } else if (hold.held) {
        hanging.anchor = hold.hand == GATHER_HAND_LEFT ? "leftGrip" : "rightGrip";
        hanging.offset =
            item->shield ? mat4_to_transform(shield_offset(hold.hand)) : hanging.offset;
    } else if (item->weapon) {
        hanging.anchor = outfit->dominant == GATHER_HAND_LEFT ? "rightHip" : "leftHip";
    } else if (text_equal_nocase(item->slot, "arrows") || text_equal_nocase(item->slot, "cape")) {
        hanging.anchor = "back";
    } else {
        hanging.anchor = gatherrig_humanoid_name(gatherrig_slot_bone(item->slot));
    }
    hanging.gripped = hold.gripped;
    hanging.carry = item->weapon ? GATHERRIG_CARRY_SHEATHED : GATHERRIG_CARRY_WORN;
    hanging.carry = hold.held ? GATHERRIG_CARRY_HELD : hanging.carry;
    return hanging;
}

// The arrow lies across the bow's grip, and points the way the knuckles do.
static GatherRigHanging nock(const GatherRigOutfit *outfit, GatherRigHanging bow) {
    GatherRigHanging arrow = bow;
    arrow.item = "arrow";
    arrow.slot = "arrows";
    for (int32_t i = 0; i < outfit->count; i++) {
        if (text_equal_nocase(outfit->equipment[i].slot, arrow.slot)) {
            arrow.item = outfit->equipment[i].id;
        }
    }
    mat4s across =
        mat4_from_rigid(vec3_of(NOCK_DRAW_M, 0, 0), glms_quatv(GLM_PI_2f, vec3_of(0, 0, 1)));
    arrow.offset = mat4_to_transform(glms_mat4_mul(mat4_from_transform(&bow.offset), across));
    arrow.carry = GATHERRIG_CARRY_NOCKED;
    return arrow;
}

int32_t gatherrig_outfit_list(const GatherRigOutfit *outfit,
                              GatherRigHanging hangings[GATHERRIG_HANGINGS_MAX]) {
    int32_t count = 0;
    if (outfit->tool_shown) {
        hangings[count++] = hang(outfit, &outfit->tool);
    }
    for (const OutfitItem *item = outfit->equipment; item < outfit->equipment + outfit->count;
         item++) {
        if (item->weapon && outfit->tool_shown) {
            continue;
        }
        GatherRigHanging hanging = hangings[count++] = hang(outfit, item);
        if (item->bow && hanging.carry == GATHERRIG_CARRY_HELD) {
            hangings[count++] = nock(outfit, hanging);
        }
    }
    assert(count <= GATHERRIG_HANGINGS_MAX); // there is at most one weapon, so one arrow
    return count;
}

// The tool, else the weapon, else NULL.
static const OutfitItem *wielded(const GatherRigOutfit *outfit) {
    for (int32_t i = 0; i < outfit->count && !outfit->tool_shown; i++) {
        if (outfit->equipment[i].weapon) {
            return &outfit->equipment[i];
        }
    }
    return outfit->tool_shown ? &outfit->tool : NULL;
}

static versors turn_in_root(const GatherBodyPose *pose, GatherBone part) {
    versors turn;
    humanoid_rotation_in_root_space(pose, part, turn.raw);
    return glms_quat_normalize(turn);
}

bool gatherrig_outfit_join_hands(const GatherRigOutfit *outfit, bool tracked,
                                 GatherBodyPose *pose) {
    const OutfitItem *item = wielded(outfit);
    Hold hold = item ? hold_of(outfit, item) : (Hold){.held = false};
    GatherHand off = other_side(hold.hand);
    bool gripping = hold.held && grips(outfit, off, item);
    if (!RIG_CHECK_SIZE(GatherBodyPose, pose, NULL) || !hold.held || item->bow ||
        !(gripping || item->two_handed)) {
        return false;
    }
    mat4s hand = mat4_from_rigid(vec3_load(pose->hands[hold.hand]),
                                 turn_in_root(pose, sided(GATHER_BONE_LEFT_HAND, hold.hand)));
    mat4s held =
        glms_mat4_mul(hand, hold.gripped ? mat4_from_transform(&outfit->grips[hold.hand].offset)
                                         : anchor_grip(hold.hand));
    mat4s in_off_hand = gripping ? mat4_from_transform(&outfit->grips[off].offset)
                                 : glms_translate_y(anchor_grip(off), HAND_SPACING_M);
    mat4s joined = glms_mat4_mul(held, glms_mat4_inv(in_off_hand));
    if (tracked && !gripping &&
        glms_vec3_distance(mat4_position(joined), vec3_load(pose->hands[off])) > JOIN_RANGE_M) {
        return false;
    }
    GatherBone wrist = sided(GATHER_BONE_LEFT_HAND, off);
    vec3_store(mat4_position(joined), pose->hands[off]);
    quat_store(quat_relative(turn_in_root(pose, wrist - 1), mat4_rotation(joined)),
               pose->rotations[wrist]);
    return true;
}

static mat4s without_scale(mat4s matrix) {
    return mat4_from_rigid(mat4_position(matrix), mat4_rotation(matrix));
}

// A fit, taken apart: the item's grip on its bone's anchor, and the file's scene on that grip.
typedef struct {
    mat4s grip;
    mat4s scene;
} Fit;

static Fit split_fit(const GatherRigSkeleton *skeleton, const GatherRigFitting *fitting,
                     GatherBone bone) {
    mat4s in_bone = mat4_load(fitting->scene_matrix);
    mat4s scene =
        fitting->portable
            ? mat4_load(fitting->anchor_matrix)
            : glms_mat4_mul(glms_mat4_inv(anchor_of_part(skeleton, bone).offset), in_bone);
    mat4s item = glms_mat4_mul(glms_mat4_inv(in_bone), mat4_load(fitting->relative_matrix));
    mat4s grip = without_scale(glms_mat4_mul(scene, item));
    return (Fit){grip, glms_mat4_mul(glms_mat4_inv(grip), scene)};
}

// The same grip in the other hand. The item is turned over, and not mirrored, about the axis that
// shows least: a shield's width, and anything else's thickness.
static mat4s in_other_hand(mat4s grip, const char *slot) {
    mat4s mirror = glms_scale_make(vec3_of(-1, 1, 1));
    mat4s turn_over =
        text_equal_nocase(slot, "shield") ? mirror : glms_scale_make(vec3_of(1, 1, -1));
    return glms_mat4_mul(mirror, glms_mat4_mul(grip, turn_over));
}

// Each of a fitting's matrices is within bounds, but their product need not be.
static bool store_finite(mat4s placed, float matrix[16]) {
    mat4_store(placed, matrix);
    return floats_within(matrix, 16, FLT_MAX);
}

static bool place_as_fitted(GatherRigAvatar *avatar, const GatherRigHanging *hanging,
                            GatherBone bone, Fit fit, const double origin[3], float matrix[16]) {
    if (hanging->carry == GATHERRIG_CARRY_HELD) {
        bool left = strcmp(hanging->anchor, "leftGrip") == 0;
        GatherBone hand = left ? GATHER_BONE_LEFT_HAND : GATHER_BONE_RIGHT_HAND;
        fit.grip = hand == bone ? fit.grip : in_other_hand(fit.grip, hanging->slot);
        bone = hand;
    }
    if (!gatherrig_anchor_matrix(avatar, gatherrig_humanoid_name(bone), origin, matrix)) {
        return false;
    }
    return store_finite(glms_mat4_mul(mat4_load(matrix), glms_mat4_mul(fit.grip, fit.scene)),
                        matrix);
}

bool gatherrig_hanging_matrix(GatherRigAvatar *avatar, const GatherRigHanging *hanging,
                              const GatherRigFitting *fitting, const double origin[3],
                              float matrix[16]) {
    if (fitting && !RIG_CHECK_SIZE(GatherRigFitting, fitting, NULL)) {
        return false;
    }
    const GatherRigSkeleton *skeleton = avatar->body.skeleton;
    bool worn = hanging->carry == GATHERRIG_CARRY_WORN;
    mat4s scene = mat4_from_scale(worn ? avatar->body.sizing.scale : 1);
    if (fitting && skeleton->rig && gatherrig_humanoid_name(fitting->bone)) {
        // A model with no metadata hangs from its slot's bone.
        GatherBone bone = fitting->version > 0 ? fitting->bone : gatherrig_slot_bone(hanging->slot);
        Fit fit = split_fit(skeleton, fitting, bone);
        bool for_a_hand = bone == GATHER_BONE_LEFT_HAND || bone == GATHER_BONE_RIGHT_HAND;
        if (worn || (hanging->carry == GATHERRIG_CARRY_HELD && !hanging->gripped && for_a_hand)) {
            return place_as_fitted(avatar, hanging, bone, fit, origin, matrix);
        }
        scene = glms_mat4_mul(mat4_from_scale(avatar->body.sizing.scale), fit.scene);
    }
    if (!gatherrig_anchor_matrix(avatar, hanging->anchor, origin, matrix)) {
        return false;
    }
    mat4s place =
        glms_mat4_mul(without_scale(mat4_load(matrix)), mat4_from_transform(&hanging->offset));
    return store_finite(glms_mat4_mul(place, scene), matrix);
}
