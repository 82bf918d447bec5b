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

static void add_file(cJSON *files, const char *path, const struct stat *status) {
    cJSON *file = cJSON_CreateObject();
    cJSON_AddStringToObject(file, "path", path);
    cJSON_AddNumberToObject(file, "size", (double)status->st_size);
    cJSON_AddStringToObject(file, "version", assets_version(status).text);
    cJSON_AddItemToArray(files, file);
}

// Adds what assets_open would find. Returns whether that was all.
static bool add_files(cJSON *files, const char *folder) {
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
            add_file(files, path, entry->fts_statp);
        }
    }
    bool is_whole = !entry;
    fts_close(tree);
    return is_whole;
}

static void refresh(Listing *listing, const char *folder) {
    uint64_t start_us = clock_monotonic_us();
    cJSON *json = cJSON_CreateObject();
    cJSON *files = cJSON_AddArrayToObject(json, "files");
    cJSON_AddBoolToObject(json, "complete", !folder[0] || add_files(files, folder));
    Buffer text = {0};
    json_print_line(json, &text);

    int file = memfd_create("assets.json", MFD_CLOEXEC);
    if (file >= 0 && write(file, text.data, text.size) == (ssize_t)text.size) {
        listing_free(listing);
        uint64_t end_us = clock_monotonic_us();
        *listing = (Listing){file, text.size, end_us + (end_us - start_us) * LISTING_REST_FACTOR};
    } else if (file >= 0) {
        close(file);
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
    *listing = (Listing){0};
}
