#include "server/os/web/space_files.h"

#include <stdlib.h>
#include <string.h>

struct SpaceFiles {
    Map paths;
};

// A model may name any file as its buffer. That must not give away the game's rules, or put a
// stranger's script on the page's origin.
static bool is_part_of_model(const char *path) {
    static const char *const TYPES[] = {
        "model/gltf-binary", "model/gltf+json", "application/octet-stream",
        "image/png",         "image/jpeg",      "image/webp",
        "image/avif",        "image/ktx2"};
    const char *type = assets_content_type(path);
    for (size_t i = 0; type && i < COUNT_OF(TYPES); i++) {
        if (strcmp(type, TYPES[i]) == 0) {
            return true;
        }
    }
    return false;
}

SpaceFiles *space_files_create(const Content *content) {
    SpaceFiles *files = memory_alloc(1, sizeof *files);
    for (size_t i = 0; i < content->space_files.count; i++) {
        if (is_part_of_model(content->space_files.items[i])) {
            map_put_text(&files->paths, content->space_files.items[i], i);
        }
    }
    return files;
}

void space_files_destroy(SpaceFiles *files) {
    if (files) {
        map_free(&files->paths);
        free(files);
    }
}

static bool open_built_in(const char *path, Asset *asset) {
    const FileImage *file = file_set_find(content_default_world(), path);
    if (file) {
        *asset = (Asset){
            .bytes = file->data, .size = file->size, .content_type = assets_content_type(path)};
    }
    return file != NULL;
}

bool space_files_open(const SpaceFiles *files, const char *folder, const char *path, Asset *asset) {
    return map_get_text(&files->paths, path, NULL) &&
           (*folder ? assets_open(folder, path, asset) : open_built_in(path, asset));
}
