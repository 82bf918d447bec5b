// One run of bone matching, shared by the passes and the mismatch strategies.
#pragma once

#include "libgatherrig/names/match.h"
#include "libgatherrig/names/name.h"
#include "libgatherrig/skeleton/skeleton.h"

typedef struct {
    const GatherRigSkeleton *source;
    const GatherRigSkeleton *target;
    BoneName *source_names; // a bone with no side of its own has its parent's
    BoneName *target_names;
    bool *taken;             // for each bone of the target
    GatherRigMatch *matches; // GATHERRIG_PASS_NONE until a bone is settled
    int32_t comparisons_left;
} Matcher;

void matcher_settle(Matcher *matcher, int32_t bone, int32_t target, GatherRigPass pass);

// The edit distance between two bones' names. It is SIZE_MAX once the run has used up its budget.
size_t matcher_distance(Matcher *matcher, int32_t bone, int32_t target);

void matcher_run_passes(Matcher *matcher);
void matcher_apply_mismatch(Matcher *matcher, GatherRigMismatch mismatch);
