// One worn part, and how its bones ride on a body's.
#pragma once

#include "gatherrig/assembly.h"
#include "libgatherrig/skeleton/skeleton.h"

typedef struct {
    int32_t follows; // a bone of the body
    bool matched;    // it stands for that bone, and does not merely hang from it
    mat4s offset;    // in that bone's space
} PartBone;

typedef struct {
    char id[GATHERRIG_NAME_SIZE];
    char slot[GATHERRIG_NAME_SIZE];
    const GatherRigSkeleton *skeleton;
    bool parent_to_bone;
    GatherRigLocal offset;
    GatherRigMismatch mismatch;
    GatherRigMapping *custom; // one block, with the text after the rows
    int32_t custom_count;
    PartBone *bones; // one for each of the skeleton's
} Part;

// The caller frees the part either way.
bool part_make(Part *part, const GatherRigPartDef *def, const GatherRigSkeleton *body,
               GatherRigError *error);
void part_free(Part *part);

// New `bones` for another body, or NULL. Custom mappings to bones that it lacks are passed over.
PartBone *part_fit(const Part *part, const GatherRigSkeleton *body, GatherRigError *error);

// Whether the part's skin is moved by this bone of the body.
bool part_skins(const Part *part, int32_t bone);
