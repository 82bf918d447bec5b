#include "server/os/web/requests.h"

#include "base/buffer.h"
#include "base/text.h"
#include "server/host/access/proxies.h"
#include "server/host/worlds/addresses.h"
#include "server/os/web/page.h"
#include "server/os/web/web_limits.h"

#include <inttypes.h>
#include <sodium/utils.h>
#include <unistd.h>

#define REVALIDATE "no-cache"
#define KEEP_FOR_GOOD "max-age=31536000, immutable"

// The page holds players' keys. It runs only its own code, and cannot be framed. Models bring their
// textures as blobs, decoders and the voice's worklet are made from blobs, and a door may lead to
// another server.
#define PAGE_POLICY                                                                                \
    "Content-Security-Policy: default-src 'none'; script-src 'self' blob: 'wasm-unsafe-eval'; "    \
    "style-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob: data: ws: wss:; "      \
    "worker-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"     \
    "Referrer-Policy: no-referrer\r\nCross-Origin-Opener-Policy: same-origin\r\n"

typedef struct {
    char text[REQUEST_HEADERS_SIZE_MAX + 1];
} Header;

// Empty if there is none. The library joins repeated ones with commas.
static Header header_of(const WebRequest *request, enum lws_token_indexes token) {
    Header header;
    if (lws_hdr_copy(request->connection, header.text, sizeof header.text, token) <= 0) {
        header.text[0] = '\0';
    }
    return header;
}

static bool has_header(const WebRequest *request, enum lws_token_indexes token) {
    return lws_hdr_total_length(request->connection, token) > 0;
}

// --- Responses. ---

static Buffer start_response(const char *status, const char *caching) {
    Buffer response = {0};
    buffer_printf(&response,
                  "%*sHTTP/1.1 %s\r\nConnection: close\r\nCache-Control: %s\r\n"
                  "Vary: Origin, Accept-Encoding\r\nX-Content-Type-Options: nosniff\r\n",
                  (int)LWS_PRE, "", status, caching); // the library needs room in front
    return response;
}

static bool send_response(const WebRequest *request, Buffer *response) {
    int status = lws_write(request->connection, response->data + LWS_PRE, response->size - LWS_PRE,
                           LWS_WRITE_HTTP_HEADERS);
    buffer_free(response);
    return status >= 0;
}

// Always returns false.
static bool refuse(const WebRequest *request, const char *status, const char *text) {
    Buffer response = start_response(status, REVALIDATE);
    buffer_printf(&response,
                  "Allow: GET, HEAD\r\nContent-Type: text/plain; charset=utf-8\r\n"
                  "Content-Length: %zu\r\n\r\n%s",
                  strlen(text), has_header(request, WSI_TOKEN_HEAD_URI) ? "" : text);
    send_response(request, &response);
    return false;
}

static bool refuse_path(const WebRequest *request) {
    return refuse(
        request, "404 Not Found",
        "There is nothing here. This gatherd has its page at /, its WebSocket at " WEBSOCKET_PATH
        ", and its files under " ASSETS_PATH ".\n");
}

// --- Who is asking. ---

static bool is_a_worlds_page(const WebRequest *request, const char *origin, bool is_name_checked) {
    Header host = header_of(request, WSI_TOKEN_HOST);
    bool is_found = origin_is_own(origin, host.text, is_name_checked);
    for (size_t i = atomic_load(&request->pages->count); !is_found && i-- > 0;) {
        is_found =
            world_serves_origin(request->pages->addresses[i], origin, host.text, is_name_checked);
    }
    return is_found;
}

// Only browsers name an origin, and only they need the check: any other client can write its own.
static bool check_origin(const WebRequest *request) {
    const Settings *settings = request->settings;
    Header origin = header_of(request, WSI_TOKEN_ORIGIN);
    bool is_name_checked =
        lws_is_ssl(request->connection) || (has_header(request, WSI_TOKEN_X_FORWARDED_FOR) &&
                                            proxies_include(settings->web_proxies, request->from));
    return !has_header(request, WSI_TOKEN_ORIGIN) ||
           origins_include(settings->web_origins, origin.text) ||
           is_a_worlds_page(request, origin.text, is_name_checked) ||
           refuse(request, "403 Forbidden",
                  "Pages of this origin may not use this server. Web:sOrigins lists those that "
                  "may.\n");
}

bool request_may_upgrade(const WebRequest *request, Address *player) {
    if (strcmp(header_of(request, WSI_TOKEN_GET_URI).text, WEBSOCKET_PATH) != 0) {
        return refuse_path(request);
    }
    *player = proxies_find_client(request->settings->web_proxies, request->from,
                                  header_of(request, WSI_TOKEN_X_FORWARDED_FOR).text);
    return check_origin(request);
}

// --- Files. ---

// Ends the headers, and takes the asset over.
static bool start_download(const WebRequest *request, Buffer *response, Asset *asset,
                           bool is_cached, Download *download) {
    buffer_printf(response, "Content-Type: %s\r\nContent-Length: %" PRIu64 "\r\n\r\n",
                  asset->content_type, asset->size);
    if (!send_response(request, response) || is_cached || asset->size == 0 ||
        has_header(request, WSI_TOKEN_HEAD_URI)) {
        assets_close(asset);
        return false;
    }
    *download = (Download){*asset, asset->size};
    uint64_t allowed_s = DOWNLOAD_STALL_S + asset->size / DOWNLOAD_SLOWEST_BYTES_PER_S;
    lws_set_timer_usecs(request->connection, (lws_usec_t)(allowed_s * US_PER_S));
    lws_set_timeout(request->connection, PENDING_TIMEOUT_USER_OK, DOWNLOAD_STALL_S);
    return lws_callback_on_writable(request->connection) >= 0;
}

// An address that holds the file's hash names one content for ever.
static bool send_asset(const WebRequest *request, Asset *asset, const AssetHash *hash,
                       Download *download) {
    const char *version = hash ? hash->hash.text : asset->version.text;
    bool is_immutable =
        hash && strcmp(header_of(request, WSI_TOKEN_HTTP_URI_ARGS).text, version) == 0;
    bool is_cached =
        version[0] && strstr(header_of(request, WSI_TOKEN_HTTP_IF_NONE_MATCH).text, version);
    Buffer response = start_response(is_cached ? "304 Not Modified" : "200 OK",
                                     is_immutable ? KEEP_FOR_GOOD : REVALIDATE);
    if (version[0]) {
        buffer_printf(&response, "ETag: \"%s\"\r\n", version);
    }
    // The origin has been checked, and Vary keeps a cache from giving this to another.
    if (has_header(request, WSI_TOKEN_ORIGIN)) {
        buffer_append_text(&response, "Access-Control-Allow-Origin: *\r\n");
    }
    return start_download(request, &response, asset, is_cached, download);
}

static bool send_page_file(const WebRequest *request, PageFile *file, Download *download) {
    Buffer response = start_response("200 OK", file->is_immutable ? KEEP_FOR_GOOD : REVALIDATE);
    buffer_printf(&response, PAGE_POLICY "%s",
                  file->is_gzipped ? "Content-Encoding: gzip\r\n" : "");
    return start_download(request, &response, &file->asset, false, download);
}

// --- A maker's fitted items. ---

static bool is_maker(const WebRequest *request) {
    const char *key = request->settings->web_maker_key;
    Header wanted = {0};
    Header given = {0};
    text_format(wanted.text, sizeof wanted.text, "Bearer %s", key);
    lws_hdr_copy(request->connection, given.text, sizeof given.text, WSI_TOKEN_HTTP_AUTHORIZATION);
    return key[0] && sodium_memcmp(wanted.text, given.text, sizeof wanted.text) == 0;
}

static bool start_upload(const WebRequest *request, const char *path, Upload *upload) {
    if (!is_maker(request)) {
        return refuse(request, "403 Forbidden", "That is not this server's Web:sMakerKey.\n");
    }
    if (!request->settings->web_assets[0]) {
        return refuse(request, "409 Conflict", "This server has no Web:sAssets to save it in.\n");
    }
    Error error;
    if (!upload_start(upload, path, header_of(request, WSI_TOKEN_HTTP_CONTENT_LENGTH).text,
                      &error)) {
        return refuse(request, "400 Bad Request", error.message);
    }
    uint64_t allowed_s = DOWNLOAD_STALL_S + upload->size / DOWNLOAD_SLOWEST_BYTES_PER_S;
    lws_set_timer_usecs(request->connection, (lws_usec_t)(allowed_s * US_PER_S));
    return true;
}

bool request_take_body(const WebRequest *request, Upload *upload, const void *bytes, size_t size) {
    if (upload->size == 0 || !upload_add(upload, bytes, size)) {
        return false;
    }
    if (upload->body.size < upload->size) {
        return true;
    }
    Error error;
    if (!upload_check(upload, &error)) {
        return refuse(request, "400 Bad Request", error.message);
    }
    if (!upload_save(upload, request->settings->web_assets, &error)) {
        return refuse(request, "500 Internal Server Error", error.message);
    }
    request->listing->stale_us = 0;
    Buffer response = start_response("204 No Content", REVALIDATE);
    buffer_append_text(&response, "\r\n");
    send_response(request, &response);
    return false;
}

// --- Any request. ---

// What follows the prefix, or NULL.
static const char *path_under(const char *prefix, const char *path) {
    return strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : NULL;
}

bool request_answer(const WebRequest *request, const char *path, Download *download,
                    Upload *upload) {
    const char *asset_path = path_under(ASSETS_PATH, path);
    if (asset_path && has_header(request, WSI_TOKEN_PUT_URI)) {
        return check_origin(request) && start_upload(request, asset_path, upload);
    }
    if (!has_header(request, WSI_TOKEN_GET_URI) && !has_header(request, WSI_TOKEN_HEAD_URI)) {
        return refuse(request, "405 Method Not Allowed", "Use GET or HEAD.\n");
    }
    if (strcmp(path, WEBSOCKET_PATH) == 0) {
        return refuse(request, "400 Bad Request",
                      "This is a WebSocket. A proxy must pass on the Upgrade header.\n");
    }
    // The page loads from any origin, so that it can tell its visitor why the WebSocket will not.
    PageFile file;
    if (page_find(path, strstr(header_of(request, WSI_TOKEN_HTTP_ACCEPT_ENCODING).text, "gzip"),
                  &file)) {
        return send_page_file(request, &file, download);
    }
    if (!check_origin(request)) {
        return false;
    }
    const char *folder = request->settings->web_assets;
    Asset asset;
    if (strcmp(path, LISTING_PATH) == 0 && listing_open(request->listing, folder, &asset)) {
        return send_asset(request, &asset, NULL, download);
    }
    const char *space_path = path_under(SPACES_PATH, path);
    if (space_path && space_files_open(request->space_files, request->settings->content_folder,
                                       space_path, &asset)) {
        return send_asset(request, &asset, NULL, download);
    }
    if (!asset_path || !assets_open(folder, asset_path, &asset)) {
        return refuse_path(request);
    }
    const AssetHash *hash = hashes_find(&request->listing->hashes, asset_path, asset.version);
    return send_asset(request, &asset, hash, download);
}

// The library's own file server keeps the thread for as long as a reader keeps up. This writes one
// piece, and lets the players have their turn.
bool download_continue(Download *download, struct lws *connection) {
    if (download->left == 0) {
        return false;
    }
    uint8_t piece[LWS_PRE + WRITE_SIZE_MAX];
    const Asset *asset = &download->asset;
    uint64_t offset = asset->size - download->left;
    ssize_t size = (ssize_t)MIN_OF(download->left, WRITE_SIZE_MAX);
    if (asset->bytes) {
        memcpy(piece + LWS_PRE, asset->bytes + offset, (size_t)size);
    } else {
        size = pread(asset->file, piece + LWS_PRE, (size_t)size, (off_t)offset);
    }
    if (size <= 0 || lws_write(connection, piece + LWS_PRE, (size_t)size, LWS_WRITE_HTTP) < 0) {
        return false;
    }
    if ((uint64_t)size == download->left) {
        download_end(download);
    } else {
        download->left -= (uint64_t)size;
    }
    lws_set_timeout(connection, PENDING_TIMEOUT_USER_OK, DOWNLOAD_STALL_S);
    return lws_callback_on_writable(connection) >= 0;
}

void download_end(Download *download) {
    if (download->left > 0) {
        assets_close(&download->asset);
    }
    *download = (Download){0};
}
