#include "server/os/web/hashes.h"

#include <openssl/sha.h>
#include <sodium/utils.h>
#include <string.h>
#include <unistd.h>

// Each version of a fitting has this member. The page reads the fitting itself, and is only told
// which of two files to try.
#define FITTING_MARK "\"vrmBoneName\""

const AssetHash *hashes_find(const AssetHashes *hashes, const char *path, AssetVersion stamp) {
    size_t place;
    const AssetHash *hash =
        map_get_text(&hashes->places, path, &place) ? &hashes->list.items[place] : NULL;
    return hash && strcmp(hash->stamp.text, stamp.text) == 0 ? hash : NULL;
}

void hashes_add(AssetHashes *hashes, const char *path, const AssetHash *hash) {
    map_put_text(&hashes->places, path, hashes->list.count);
    ARRAY_PUSH(&hashes->list, *hash);
}

void hashes_free(AssetHashes *hashes) {
    map_free(&hashes->places);
    free(hashes->list.items);
    *hashes = (AssetHashes){0};
}

bool hashes_read(const char *folder, const char *path, uint64_t size_max, AssetHash *hash) {
    Asset asset;
    if (!assets_open(folder, path, &asset)) {
        return false;
    }
    uint8_t *bytes = asset.size <= size_max ? memory_alloc(asset.size + 1, 1) : NULL;
    bool is_read = bytes && pread(asset.file, bytes, asset.size, 0) == (ssize_t)asset.size;
    if (is_read) {
        uint8_t digest[SHA256_DIGEST_LENGTH];
        SHA256(bytes, asset.size, digest);
        sodium_bin2hex(hash->hash.text, sizeof hash->hash.text, digest, sizeof digest);
        hash->stamp = asset.version;
        hash->is_fitted = memmem(bytes, asset.size, FITTING_MARK, strlen(FITTING_MARK)) != NULL;
    }
    free(bytes);
    assets_close(&asset);
    return is_read;
}
