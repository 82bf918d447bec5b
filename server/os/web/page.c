#include "server/os/web/page.h"

#include "base/file_set.h"

#include <string.h>

#define FRONT "index.html"

// Each file is there as it is, and may be there again as NAME.gz.
extern const FileSet embedded_page;

static const FileImage *find(const char *name, const char *ending) {
    size_t length = strlen(name);
    for (size_t i = 0; i < embedded_page.count; i++) {
        const char *path = embedded_page.files[i].path;
        if (strncmp(path, name, length) == 0 && strcmp(path + length, ending) == 0) {
            return &embedded_page.files[i];
        }
    }
    return NULL;
}

bool page_find(const char *path, bool takes_gzip, PageFile *file) {
    const char *name = strcmp(path, "/") == 0 ? FRONT : path + (path[0] == '/');
    const char *content_type = assets_content_type(name);
    const FileImage *gzipped = takes_gzip ? find(name, ".gz") : NULL;
    const FileImage *image = gzipped ? gzipped : find(name, "");
    if (!image || !content_type) {
        return false;
    }
    *file = (PageFile){
        .asset = {.bytes = image->data, .size = image->size, .content_type = content_type},
        .is_gzipped = gzipped,
        .is_immutable = strcmp(name, FRONT) != 0,
    };
    return true;
}
