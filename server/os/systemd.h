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
} Systemd;

// `address` is where the server listens.
void systemd_init(Systemd *systemd, Address address);

void systemd_ready(Systemd *systemd, const Host *host);
void systemd_reloading(const Systemd *systemd);
void systemd_stopping(Systemd *systemd);

// Feeds the watchdog, and keeps the status line true. Call it from the loop's own turn, so that a
// loop that hangs starves the watchdog. Returns when it is next due.
uint64_t systemd_update(Systemd *systemd, const Host *host, uint64_t now_us);
