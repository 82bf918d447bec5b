#include "server/os/web/assets.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// No other type is served, so a database, a key or a settings file that strays here stays private.
static const struct {
    const char *extension;
    const char *content_type;
} TYPES[] = {
    {".glb", "model/gltf-binary"},
    {".vrm", "model/gltf-binary"},
    {".vrma", "model/gltf-binary"},
    {".gltf", "model/gltf+json"},
    {".bin", "application/octet-stream"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".webp", "image/webp"},
    {".avif", "image/avif"},
    {".ktx2", "image/ktx2"},
    {".hdr", "image/vnd.radiance"},
    {".svg", "image/svg+xml"},
    {".ogg", "audio/ogg"},
    {".mp3", "audio/mpeg"},
    {".wav", "audio/wav"},
    {".woff2", "font/woff2"},
    {".json", "application/json"},
    {".wasm", "application/wasm"},
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
};

bool assets_check_folder(const char *folder, const char *const *secrets, size_t secret_count,
                         Error *error) {
    char root[PATH_MAX];
    int opened = realpath(folder, root) ? open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (opened < 0) {
        return error_set(error, "cannot serve %s: %s; set Web:sAssets to a folder", folder,
                         strerror(errno));
    }
    close(opened);
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    for (size_t i = 0; i < secret_count; i++) {
        char secret[PATH_MAX];
        if (realpath(secrets[i], secret) && strncmp(secret, root, length) == 0 &&
            (secret[length] == '/' || secret[length] == '\0')) {
            return error_set(error,
                             "cannot serve %s, since it holds %s, which is private; give "
                             "Web:sAssets a folder of its own",
                             folder, secrets[i]);
        }
    }
    return true;
}

const char *assets_content_type(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(TYPES); i++) {
        if (text_equal_nocase(extension, TYPES[i].extension)) {
            return TYPES[i].content_type;
        }
    }
    return NULL;
}

// It goes one name at a time, so nothing that is renamed meanwhile can lead out of the folder.
static int open_beneath(const char *folder, const char *path) {
    char names[PATH_MAX];
    if (!text_copy(names, sizeof names, path)) {
        return -1;
    }
    int at = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (char *rest = names; rest && at >= 0;) {
        const char *name = strsep(&rest, "/");
        // Without O_NONBLOCK, opening a pipe would wait for its writer.
        int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
        int next = name[0] == '.' ? -1 : openat(at, name, flags);
        close(at);
        at = next;
    }
    return at;
}

bool assets_open(const char *folder, const char *path, Asset *asset) {
    const char *content_type = assets_content_type(path);
    int file = content_type ? open_beneath(folder, path) : -1;
    if (file < 0) {
        return false;
    }
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(file);
        return false;
    }
    *asset = (Asset){.file = file,
                     .size = (uint64_t)status.st_size,
                     .content_type = content_type,
                     .version = assets_version(&status)};
    return true;
}

void assets_close(Asset *asset) {
    if (!asset->bytes) {
        close(asset->file);
    }
}

AssetVersion assets_version(const struct stat *status) {
    AssetVersion version;
    // The time of the last change, unlike that of modification, is not kept by `cp -p`.
    text_format(version.text, sizeof version.text, "%" PRIx64 "-%" PRIx64 "-%" PRIx64,
                (uint64_t)status->st_size, (uint64_t)status->st_ctim.tv_sec,
                (uint64_t)status->st_ctim.tv_nsec);
    return version;
}
