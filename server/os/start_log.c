#include "server/os/start_log.h"

#include "gather/api.h"
#include "server/os/limits.h"

#include <sodium.h>

void start_log_problems(const Log *log, const Report *report, ReportSeverity severity) {
    LogLevel level = severity == REPORT_ERROR ? LOG_LEVEL_ERROR : LOG_LEVEL_WARNING;
    size_t shown = MIN_OF(report->lines[severity].count, (size_t)PROBLEMS_LOGGED);
    for (size_t i = 0; i < shown; i++) {
        log_line(log, level, "%s", report->lines[severity].items[i]);
    }
    if (report->counts[severity] > shown) {
        log_line(log, level, "and %zu more, which gatherd --check lists",
                 report->counts[severity] - shown);
    }
}

void start_log_announce(const Server *server, const Report *report) {
    const Log *log = &server->log;
    const Settings *settings = &server->settings;
    LogFields fields = {.event = "start"};
    log_event(log, LOG_LEVEL_INFO, fields,
              "gatherd %s serves \"%s\": %zu items and %zu kinds of resource, from %s",
              GATHER_VERSION, settings->server_name, report->item_count, report->kind_count,
              settings->content_folder[0] ? settings->content_folder : "the built-in world");
    start_log_problems(log, report, REPORT_WARNING);

    char key[2 * NOISE_KEY_SIZE + 1];
    sodium_bin2hex(key, sizeof key, store_identity(server->store).public_key, NOISE_KEY_SIZE);
    log_event(log, LOG_LEVEL_INFO, fields, "its data is in %s; its public key is %s",
              server->folder.path, key);
    if (server->http) {
        log_event(log, LOG_LEVEL_INFO, fields, "metrics are at http://%s/metrics",
                  address_text(http_address(server->http)).text);
    }

    Address address = network_address(server->network);
    const char *reach = "open to anyone who can reach it; GameServer:sPassword would limit that";
    if (address_is_loopback(address)) {
        reach = "for this machine only; set GameServer:sBindAddress=0.0.0.0 to open it to the "
                "network";
    } else if (settings->password[0] != '\0' || settings->allow_list_only) {
        reach = settings->allow_list_only ? "with an allow list" : "with a password";
    }
    log_event(log, LOG_LEVEL_INFO, fields, "listening on %s (UDP), %s", address_text(address).text,
              reach);
}
