// An HTTP request and its response, apart from the sockets that carry them.
#pragma once

#include "base/common.h"

enum {
    HTTP_BODY_SIZE_MAX = 16 * 1024 // of a request
};

typedef enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_REQUEST_TIMEOUT = 408,
    HTTP_CONFLICT = 409,
    HTTP_GONE = 410,
    HTTP_LENGTH_REQUIRED = 411,
    HTTP_CONTENT_TOO_LARGE = 413,
    HTTP_UNPROCESSABLE = 422,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_UNAVAILABLE = 503
} HttpStatus;

typedef enum {
    HTTP_GET, // or HEAD
    HTTP_POST,
    HTTP_OTHER_METHOD
} HttpMethod;

// The strings are as the client sent them, so they may be any bytes.
typedef struct {
    HttpMethod method;
    const char *path;
    const char *query;           // decoded, as `a=1&b=2`; empty if there is none
    const char *authorization;   // empty if there is none
    const char *idempotency_key; // NULL if there is none
    const char *body;            // followed by a zero byte
    size_t body_size;
} HttpRequest;

typedef struct {
    HttpStatus status;
    const char *json;
    // One more header, such as {"retry-after:", "1"}, in strings that last for ever; or NULLs.
    struct {
        const char *name;
        const char *value;
    } header;
} HttpResponse;
