// Finds, for each bone of one skeleton, the bone of another that it should follow.
#ifndef GATHERRIG_MATCH_H
#define GATHERRIG_MATCH_H

#include "gatherrig/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

// What found a match, in the order of trying. No pass crosses sides, and none takes a twist or
// helper bone for a limb.
typedef enum GatherRigPass {
    GATHERRIG_PASS_NONE,
    GATHERRIG_PASS_CUSTOM,
    GATHERRIG_PASS_EXACT,
    GATHERRIG_PASS_HUMANOID, // a humanoid's standard name, or a VRM's own table
    GATHERRIG_PASS_CASE,
    GATHERRIG_PASS_NORMALIZED, // without prefixes and punctuation, and with the side in any form
    GATHERRIG_PASS_SYNONYM,
    GATHERRIG_PASS_FUZZY,
    GATHERRIG_PASS_HIERARCHY, // by its place in the body, where the name misleads or says nothing
    GATHERRIG_PASS_FALLBACK,  // by the mismatch strategy
    GATHERRIG_PASS_FAKE       // it keeps a bone of its own, which hangs from the target
} GatherRigPass;

// What becomes of a bone that no pass matches. The fallback bone is the hips, else the first root.
typedef enum GatherRigMismatch {
    GATHERRIG_MISMATCH_NONE,     // it has no target
    GATHERRIG_MISMATCH_IGNORE,   // the fallback bone
    GATHERRIG_MISMATCH_PARENT,   // its parent's match, else the fallback bone
    GATHERRIG_MISMATCH_ANCESTOR, // its closest matched ancestor's, else the fallback bone
    GATHERRIG_MISMATCH_AUTO,     // the likeliest bone on its side, else as ANCESTOR
    GATHERRIG_MISMATCH_FAKE_BONE // a new bone under its closest matched ancestor's
} GatherRigMismatch;

// A `target` of NULL, "", "None", "(None)", "null" or "-" leaves the bone unmapped on purpose.
typedef struct GatherRigMapping {
    const char *bone;
    const char *target;
} GatherRigMapping;

typedef struct GatherRigMatchDef {
    uint32_t size;
    GatherRigMismatch mismatch;
    const GatherRigMapping *custom; // tried before any pass
    int32_t custom_count;
} GatherRigMatchDef;

typedef struct GatherRigMatch {
    int32_t target; // or -1
    GatherRigPass pass;
} GatherRigMatch;

// Writes one match for each bone of `source`, at that bone's index. `def` may be NULL. It fails if
// a custom mapping names a bone that is not there.
GATHER_API bool gatherrig_match(const GatherRigSkeleton *source, const GatherRigSkeleton *target,
                                const GatherRigMatchDef *def, GatherRigMatch *matches,
                                GatherRigError *error);

// Writes a custom map to start editing from, one row for each bone of `source`. The names belong to
// the two skeletons.
GATHER_API bool gatherrig_match_populate(const GatherRigSkeleton *source,
                                         const GatherRigSkeleton *target,
                                         GatherRigMapping *mappings, GatherRigError *error);

// A stable word, such as "synonym".
GATHER_API const char *gatherrig_pass_name(GatherRigPass pass);

#ifdef __cplusplus
}
#endif

#endif
