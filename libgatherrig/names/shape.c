// Finds the limbs by their shape alone, for a rig whose names give nothing but sides.
#include "libgatherrig/names/survey.h"
#include "libgatherrig/sides.h"

#define CHAIN_MAX 8

typedef struct {
    int32_t bones[CHAIN_MAX];
    int length;
} Branch;

static int32_t largest_child(const Survey *survey, int32_t parent, GatherHand side, int32_t except,
                             int *children) {
    int32_t best = NO_BONE;
    *children = 0;
    for (int32_t bone = 0; bone < survey->count; bone++) {
        const Lead *lead = &survey->leads[bone];
        // With no `parent`, any bone that leaves the trunk will do.
        bool child = parent != NO_BONE
                         ? lead->parent == parent
                         : lead->parent != NO_BONE && survey->leads[lead->parent].side == NO_SIDE;
        if (child && bone != except && lead->side == side && name_is_joint(&lead->name)) {
            ++*children;
            best = best == NO_BONE || lead->size > survey->leads[best].size ? bone : best;
        }
    }
    return best;
}

// The largest that leaves the trunk on this side, as far as its end or until it fans out.
static Branch largest_branch(const Survey *survey, GatherHand side, int32_t except) {
    Branch branch = {.bones = {NO_BONE}};
    int children;
    int32_t bone = largest_child(survey, NO_BONE, side, except, &children);
    for (children = 1; bone != NO_BONE && children < 3 && branch.length < CHAIN_MAX;) {
        branch.bones[branch.length++] = bone;
        bone = largest_child(survey, bone, side, NO_BONE, &children);
    }
    return branch;
}

// Whether a spine of at least one bone lies between the two.
static bool is_well_above(const Survey *survey, const Branch *upper, const Branch *lower) {
    int32_t chest = survey->leads[upper->bones[0]].parent;
    return survey_descends(survey, survey->leads[chest].parent,
                           survey->leads[lower->bones[0]].parent);
}

static bool find_side(const Survey *survey, GatherHand side, Branch *arm, Branch *leg) {
    Branch first = largest_branch(survey, side, NO_BONE);
    Branch second = largest_branch(survey, side, first.bones[0]);
    if (first.length < LIMB_BONES_MIN || second.length < LIMB_BONES_MIN) {
        return false;
    }
    bool first_is_arm = is_well_above(survey, &first, &second);
    *arm = first_is_arm ? first : second;
    *leg = first_is_arm ? second : first;
    return is_well_above(survey, arm, leg);
}

void survey_shape(Survey *survey) {
    Branch arms[GATHER_HAND_COUNT];
    Branch legs[GATHER_HAND_COUNT];
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        const int32_t *humanoid = survey->skeleton->humanoid;
        if (humanoid[sided(GATHER_BONE_LEFT_UPPER_ARM, side)] != NO_BONE ||
            humanoid[sided(GATHER_BONE_LEFT_UPPER_LEG, side)] != NO_BONE ||
            !find_side(survey, side, &arms[side], &legs[side])) {
            return;
        }
    }
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        GatherBone first = arms[side].length > LIMB_BONES_MIN ? GATHER_BONE_LEFT_SHOULDER
                                                              : GATHER_BONE_LEFT_UPPER_ARM;
        for (GatherBone part = first; part <= GATHER_BONE_LEFT_HAND; part++) {
            survey_assign(survey, sided(part, side), arms[side].bones[part - first], false);
        }
        for (int joint = 0; joint <= LIMB_BONES_MIN && joint < legs[side].length; joint++) {
            GatherBone part =
                joint < LIMB_BONES_MIN ? GATHER_BONE_LEFT_UPPER_LEG + joint : GATHER_BONE_LEFT_TOES;
            survey_assign(survey, sided(part, side), legs[side].bones[joint], false);
        }
    }
}
