// Finds each arm and leg: as the chain of ancestors whose names score best, or else by its shape.
#include "libgatherrig/check.h"
#include "libgatherrig/humanoid/detector.h"
#include "libgatherrig/sides.h"

#include <stdlib.h>

#define LIMB_JOINTS 4

#define CHAIN_MAX 8

enum {
    FIT_UNNAMED = 10, // a bone whose name says nothing may still fill a gap
    FIT_LIKELY = 60,
    FIT_SURE = 80, // enough to take a bone that hangs somewhere else
    BONUS_REQUIRED = 100,
    BONUS_FINGERS = 15,
    BONUS_DEFORM = 10,
    PENALTY_MISSPELT = 15,
    PENALTY_STRANGE = 4
};

typedef struct {
    GatherBone parts[LIMB_JOINTS]; // of the left
    int optional;                  // the joint that a body may lack
    uint8_t fits[WORD_THUMB][LIMB_JOINTS];
} LimbPattern;

static const LimbPattern ARM = {
    .parts = {GATHER_BONE_LEFT_SHOULDER, GATHER_BONE_LEFT_UPPER_ARM, GATHER_BONE_LEFT_LOWER_ARM,
              GATHER_BONE_LEFT_HAND},
    .optional = 0,
    .fits = {[WORD_UNKNOWN] = {FIT_UNNAMED, FIT_UNNAMED, FIT_UNNAMED, FIT_UNNAMED},
             [WORD_CLAVICLE] = {100, 0, 0, 0},
             [WORD_SCAPULA] = {75, 0, 0, 0},
             [WORD_SHOULDER] = {80, 70, 0, 0},
             [WORD_UPPER_ARM] = {0, 100, 0, 0},
             [WORD_ARM] = {1, 85, 40, 5},
             [WORD_ELBOW] = {0, 0, 90, 0},
             [WORD_FOREARM] = {0, 0, 100, 0},
             [WORD_WRIST] = {0, 0, 0, 90},
             [WORD_HAND] = {0, 0, 0, 90},
             [WORD_PALM] = {0, 0, 0, 50}},
};

static const LimbPattern LEG = {
    .parts = {GATHER_BONE_LEFT_UPPER_LEG, GATHER_BONE_LEFT_LOWER_LEG, GATHER_BONE_LEFT_FOOT,
              GATHER_BONE_LEFT_TOES},
    .optional = 3,
    .fits = {[WORD_UNKNOWN] = {FIT_UNNAMED, FIT_UNNAMED, FIT_UNNAMED, 0},
             [WORD_HIPS] = {60, 0, 0, 0},
             [WORD_THIGH] = {100, 0, 0, 0},
             [WORD_LEG] = {70, 80, 20, 5},
             [WORD_KNEE] = {0, 90, 0, 0},
             [WORD_SHIN] = {0, 100, 0, 0},
             [WORD_ANKLE] = {0, 0, 100, 0},
             [WORD_FOOT] = {0, 0, 90, 50},
             [WORD_TOE] = {0, 0, 0, 90},
             [WORD_FINGER] = {0, 0, 0, 5}},
};

typedef struct {
    int score;
    int32_t bones[LIMB_JOINTS];
} Chain;

// For one bone: at each joint, the best chain above and including it that goes no further.
typedef struct {
    Chain until[LIMB_JOINTS];
} Chains;

static const Chain NO_CHAIN = {0, {NO_BONE, NO_BONE, NO_BONE, NO_BONE}};

static int fit_of(const Detector *self, const LimbPattern *limb, GatherHand side, int32_t bone,
                  int joint) {
    const BoneCandidate *candidate = &self->candidates[bone];
    const BoneName *name = &candidate->name;
    int fit = limb->fits[name->part][joint];
    if (fit == 0 || candidate->side != side || !name_is_joint(name) ||
        self->skeleton->bones[bone].humanoid != GATHER_BONE_NONE) {
        return 0;
    }
    if (name->part == WORD_UNKNOWN) {
        return fit + (limb == &ARM && candidate->fingers > 0);
    }
    if (joint == limb->optional && fit < FIT_LIKELY && name->strangeness >= STRANGE_WORD) {
        return 0; // "FootMarker" is no toe
    }
    // Of several toes, the first that hangs from the foot stands for them all.
    fit -= name->part == WORD_TOE &&
           (name->number > 1 || detector_is_part(self, candidate->parent, WORD_TOE));
    fit += limb == &ARM && candidate->fingers > 0 ? BONUS_FINGERS : 0;
    // Of two bones called hip, the first only leads from the pelvis to the leg.
    fit += name->part == WORD_HIPS && candidate->parent != NO_BONE &&
           self->candidates[candidate->parent].side == side;
    fit += name->deform ? BONUS_DEFORM : 0;
    fit -= name->misspelt ? PENALTY_MISSPELT : 0;
    return MAX_OF(fit - PENALTY_STRANGE * name->strangeness, 1);
}

// Of equal chains the first stands, which is the one nearer the body: the later segments of a limb
// are its twist bones.
static Chain best_chain(const Detector *self, const LimbPattern *limb, GatherHand side,
                        Chains *table) {
    Chain best = NO_CHAIN;
    for (int32_t i = 0; i < self->count; i++) {
        int32_t bone = self->order[i];
        int32_t parent = self->candidates[bone].parent;
        Chain *until = table[bone].until;
        for (int joint = 0; joint < LIMB_JOINTS; joint++) {
            until[joint] = parent == NO_BONE ? NO_CHAIN : table[parent].until[joint];
            int fit = fit_of(self, limb, side, bone, joint);
            Chain longer =
                parent == NO_BONE || joint == 0 ? NO_CHAIN : table[parent].until[joint - 1];
            longer.bones[joint] = bone;
            longer.score += fit + (joint == limb->optional ? 0 : BONUS_REQUIRED);
            if (fit > 0 && longer.score > until[joint].score) {
                until[joint] = longer;
            }
            if (joint > 0 && until[joint - 1].score > until[joint].score) {
                until[joint] = until[joint - 1];
            }
        }
        if (until[LIMB_JOINTS - 1].score > best.score) {
            best = until[LIMB_JOINTS - 1];
        }
    }
    return best;
}

static bool is_named(const Detector *self, int32_t bone) {
    return bone != NO_BONE && self->candidates[bone].name.part != WORD_UNKNOWN;
}

// Unnamed bones count only beside named ones, or a lock of hair would pass for an arm.
static void drop_guesses(const Detector *self, Chain *chain) {
    int named = 0;
    for (int joint = 0; joint < LIMB_JOINTS; joint++) {
        named += is_named(self, chain->bones[joint]);
    }
    for (int joint = 0; joint < LIMB_JOINTS && named < 2; joint++) {
        chain->bones[joint] = NO_BONE;
    }
}

static bool holds(const Chain *chain, int32_t bone) {
    for (int joint = 0; joint < LIMB_JOINTS; joint++) {
        if (chain->bones[joint] == bone) {
            return true;
        }
    }
    return false;
}

// Animators hang feet from the root, and some exporters flatten the whole tree.
static void adopt_strays(const Detector *self, const LimbPattern *limb, GatherHand side,
                         Chain *chain) {
    for (int joint = 0; joint < LIMB_JOINTS; joint++) {
        int best = FIT_SURE - 1;
        if (is_named(self, chain->bones[joint])) {
            continue;
        }
        for (int32_t i = 0; i < self->count; i++) {
            int32_t bone = self->order[i];
            int fit = fit_of(self, limb, side, bone, joint);
            bool below_next =
                joint + 1 < LIMB_JOINTS && detector_descends(self, bone, chain->bones[joint + 1]);
            if (fit > best && !below_next && !holds(chain, bone)) {
                best = fit;
                chain->bones[joint] = bone;
            }
        }
    }
}

// A rig that names joints ("elbow") turns its hand at the wrist. One that names bones ("forearm")
// turns it at the hand, unless fingers branch off before that.
static void choose_wrist_or_hand(const Detector *self, GatherHand side, Chain *arm) {
    int32_t forearm = arm->bones[2];
    int32_t wrist = arm->bones[3];
    if (forearm == NO_BONE || wrist == NO_BONE || self->candidates[wrist].name.part != WORD_WRIST ||
        self->candidates[forearm].name.part == WORD_ELBOW) {
        return;
    }
    for (int32_t bone = 0; bone < self->count; bone++) {
        const BoneCandidate *candidate = &self->candidates[bone];
        if (candidate->parent == wrist && candidate->name.part == WORD_HAND &&
            candidate->fingers == self->candidates[wrist].fingers &&
            fit_of(self, &ARM, side, bone, 3) >= fit_of(self, &ARM, side, wrist, 3)) {
            arm->bones[3] = bone;
        }
    }
}

// A bone called arm is the collarbone only where they are all called so. Above a forearm, the
// second of two is a twist bone.
static void choose_collar_or_arm(const Detector *self, Chain *arm) {
    if (detector_is_part(self, arm->bones[0], WORD_ARM) &&
        !detector_is_part(self, arm->bones[2], WORD_ARM)) {
        arm->bones[1] =
            detector_is_part(self, arm->bones[1], WORD_ARM) ? arm->bones[0] : arm->bones[1];
        arm->bones[0] = NO_BONE;
    }
}

static void find_limb(Detector *self, const LimbPattern *limb, GatherHand side, Chains *table) {
    Chain chain = best_chain(self, limb, side, table);
    choose_collar_or_arm(self, &chain);
    drop_guesses(self, &chain);
    adopt_strays(self, limb, side, &chain);
    if (limb == &ARM) {
        choose_wrist_or_hand(self, side, &chain);
    }
    for (int joint = 0; joint < LIMB_JOINTS; joint++) {
        int32_t bone = chain.bones[joint];
        detector_assign(self, sided(limb->parts[joint], side), bone, is_named(self, bone));
    }
}

typedef struct {
    int32_t bones[CHAIN_MAX];
    int length;
} Branch;

static int32_t largest_child(const Detector *self, int32_t parent, GatherHand side, int32_t except,
                             int *children) {
    int32_t best = NO_BONE;
    *children = 0;
    for (int32_t bone = 0; bone < self->count; bone++) {
        const BoneCandidate *candidate = &self->candidates[bone];
        // With no `parent`, any bone that leaves the trunk will do.
        bool child = parent != NO_BONE ? candidate->parent == parent
                                       : candidate->parent != NO_BONE &&
                                             self->candidates[candidate->parent].side == NO_SIDE;
        if (child && bone != except && candidate->side == side && name_is_joint(&candidate->name)) {
            ++*children;
            best = best == NO_BONE || candidate->size > self->candidates[best].size ? bone : best;
        }
    }
    return best;
}

// The largest that leaves the trunk on this side, as far as its end or until it fans out.
static Branch largest_branch(const Detector *self, GatherHand side, int32_t except) {
    Branch branch = {.bones = {NO_BONE}};
    int children;
    int32_t bone = largest_child(self, NO_BONE, side, except, &children);
    for (children = 1; bone != NO_BONE && children < 3 && branch.length < CHAIN_MAX;) {
        branch.bones[branch.length++] = bone;
        bone = largest_child(self, bone, side, NO_BONE, &children);
    }
    return branch;
}

// Whether a spine of at least one bone lies between the two.
static bool is_well_above(const Detector *self, const Branch *upper, const Branch *lower) {
    int32_t chest = self->candidates[upper->bones[0]].parent;
    return detector_descends(self, self->candidates[chest].parent,
                             self->candidates[lower->bones[0]].parent);
}

static bool find_side(const Detector *self, GatherHand side, Branch *arm, Branch *leg) {
    Branch first = largest_branch(self, side, NO_BONE);
    Branch second = largest_branch(self, side, first.bones[0]);
    if (first.length < LIMB_BONES_MIN || second.length < LIMB_BONES_MIN) {
        return false;
    }
    bool first_is_arm = is_well_above(self, &first, &second);
    *arm = first_is_arm ? first : second;
    *leg = first_is_arm ? second : first;
    return is_well_above(self, arm, leg);
}

// For a rig whose names give nothing but sides.
static void detect_limbs_by_shape(Detector *self) {
    Branch arms[GATHER_HAND_COUNT];
    Branch legs[GATHER_HAND_COUNT];
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        const int32_t *humanoid = self->skeleton->humanoid;
        if (humanoid[sided(GATHER_BONE_LEFT_UPPER_ARM, side)] != NO_BONE ||
            humanoid[sided(GATHER_BONE_LEFT_UPPER_LEG, side)] != NO_BONE ||
            !find_side(self, side, &arms[side], &legs[side])) {
            return;
        }
    }
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        GatherBone first = arms[side].length > LIMB_BONES_MIN ? GATHER_BONE_LEFT_SHOULDER
                                                              : GATHER_BONE_LEFT_UPPER_ARM;
        for (GatherBone part = first; part <= GATHER_BONE_LEFT_HAND; part++) {
            detector_assign(self, sided(part, side), arms[side].bones[part - first], false);
        }
        for (int joint = 0; joint <= LIMB_BONES_MIN && joint < legs[side].length; joint++) {
            GatherBone part =
                joint < LIMB_BONES_MIN ? GATHER_BONE_LEFT_UPPER_LEG + joint : GATHER_BONE_LEFT_TOES;
            detector_assign(self, sided(part, side), legs[side].bones[joint], false);
        }
    }
}

bool detect_limbs(Detector *self, GatherRigError *error) {
    Chains *table = rig_allocate(self->count, sizeof *table, error);
    if (!table) {
        return false;
    }
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        find_limb(self, &ARM, side, table);
        find_limb(self, &LEG, side, table);
    }
    free(table);
    detect_limbs_by_shape(self);
    return true;
}
