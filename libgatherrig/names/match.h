// The two halves of gatherrig_match, for a worn part that is matched again to each new body.
#pragma once

#include "gatherrig/match.h"

// Checks the strategy, and that each custom mapping names bones that are there.
bool match_check_def(const GatherRigSkeleton *source, const GatherRigSkeleton *target,
                     const GatherRigMatchDef *def, GatherRigError *error);

// Passes over custom mappings to bones that are not there. It fails only for want of memory.
bool match_skeletons(const GatherRigSkeleton *source, const GatherRigSkeleton *target,
                     const GatherRigMatchDef *def, GatherRigMatch *matches, GatherRigError *error);

// Whether a pass found the bone itself, and not merely something for it to hang from.
bool match_is_found(GatherRigMatch match);
