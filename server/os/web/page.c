#include "server/os/web/page.h"

#include "base/buffer.h"
#include "base/file_set.h"

#include <string.h>

#define FRONT "index.html"

// Each file is there as it is, and may be there again as NAME.gz.
extern const FileSet embedded_page;

static const FileImage *find_gzipped(const char *name) {
    Buffer path = {0};
    buffer_printf(&path, "%s.gz", name);
    const FileImage *file = file_set_find(embedded_page, buffer_text(&path));
    buffer_free(&path);
    return file;
}

bool page_find(const char *path, bool takes_gzip, PageFile *file) {
    const char *name = strcmp(path, "/") == 0 ? FRONT : path + (path[0] == '/');
    const char *content_type = assets_content_type(name);
    const FileImage *gzipped = takes_gzip ? find_gzipped(name) : NULL;
    const FileImage *image = gzipped ? gzipped : file_set_find(embedded_page, name);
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
