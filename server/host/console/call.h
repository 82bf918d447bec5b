// One command on its way from its words to its answer.
//
// A command writes its answer twice, as lines for people and as JSON for scripts, and the caller
// gets the one it asked for.
#pragma once

#include "server/host/console/command.h"
#include "server/host/console/listing.h"
#include "server/host/console/words.h"
#include "server/host/host_state.h"

#include <cjson/cJSON.h>

typedef enum {
    CALL_QUEUED, // until `after` is on disk
    CALL_RUNNING,
    CALL_DEFERRED, // until a service answers
    CALL_LISTING,  // until the listing has no rows left
    CALL_FINISHED  // and answered once `after` is on disk
} CallState;

struct Call {
    Host *host;
    const Command *command;
    Actor actor;
    Words words;
    size_t next_word;
    char *folder; // or NULL

    // Whom it is about, or 0; the answer and the audit log get the id. The pointer lasts only until
    // the command's `run` returns.
    uint32_t player_id;
    Account *account;
    // What the audit log shows of its arguments: all, unless `run` replaces them.
    char audited[AUDIT_COMMAND_LENGTH_MAX + 1];

    Buffer text;
    cJSON *json;
    Listing listing;
    Error error;

    CallState state;
    bool ok;
    CommitNumber after;
    uint64_t finished_us;
    bool wants_json;
    void (*answer)(void *caller, const ConsoleAnswer *answer);
    void *caller;
};

// It has no command yet.
Call *call_create(Host *host, const ConsoleCall *request);
void call_destroy(Call *call);

// Checks the arguments against the usage, and runs the command.
void call_start(Call *call);

// A command that waits for a service defers itself, and is finished from the callback.
void call_defer(Call *call);
void call_finish(Call *call, bool ok);

void call_deliver(const Call *call);

// --- For commands: the answer. ---

// Adds a line, with control characters spelt out.
void call_say(Call *call, const char *format, ...) PRINTF_LIKE(2, 3);

// Ends a list that shows at most CONSOLE_ROWS_MAX of its `total`.
void call_say_total(Call *call, size_t total);

// Sets the error, and returns false.
bool call_fail(Call *call, const char *format, ...) PRINTF_LIKE(2, 3);
bool call_fail_usage(Call *call);

// --- For commands: the player whom it is about. Each returns false if they are not online. ---

bool call_disconnect(const Call *call, DisconnectReason reason, const char *sentence);
bool call_notify(const Call *call, const char *topic, const char *sentence);
