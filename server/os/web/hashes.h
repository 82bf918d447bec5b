// What is known of the assets' content. A file is read only when it is new or has changed.
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "server/os/web/assets.h"

typedef struct {
    AssetVersion stamp; // of the file as it was read
    AssetVersion hash;  // SHA-256, in hex
    bool is_fitted;     // a model that says how it is held
} AssetHash;

// A zeroed one is empty.
typedef struct {
    Map places; // from a path to its place in `list`
    ARRAY(AssetHash) list;
} AssetHashes;

// NULL unless it is of the file as `stamp` has it. It lasts until the next is added.
const AssetHash *hashes_find(const AssetHashes *hashes, const char *path, AssetVersion stamp);
void hashes_add(AssetHashes *hashes, const char *path, const AssetHash *hash);
void hashes_free(AssetHashes *hashes);

// Returns false if the file cannot be read, or is larger than `size_max`.
bool hashes_read(const char *folder, const char *path, uint64_t size_max, AssetHash *hash);
