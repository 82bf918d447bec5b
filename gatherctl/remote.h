// A running server, as gatherctl finds it and talks to it. Each command has a connection of its
// own, so a shell outlasts a restart.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <cjson/cJSON.h>
#include <limits.h>

typedef struct {
    char folder[PATH_MAX];
    bool json;     // how the answers to the operator's commands are asked for
    int cancel_fd; // a wait ends when this can be read; -1 for none
} Remote;

// What gatherctl prints for a command: the server's answer, or a failure in the same form.
typedef struct {
    bool ok;
    Buffer text;
} Reply;

// Sets the folder. With neither flag, it is the first of $GATHERD_DATA_DIR, a server in
// ./gatherd-data, the installed server, and the one installed world that is running.
bool remote_choose(Remote *remote, const char *data_dir, const char *world, Error *error);

// A single word is a whole line. A server that cannot be reached gives a failed reply too, in the
// same form. The caller frees its text.
Reply remote_run(const Remote *remote, const char *const *words, size_t count);

// The JSON answer of a command that succeeded, for the caller to delete; or NULL.
cJSON *remote_query(const Remote *remote, const char *const *words, size_t count, Error *error);

// From all that came through the console's socket, which it frees. `json` is the form asked for.
Reply reply_read(Buffer *received, bool json);

// A failure of gatherctl's own.
Reply reply_failure(bool json, const char *message);

// Prints such a failure, and returns false.
bool reply_complain(bool json, const char *message);

// These free the reply.

// Returns whether it was a success.
bool reply_print(Reply *reply, bool json);

// The JSON of a success, for the caller to delete; or NULL.
cJSON *reply_take_json(Reply *reply, Error *error);
