// The files of the content folder that anyone may download: what the page needs to draw the spaces.
#pragma once

#include "server/game/content/content.h"
#include "server/os/web/assets.h"

typedef struct SpaceFiles SpaceFiles;

// It keeps nothing of the content, which a reload may free.
SpaceFiles *space_files_create(const Content *content);

// It may be NULL.
void space_files_destroy(SpaceFiles *files);

// `folder` is the content's, or empty for the built-in world. `path` is as for assets_open.
bool space_files_open(const SpaceFiles *files, const char *folder, const char *path, Asset *asset);
