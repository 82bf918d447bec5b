// What becomes of the bones that no pass matched.
#include "libgatherrig/names/matcher.h"

// The match of the closest ancestor within `generations` that has one, else the fallback bone.
static int32_t ancestor_match(const Matcher *self, int32_t bone, int generations) {
    for (; generations > 0; generations--) {
        bone = self->source->bones[bone].parent;
        if (bone == NO_BONE) {
            break;
        }
        if (match_is_found(self->matches[bone])) {
            return self->matches[bone].target;
        }
    }
    return skeleton_fallback_bone(self->target);
}

// The nearest name on the same side and of the same sort, if at least half of it is alike.
static int32_t likeliest(Matcher *self, int32_t bone) {
    const BoneName *name = &self->source_names[bone];
    size_t best_distance = strlen(name->key) / 2;
    int32_t best = NO_BONE;
    for (int32_t target = 0; target < self->target->count; target++) {
        const BoneName *other = &self->target_names[target];
        if (other->side == name->side && other->part == name->part &&
            other->finger == name->finger && name_is_joint(other) == name_is_joint(name)) {
            size_t distance = matcher_distance(self, bone, target);
            best = distance < best_distance ? target : best;
            best_distance = MIN_OF(distance, best_distance);
        }
    }
    return best;
}

void matcher_apply_mismatch(Matcher *matcher, GatherRigMismatch mismatch) {
    int generations = mismatch == GATHERRIG_MISMATCH_PARENT ? 1 : RIG_DEPTH_MAX;
    generations = mismatch == GATHERRIG_MISMATCH_IGNORE ? 0 : generations;
    GatherRigPass pass =
        mismatch == GATHERRIG_MISMATCH_FAKE_BONE ? GATHERRIG_PASS_FAKE : GATHERRIG_PASS_FALLBACK;
    for (int32_t bone = 0; bone < matcher->source->count; bone++) {
        if (mismatch == GATHERRIG_MISMATCH_NONE ||
            matcher->matches[bone].pass != GATHERRIG_PASS_NONE) {
            continue;
        }
        int32_t target = mismatch == GATHERRIG_MISMATCH_AUTO ? likeliest(matcher, bone) : NO_BONE;
        matcher_settle(matcher, bone,
                       target != NO_BONE ? target : ancestor_match(matcher, bone, generations),
                       pass);
    }
}
