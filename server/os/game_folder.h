// What gatherd does for a game's maker: starting a content folder, and running its tests.
#pragma once

#include "server/os/inputs.h"

// Writes the template into a folder that is new or empty.
bool game_folder_create(const char *folder, Error *error);

// Runs each tests/*.lua of the content, and appends the report. Returns whether all passed.
bool game_folder_test(const Options *options, Buffer *out);
