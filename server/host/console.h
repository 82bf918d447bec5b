// Runs commands for the terminal, the socket and chat, and answers each once what it changed is on
// disk.
#pragma once

#include "server/host/console/command.h"

typedef struct Console Console;
typedef struct Host Host;

// Lays the stored settings over `host->settings`, so it comes before whatever reads those. It
// needs only the host's settings, log and journal.
Console *console_create(Host *host, RowSource stored);

void console_set_forwarder(Console *console, Forwarder forwarder);

// Whatever is still unanswered stays so.
void console_destroy(Console *console);

// Answers what is now on disk, and counts down to a stop. Returns when it next has work.
uint64_t console_update(Host *host);

// Borrows the request only until it returns.
void console_run(Host *host, const ConsoleCall *request);

// The caller has gone: its commands run on, and their answers are dropped.
void console_forget(Host *host, const void *caller);
