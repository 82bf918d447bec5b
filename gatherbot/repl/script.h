// What the requests of one repl share.
#pragma once

#include "libgather/unstable.h"

// The highest sequence that was sent, which the next one follows.
typedef struct {
    bool any;
    uint32_t highest;
} ScriptSequence;

typedef struct {
    GatherClient *client;
    ScriptSequence bodies;
    ScriptSequence hands;
    uint64_t resume_us; // no line is taken before this
} Script;
