// Tells systemd how the server is doing. Outside a service, it does nothing.
#pragma once

#include "protocol/address.h"
#include "server/host/host.h"

typedef struct {
    bool present;
    Address address;
    uint64_t interval_us;
    uint64_t due_us;
    bool watchdog;
    bool stopping;
    char status[256];
} Supervisor;

// `address` is where the server listens.
void supervisor_init(Supervisor *supervisor, Address address);

void supervisor_ready(Supervisor *supervisor, const Host *host);
void supervisor_reloading(const Supervisor *supervisor);
void supervisor_stopping(Supervisor *supervisor);

// Feeds the watchdog, and keeps the status line true. Call it from the loop's own turn, so that a
// loop that hangs starves the watchdog. Returns when it is next due.
uint64_t supervisor_update(Supervisor *supervisor, const Host *host, uint64_t now_us);
