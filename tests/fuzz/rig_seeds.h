// The standard figure, written out in each format that libgatherrig reads.
#pragma once

#include "tests/fuzz/fuzz.h"

void rig_seeds_bvh(FuzzCorpus *corpus);
void rig_seeds_gltf(FuzzCorpus *corpus);
void rig_seeds_tsv(FuzzCorpus *corpus);
