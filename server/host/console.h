// Runs commands for the terminal, the socket and chat, and answers each once what it changed is on
// disk.
#pragma once

#include "server/host/accounts.h"
#include "server/host/console/limits.h"

typedef struct Console Console;
typedef struct Host Host;

typedef struct {
    Role role;
    uint32_t player_id;             // 0 for an operator
    char name[NAME_LENGTH_MAX + 1]; // for the audit log
} Actor;

typedef struct {
    bool ok;
    const Actor *actor; // who asked
    const char *text;   // whole lines that are safe on a terminal, or one line of JSON
} ConsoleAnswer;

typedef struct {
    Actor actor;
    const char *line; // as typed; or NULL, and these are its words:
    const char *const *words;
    size_t word_count;
    const char *folder; // that a relative file name is in; NULL for the data folder
    bool json;
    // Called once, perhaps before console_run returns; NULL has the answer logged instead. It must
    // not run another command.
    void (*answer)(void *caller, const ConsoleAnswer *answer);
    void *caller;
} ConsoleCall;

// Lays the stored settings over `host->settings`, so it comes before whatever reads those. It
// needs only the host's settings, log and journal.
Console *console_create(Host *host, RowSource stored);

// Whatever is still unanswered stays so.
void console_destroy(Console *console);

// Answers what is now on disk, and counts down to a stop. Returns when it next has work.
uint64_t console_update(Host *host);

// Borrows the request only until it returns.
void console_run(Host *host, const ConsoleCall *request);

// The caller has gone: its commands run on, and their answers are dropped.
void console_forget(Host *host, const void *caller);
