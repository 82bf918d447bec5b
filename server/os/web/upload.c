#include "server/os/web/upload.h"

#include "base/text.h"
#include "gltf/document.h"
#include "platform/file.h"
#include "server/os/web/web_limits.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ENDING ".glb"
#define GLB_MAGIC "glTF"

static bool is_name(const char *name) {
    size_t length = strlen(name);
    return length > strlen(ENDING) && length <= UPLOAD_NAME_LENGTH_MAX && name[0] != '.' &&
           !strchr(name, '/') && strcmp(name + length - strlen(ENDING), ENDING) == 0 &&
           text_is_plain(name);
}

bool upload_start(Upload *upload, const char *path, const char *length, Error *error) {
    size_t skipped = strlen(UPLOAD_FOLDER);
    if (strncmp(path, UPLOAD_FOLDER, skipped) != 0 || !is_name(path + skipped)) {
        return error_set(error,
                         "Only " UPLOAD_FOLDER "NAME" ENDING " can be written. NAME has no slash, "
                         "starts with no dot, and with its ending has up to %d bytes.",
                         UPLOAD_NAME_LENGTH_MAX);
    }
    char *end;
    unsigned long long size = strtoull(length, &end, 10);
    if (*end != '\0' || size == 0 || size > ASSET_READ_SIZE_MAX) {
        return error_set(error, "A file needs a Content-Length, from 1 byte to %d MiB.",
                         ASSET_READ_SIZE_MAX >> 20);
    }
    *upload = (Upload){.size = size};
    text_copy(upload->name, sizeof upload->name, path + skipped);
    return true;
}

bool upload_add(Upload *upload, const void *bytes, size_t size) {
    if (size > upload->size - upload->body.size) {
        return false;
    }
    buffer_append(&upload->body, bytes, size);
    return true;
}

bool upload_check(const Upload *upload, Error *error) {
    const Buffer *body = &upload->body;
    if (body->size != upload->size || body->size < strlen(GLB_MAGIC) ||
        memcmp(body->data, GLB_MAGIC, strlen(GLB_MAGIC)) != 0) {
        return error_set(error, "That is not a whole GLB file.");
    }
    Gltf gltf;
    bool is_sound = gltf_open(&gltf, body->data, body->size, NULL, NULL, error);
    gltf_close(&gltf);
    return is_sound;
}

bool upload_save(const Upload *upload, const char *assets_folder, Error *error) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%.*s", assets_folder, (int)strlen(UPLOAD_FOLDER) - 1,
                UPLOAD_FOLDER);
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISDIR(status.st_mode)) {
        return error_set(error, "%s must be a folder, and no link to one", path);
    }
    if (!file_make_folder(path, 0755, error)) {
        return false;
    }
    text_format(path, sizeof path, "%s/" UPLOAD_FOLDER "%s", assets_folder, upload->name);
    return file_write(path, upload->body.data, upload->body.size, 0644, error);
}

void upload_end(Upload *upload) {
    buffer_free(&upload->body);
    *upload = (Upload){0};
}
