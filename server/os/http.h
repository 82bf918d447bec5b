// An HTTP server on one port, which answers from a table of routes, or through a handler.
//
// It has a thread of its own, so a slow client costs the loop nothing. Routes run on the loop,
// where they may read the host, so a loop that has stalled shows as bad health. No client holds up
// another: none is waited for, and when connections run out the oldest gives way.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "protocol/address.h"
#include "server/host/http_message.h"

#include <uv.h>

typedef struct Http Http;
typedef struct HttpClient HttpClient;

typedef struct {
    const char *path; // it takes GET and HEAD
    const char *content_type;
    HttpStatus (*answer)(void *context, Buffer *body); // it appends to the body
} HttpRoute;

typedef struct {
    const char *section; // of the settings, for advice
    const char *bind_address;
    uint16_t port;           // 0 picks a free one
    const HttpRoute *routes; // borrowed
    size_t route_count;
    void *context;
    // If set, this takes every request that no route does, with its body, and the server's own
    // errors are JSON. It calls http_respond once, now or in a later turn, and borrows the request
    // until then.
    void (*handle)(void *context, const HttpRequest *request, HttpClient *client);
} HttpDef;

// A request wakes `loop`, whose next turn must call http_update.
Http *http_open(uv_loop_t *loop, const HttpDef *def, Error *error);

// No client may be responded to after this. Run the loop once more afterwards, which frees it.
void http_close(Http *http);

Address http_address(const Http *http);

// Runs the routes, or the handler, of the requests that wait.
void http_update(Http *http);

// On the loop. It copies the response, and is harmless if the client has gone meanwhile.
void http_respond(HttpClient *client, const HttpResponse *response);
