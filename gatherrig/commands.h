// gatherrig's commands, and the command line that they share.
#pragma once

#include "base/error.h"
#include "gatherrig/gatherrig.h"

#define EXIT_USAGE 2

typedef struct {
    char **files;
    bool json;

    GatherRigMismatch mismatch;
    const char *custom;
    bool populate;

    const char *avatar;
    const char *output;
    GatherRigFitDef fit;

    float time_s;
    GatherRigAvatarDef figure;
    const char *item;
} Options;

bool command_inspect(const Options *options, Error *error);
bool command_map(const Options *options, Error *error);
bool command_fit(const Options *options, Error *error);
bool command_pose(const Options *options, Error *error);
