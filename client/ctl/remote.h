// A running server, as gatherctl reaches it. Each command has a connection of its own, so a shell
// outlasts a restart.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <cjson/cJSON.h>

typedef struct {
    const char *folder;
    bool json;     // how the answers to the operator's commands are asked for
    int cancel_fd; // a wait ends when this can be read; -1 for none
} Remote;

typedef struct {
    bool ok;
    Buffer text;
} Reply;

// A single word is a whole line. A server that cannot be reached gives a failed reply too, in the
// same form. The caller frees its text.
Reply remote_run(const Remote *remote, const char *const *words, size_t count);

// Prints and frees it, and returns whether it was a success.
bool remote_print(const Remote *remote, Reply *reply);

// The JSON answer of a command that succeeded, for the caller to delete; or NULL.
cJSON *remote_query(const Remote *remote, const char *const *words, size_t count, Error *error);

// A failure of gatherctl's own, in the form of the server's.
Reply remote_failure(bool json, const char *message);

// Appends it as one line, and deletes it.
void remote_append_json(Buffer *out, cJSON *json);
