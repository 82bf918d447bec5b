// gatherrig's commands, and the command line that they share.
#pragma once

#include "base/error.h"
#include "gatherrig/gatherrig.h"

typedef struct {
    const char *const *files;
    bool json;

    GatherRigMismatch mismatch;
    const char *custom;
    bool populate;

    const char *avatar;
    const char *output;
    GatherRigFitDef fit;

    float time_s;
    GatherRigAvatarDef avatar_def;
    const char *item;
} RigOptions;

// What a skeleton or an item is.
bool command_inspect(const RigOptions *options, Error *error);

// Which bone of the target each bone of the source follows.
bool command_map(const RigOptions *options, Error *error);

// Writes an item with its fitting.
bool command_fit(const RigOptions *options, Error *error);

// One moment of a clip on an avatar, as numbers to hold an engine against.
bool command_pose(const RigOptions *options, Error *error);
