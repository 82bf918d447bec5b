#include "gatherview/web/pages.h"

#include "base/file_set.h"

#include <string.h>

#define ASSETS_PATH "/assets/"
#define PLAIN_TEXT "text/plain; charset=utf-8"
#define BYTES "application/octet-stream"

extern const FileSet embedded_page;

const char PAGES_HOW_TO_BUILD[] =
    "This gatherview was built without its page. Install Node.js 18 or later and npm, run "
    "`make viewer` in the source folder, and start gatherview again.\n";

// The page may load nothing from elsewhere, and no other page may frame it or load from it.
static const char POLICY_HEADERS[] =
    "content-security-policy: default-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'\r\n"
    "cross-origin-resource-policy: same-origin\r\n"
    "x-content-type-options: nosniff\r\n"
    "cache-control: no-cache\r\n";

static const struct {
    const char *ending;
    const char *type;
} TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".txt", PLAIN_TEXT},
};

static const FileImage *find_page_file(const char *name) {
    for (size_t index = 0; index < embedded_page.count; index++) {
        if (strcmp(embedded_page.files[index].path, name) == 0) {
            return &embedded_page.files[index];
        }
    }
    return NULL;
}

bool pages_are_built(void) {
    return find_page_file("main.js");
}

static const char *type_of(const char *name) {
    for (size_t index = 0; index < COUNT_OF(TYPES); index++) {
        if (strcmp(strrchr(name, '.'), TYPES[index].ending) == 0) {
            return TYPES[index].type;
        }
    }
    return BYTES;
}

static int answer(struct lws *connection, unsigned status, const char *type, const void *data,
                  size_t size, Buffer *body) {
    uint8_t headers[LWS_PRE + sizeof POLICY_HEADERS + 512];
    uint8_t *start = headers + LWS_PRE;
    uint8_t *end = headers + sizeof headers;
    uint8_t *next = start;
    if (lws_add_http_common_headers(connection, status, type, size, &next,
                                    end - sizeof POLICY_HEADERS)) {
        return -1;
    }
    next = mempcpy(next, POLICY_HEADERS, strlen(POLICY_HEADERS));
    if (lws_finalize_write_http_header(connection, start, &next, end)) {
        return -1;
    }
    // Only a GET is given a body. Closing also disposes of whatever a POST would send.
    if (lws_hdr_total_length(connection, WSI_TOKEN_GET_URI) == 0) {
        return -1;
    }
    buffer_clear(body);
    buffer_append(body, (uint8_t[LWS_PRE]){0}, LWS_PRE);
    buffer_append(body, data, size);
    lws_callback_on_writable(connection);
    return 0;
}

int pages_refuse(struct lws *connection, unsigned status, const char *why, Buffer *body) {
    return answer(connection, status, PLAIN_TEXT, why, strlen(why), body);
}

int pages_write_body(struct lws *connection, Buffer *body) {
    if (body->size == 0) {
        return 0;
    }
    int written =
        lws_write(connection, body->data + LWS_PRE, body->size - LWS_PRE, LWS_WRITE_HTTP_FINAL);
    buffer_free(body);
    return written < 0 || lws_http_transaction_completed(connection) ? -1 : 0;
}

static int answer_with_asset(struct lws *connection, const Asset *asset, Buffer *body) {
    if (!asset->file) {
        return answer(connection, HTTP_STATUS_OK, BYTES, asset->bytes.data, asset->bytes.size,
                      body);
    }
    int outcome = lws_serve_http_file(connection, asset->file, BYTES, POLICY_HEADERS,
                                      (int)strlen(POLICY_HEADERS));
    return outcome == 0 ? 0 : -1;
}

int pages_answer(struct lws *connection, const char *path, const Assets *assets, Buffer *body) {
    if (lws_hdr_total_length(connection, WSI_TOKEN_GET_URI) == 0 &&
        lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI) == 0) {
        return pages_refuse(connection, HTTP_STATUS_METHOD_NOT_ALLOWED, "", body);
    }
    const Asset *asset = strncmp(path, ASSETS_PATH, strlen(ASSETS_PATH)) == 0
                             ? assets_by_path(assets, path + strlen(ASSETS_PATH))
                             : NULL;
    if (asset) {
        return answer_with_asset(connection, asset, body);
    }
    bool is_front = strcmp(path, "/") == 0;
    if (is_front && !pages_are_built()) {
        return pages_refuse(connection, HTTP_STATUS_SERVICE_UNAVAILABLE, PAGES_HOW_TO_BUILD, body);
    }
    const FileImage *file = find_page_file(is_front ? "index.html" : path + (*path == '/'));
    if (!file) {
        return pages_refuse(connection, HTTP_STATUS_NOT_FOUND, "There is no such page.\n", body);
    }
    return answer(connection, HTTP_STATUS_OK, type_of(file->path), file->data, file->size, body);
}
