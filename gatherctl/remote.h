// A running server, as gatherctl reaches it. Each command has a connection of its own, so a shell
// outlasts a restart.
#pragma once

#include "gatherctl/reply.h"

typedef struct {
    const char *folder;
    bool json;     // how the answers to the operator's commands are asked for
    int cancel_fd; // a wait ends when this can be read; -1 for none
} Remote;

// A single word is a whole line. A server that cannot be reached gives a failed reply too, in the
// same form. The caller frees its text.
Reply remote_run(const Remote *remote, const char *const *words, size_t count);

// The JSON answer of a command that succeeded, for the caller to delete; or NULL.
cJSON *remote_query(const Remote *remote, const char *const *words, size_t count, Error *error);
