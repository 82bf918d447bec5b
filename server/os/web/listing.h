// The list of what Web:sAssets holds, as JSON, from which a page chooses its avatars and models.
#pragma once

#include "server/os/web/hashes.h"

// A zeroed one has not been made yet.
typedef struct {
    int file; // in memory, and shared by all who download it
    uint64_t size;
    uint64_t stale_us; // set it to 0 after changing a file
    AssetHashes hashes;
} Listing;

// `folder` may be empty, for none. Returns false if the process is out of descriptors or memory.
bool listing_open(Listing *listing, const char *folder, Asset *asset);

void listing_free(Listing *listing);
