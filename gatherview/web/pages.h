// Answers HTTP requests: the page, which is built into the program, and the assets.
#pragma once

#include "gatherview/assets.h"

#include <libwebsockets.h>

// Whether this build holds the page. It cannot be built without Node.js.
bool pages_are_built(void);

// What to tell someone whose build does not.
extern const char PAGES_HOW_TO_BUILD[];

// These return what a libwebsockets callback should. An answer from memory is left in `body`, for
// pages_write_body when the connection can be written to.
int pages_answer(struct lws *connection, const char *path, const Assets *assets, Buffer *body);
int pages_refuse(struct lws *connection, unsigned status, const char *why, Buffer *body);
int pages_write_body(struct lws *connection, Buffer *body);
