// What the web port answers to one HTTP request: a file, a refusal, or leave to become a WebSocket
// or to send a file. A connection carries one request. All of this runs on the web thread.
#pragma once

#include "protocol/address.h"
#include "server/host/settings.h"
#include "server/os/web/listing.h"
#include "server/os/web/space_files.h"
#include "server/os/web/upload.h"

#include <libwebsockets.h>
#include <stdatomic.h>

#define WEBSOCKET_PATH "/ws"
#define ASSETS_PATH "/assets/"
#define SPACES_PATH "/spaces/"
#define LISTING_PATH "/assets.json"

// A zeroed one has nothing to send.
typedef struct {
    Asset asset; // open while any of it is left
    uint64_t left;
} Download;

enum {
    WORLD_PAGES_MAX = 1024
};

// The web addresses of the worlds that share the database, or did: a page outlasts the world that
// served it. The loop only ever adds to them, so the web thread needs no lock.
typedef struct {
    atomic_size_t count;
    char addresses[WORLD_PAGES_MAX][WORLD_ADDRESS_LENGTH_MAX + 1];
} WorldPages;

typedef struct {
    struct lws *connection;
    const Settings *settings;
    Listing *listing;
    const WorldPages *pages;
    Address from;                  // the other end of the connection, which may be a proxy
    const SpaceFiles *space_files; // set for request_answer
} WebRequest;

// Whether it may become a WebSocket, and for whom. If not, it has been told why.
bool request_may_upgrade(const WebRequest *request, Address *player);

// These return whether there is more to write or to read. If not, close the connection.
bool request_answer(const WebRequest *request, const char *path, Download *download,
                    Upload *upload);
bool request_take_body(const WebRequest *request, Upload *upload, const void *bytes, size_t size);
bool download_continue(Download *download, struct lws *connection);

void download_end(Download *download);
