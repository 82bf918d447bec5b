// Loads a world from a folder of files.
#pragma once

#include "server/game/content/content.h"

// Adds every problem to `report`, and returns NULL if any of them is an error.
Content *content_folder_load(const char *folder, Report *report);
