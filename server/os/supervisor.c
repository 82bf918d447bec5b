#include "server/os/supervisor.h"

#include "base/text.h"
#include "platform/clock.h"
#include "server/host/metrics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>

#define STATUS_INTERVAL_US US_PER_S

void supervisor_init(Supervisor *supervisor, Address address) {
    uint64_t timeout_us;
    bool watchdog = sd_watchdog_enabled(0, &timeout_us) > 0;
    *supervisor = (Supervisor){
        .present = getenv("NOTIFY_SOCKET") != NULL,
        .address = address,
        .interval_us = watchdog ? MIN_OF(timeout_us / 3, STATUS_INTERVAL_US) : STATUS_INTERVAL_US,
        .watchdog = watchdog,
    };
}

// Returns whether it has changed.
static bool refresh_status(Supervisor *supervisor, const Host *host) {
    Buffer health = {0};
    bool well = metrics_health(host, &health);
    uint32_t players = host_player_count(host);
    char status[sizeof supervisor->status];
    text_format(status, sizeof status, "%" PRIu32 " player%s on %s%s%.*s", players,
                players == 1 ? "" : "s", address_text(supervisor->address).text, well ? "" : "; ",
                well ? 0 : (int)strcspn(buffer_text(&health), "\n"), buffer_text(&health));
    buffer_free(&health);
    bool changed = strcmp(status, supervisor->status) != 0;
    text_copy(supervisor->status, sizeof supervisor->status, status);
    return changed;
}

void supervisor_ready(Supervisor *supervisor, const Host *host) {
    if (!supervisor->stopping) {
        refresh_status(supervisor, host);
        sd_notifyf(0, "READY=1\nSTATUS=%s", supervisor->status);
    }
}

void supervisor_reloading(const Supervisor *supervisor) {
    if (!supervisor->stopping) {
        sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, clock_monotonic_us());
    }
}

void supervisor_stopping(Supervisor *supervisor) {
    supervisor->stopping = true;
    sd_notify(0, "STOPPING=1");
}

uint64_t supervisor_update(Supervisor *supervisor, const Host *host, uint64_t now_us) {
    if (!supervisor->present) {
        return NEVER_US;
    }
    if (now_us >= supervisor->due_us) {
        supervisor->due_us = now_us + supervisor->interval_us;
        if (supervisor->watchdog) {
            sd_notify(0, "WATCHDOG=1");
        }
        if (refresh_status(supervisor, host)) {
            sd_notifyf(0, "STATUS=%s", supervisor->status);
        }
    }
    return supervisor->due_us;
}
