// The model files that the page may load: those under --assets, and those fitted since the start.
//
// The folder is listed once. Only what is in that list is ever served, so no request names a place
// on the disk.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/log.h"
#include "base/memory.h"
#include "gatherrig/fitting.h"

#define ASSET_NONE (-1)

typedef enum {
    ASSET_AVATAR,
    ASSET_PROP,
    ASSET_OTHER // a texture that a model may refer to, or an avatar that was retired
} AssetRole;

typedef struct {
    char *path; // from the folder
    char *name; // the file's, without its ending
    char *file; // on the disk; NULL for a fitted one, which is in `bytes`
    Buffer bytes;
    AssetRole role;
    uint32_t revision;           // rises each time that it is fitted
    GatherRigSkeleton *skeleton; // of an avatar
    GatherRigFitting fitting;    // of a prop
} Asset;

// A zeroed one is empty. An asset keeps its index.
typedef struct {
    ARRAY(Asset) list;
    ARRAY(int) avatars; // indices of those that players are given
    size_t fitted_count;
} Assets;

// Links, hidden files and models that cannot be read are left out, the first and last with a
// warning.
bool assets_scan(Assets *assets, const char *folder, const Log *log, Error *error);
void assets_free(Assets *assets);

// NULL if there is no such index.
const Asset *assets_at(const Assets *assets, int index);
const Asset *assets_by_path(const Assets *assets, const char *path);

// The best file for a name, or for a path of content's such as "asset://models/oak/oak.glb": of
// those with that file name, a fitted one, or else the one whose path agrees for longest.
int assets_find(const Assets *assets, AssetRole role, const char *wanted);

// Stops giving players an avatar that the page could not load.
void assets_retire_avatar(Assets *assets, int index);

// Copies a fitted GLB in as "fitted/NAME.glb", over any earlier one. Returns ASSET_NONE on failure.
int assets_put_fitted(Assets *assets, const char *name, const void *bytes, size_t size,
                      Error *error);
