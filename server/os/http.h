// /metrics and /healthz.
//
// HTTP has a thread of its own, so a slow client costs the loop nothing. That thread asks the loop
// for each page, so a loop that has stalled shows as bad health.
#pragma once

#include "server/host/host.h"

#include <uv.h>

typedef struct Http Http;

// A request wakes `loop`, whose next turn must call http_update.
Http *http_open(uv_loop_t *loop, const Settings *settings, Error *error);

// Run the loop once more afterwards, which frees it.
void http_close(Http *http);

Address http_address(const Http *http);

// Writes the page that is being waited for, if there is one.
void http_update(Http *http, const Host *host);
