#include "server/os/web/listing.h"

#include "base/json_print.h"
#include "base/text.h"
#include "platform/clock.h"
#include "server/os/web/web_limits.h"

#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// One walk through the folder.
typedef struct {
    const char *folder;
    const AssetHashes *known;
    AssetHashes found; // without those of files that have gone
    uint64_t read_size;
    cJSON *files;
} Walk;

// Hashing holds up the thread, so a walk does only so much of it, and the next goes on.
static bool find_hash(Walk *walk, const char *path, const struct stat *status, AssetHash *hash) {
    const AssetHash *known = hashes_find(walk->known, path, assets_version(status));
    uint64_t room = ASSET_READ_SIZE_MAX - walk->read_size;
    if (known) {
        *hash = *known;
    } else if ((uint64_t)status->st_size <= room && hashes_read(walk->folder, path, room, hash)) {
        walk->read_size += (uint64_t)status->st_size;
    } else {
        return false;
    }
    hashes_add(&walk->found, path, hash);
    return true;
}

static void add_file(Walk *walk, const char *path, const struct stat *status) {
    AssetHash hash;
    if (!find_hash(walk, path, status, &hash)) {
        hash = (AssetHash){.hash = assets_version(status)};
    }
    cJSON *file = cJSON_CreateObject();
    cJSON_AddStringToObject(file, "path", path);
    cJSON_AddNumberToObject(file, "size", (double)status->st_size);
    cJSON_AddStringToObject(file, "version", hash.hash.text);
    if (hash.is_fitted) {
        cJSON_AddTrueToObject(file, "fitted");
    }
    cJSON_AddItemToArray(walk->files, file);
}

// Adds what assets_open would find. Returns whether that was all.
static bool add_files(Walk *walk) {
    const char *folder = walk->folder;
    char *roots[] = {(char *)folder, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!tree) {
        return false;
    }
    size_t count = 0;
    FTSENT *entry;
    while ((entry = fts_read(tree)) && count++ < LISTING_ENTRIES_MAX) {
        if (entry->fts_level == FTS_ROOTLEVEL) {
            continue;
        }
        const char *path = entry->fts_path + strlen(folder);
        path += strspn(path, "/");
        if (entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F && assets_content_type(path) &&
                   text_is_valid(path, strlen(path))) {
            add_file(walk, path, entry->fts_statp);
        }
    }
    bool is_whole = !entry;
    fts_close(tree);
    return is_whole;
}

static void refresh(Listing *listing, const char *folder) {
    uint64_t start_us = clock_monotonic_us();
    cJSON *json = cJSON_CreateObject();
    Walk walk = {folder, &listing->hashes, .files = cJSON_AddArrayToObject(json, "files")};
    cJSON_AddBoolToObject(json, "complete", !folder[0] || add_files(&walk));
    Buffer text = {0};
    json_print_line(json, &text);

    int file = memfd_create("assets.json", MFD_CLOEXEC);
    if (file >= 0 && write(file, text.data, text.size) == (ssize_t)text.size) {
        listing_free(listing);
        uint64_t end_us = clock_monotonic_us();
        uint64_t stale_us = end_us + (end_us - start_us) * LISTING_REST_FACTOR;
        *listing = (Listing){file, text.size, stale_us, walk.found};
    } else {
        hashes_free(&walk.found);
        if (file >= 0) {
            close(file);
        }
    }
    buffer_free(&text);
}

bool listing_open(Listing *listing, const char *folder, Asset *asset) {
    if (clock_monotonic_us() >= listing->stale_us) {
        refresh(listing, folder);
    }
    *asset = (Asset){.file = listing->size > 0 ? fcntl(listing->file, F_DUPFD_CLOEXEC, 0) : -1,
                     .size = listing->size,
                     .content_type = "application/json"};
    return asset->file >= 0;
}

void listing_free(Listing *listing) {
    if (listing->size > 0) {
        close(listing->file);
    }
    hashes_free(&listing->hashes);
    *listing = (Listing){0};
}
