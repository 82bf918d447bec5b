// What gatherctl prints for a command: the server's answer, or a failure in the same form.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <cjson/cJSON.h>

typedef struct {
    bool ok;
    Buffer text;
} Reply;

// From all that came through the console's socket, which it frees. `json` is the form asked for.
Reply reply_read(Buffer *received, bool json);

// A failure of gatherctl's own.
Reply reply_failure(bool json, const char *message);

// These free the reply.

// Returns whether it was a success.
bool reply_print(Reply *reply, bool json);

// The JSON of a success, for the caller to delete; or NULL.
cJSON *reply_take_json(Reply *reply, Error *error);
