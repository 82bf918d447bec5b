#include "server/os/systemd.h"

#include "base/text.h"
#include "platform/clock.h"
#include "server/host/metrics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>

#define STATUS_INTERVAL_US US_PER_S

void systemd_init(Systemd *systemd, Address address) {
    uint64_t timeout_us;
    bool watchdog = sd_watchdog_enabled(0, &timeout_us) > 0;
    *systemd = (Systemd){
        .present = getenv("NOTIFY_SOCKET") != NULL,
        .address = address,
        .interval_us = watchdog ? MIN_OF(timeout_us / 3, STATUS_INTERVAL_US) : STATUS_INTERVAL_US,
        .watchdog = watchdog,
    };
}

// Returns whether it has changed.
static bool refresh_status(Systemd *systemd, const Host *host) {
    Buffer health = {0};
    bool well = metrics_health(host, &health);
    uint32_t players = host_player_count(host);
    char status[sizeof systemd->status];
    text_format(status, sizeof status, "%" PRIu32 " player%s on %s%s%.*s", players,
                players == 1 ? "" : "s", address_text(systemd->address).text, well ? "" : "; ",
                well ? 0 : (int)strcspn(buffer_text(&health), "\n"), buffer_text(&health));
    buffer_free(&health);
    bool changed = strcmp(status, systemd->status) != 0;
    text_copy(systemd->status, sizeof systemd->status, status);
    return changed;
}

void systemd_ready(Systemd *systemd, const Host *host) {
    if (!systemd->stopping) {
        refresh_status(systemd, host);
        sd_notifyf(0, "READY=1\nSTATUS=%s", systemd->status);
    }
}

void systemd_reloading(const Systemd *systemd) {
    if (!systemd->stopping) {
        sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, clock_monotonic_us());
    }
}

void systemd_stopping(Systemd *systemd) {
    systemd->stopping = true;
    sd_notify(0, "STOPPING=1");
}

uint64_t systemd_update(Systemd *systemd, const Host *host, uint64_t now_us) {
    if (!systemd->present) {
        return NEVER_US;
    }
    if (now_us >= systemd->due_us) {
        systemd->due_us = now_us + systemd->interval_us;
        if (systemd->watchdog) {
            sd_notify(0, "WATCHDOG=1");
        }
        if (refresh_status(systemd, host)) {
            sd_notifyf(0, "STATUS=%s", systemd->status);
        }
    }
    return systemd->due_us;
}
