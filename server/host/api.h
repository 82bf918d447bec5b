// The backend API: console commands and the event feed, for whoever holds a token. docs/backend.md
// is its manual, and docs/openapi.json describes each request and response.
#pragma once

#include "server/host/api/tokens.h"
#include "server/host/http_message.h"

enum {
    API_EXCHANGES_MAX = 128, // that wait for the database or for each other
    API_EVENTS_DEFAULT = 200
};

typedef struct Api Api;
typedef struct Host Host;

// It borrows the response, and must not call into the host.
typedef void ApiRespond(void *caller, const HttpResponse *response);

Api *api_create(Journal *journal, RowSource stored);

// Whatever is still unanswered stays so.
void api_destroy(Api *api);

ApiTokens *api_tokens(Api *api);

// Calls `respond` once, perhaps before it returns. It reads the request only until then.
void api_handle(Host *host, const HttpRequest *request, ApiRespond *respond, void *caller);

// Starts the retries whose first tries have ended. Returns when it next has work.
uint64_t api_update(Host *host);
