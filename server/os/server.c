#include "server/os/server.h"

#include "base/text.h"
#include "gather/api.h"
#include "platform/clock.h"
#include "server/os/host_services.h"
#include "server/os/limits.h"
#include "server/os/loop.h"

#include <sodium.h>

static bool open_ports(Server *server, Error *error) {
    server->network = network_open(&server->loop, &server->settings, &server->log, error);
    if (!server->network) {
        return false;
    }
    Address address = network_address(server->network);
    char description[64];
    text_format(description, sizeof description, "on %s", address_text(address).text);
    data_folder_describe_holder(&server->folder, description);
    systemd_init(&server->systemd, address);
    if (server->settings.metrics_port == SETTING_OFF) {
        return true;
    }
    server->http = http_open(&server->loop, &server->settings, error);
    return server->http;
}

static bool open_world(Server *server, Inputs *inputs, Error *error) {
    server->store =
        store_open(&server->loop, &server->folder, &server->settings, server->log, error);
    if (!server->store) {
        return false;
    }
    HostDef def = {.settings = &server->settings,
                   .content = inputs->content,
                   .stored = store_rows(server->store),
                   .identity = store_identity(server->store),
                   .transport = network_transport(server->network),
                   .services = host_services_of(server),
                   .log = server->log,
                   .now_us = clock_monotonic_us(),
                   .unix_s = clock_unix_s()};
    randombytes_buf(def.entropy.seed, sizeof def.entropy.seed);
    server->host = host_create(&def);
    inputs->content = NULL;
    def.services.settings_changed(server); // the stored ones are now among them
    sodium_memzero(&def, sizeof def);
    return store_start(server->store, error);
}

// The loop takes a turn after every wake-up, so only the time is left to see to.
static void before_command(void *context) {
    Server *server = context;
    host_set_time(server->host, clock_monotonic_us(), clock_unix_s());
}

static bool open_consoles(Server *server, Error *error) {
    ConsolePort port = {&server->loop, server->host, before_command, server};
    server->control = control_open(&port, server->folder.path, error);
    if (!server->control) {
        return false;
    }
    server->terminal = terminal_open(&port);
    return true;
}

static void log_problems(const Log *log, const Report *report, ReportSeverity severity) {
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

// What it serves, what is doubtful about that, and where it listens.
static void log_start(const Server *server, const Report *report) {
    const Log *log = &server->log;
    const Settings *settings = &server->settings;
    LogFields fields = {.event = "start"};
    log_event(log, LOG_LEVEL_INFO, fields,
              "gatherd %s serves \"%s\": %zu items and %zu kinds of resource, from %s",
              GATHER_VERSION, settings->server_name, report->item_count, report->kind_count,
              settings->content_folder[0] ? settings->content_folder : "the built-in world");
    log_problems(log, report, REPORT_WARNING);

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

static Loop *start(Server *server) {
    Inputs inputs;
    Error error;
    Loop *loop = NULL;
    if (inputs_load(&inputs, server->options, NULL)) {
        server->settings = inputs.settings;
        logger_set_level(server->logger, server->settings.log_level);
        if (data_folder_open(&server->folder, server->options->data_folder, &error) &&
            open_ports(server, &error) && open_world(server, &inputs, &error) &&
            open_consoles(server, &error)) {
            loop = loop_open(server);
            log_start(server, &inputs.report);
        } else {
            log_line(&server->log, LOG_LEVEL_ERROR, "%s", error.message);
        }
    }
    log_problems(&server->log, &inputs.report, REPORT_ERROR);
    inputs_free(&inputs);
    return loop;
}

static void close_all(Server *server) {
    if (server->terminal) {
        terminal_close(server->terminal);
    }
    if (server->control) {
        control_close(server->control);
    }
    if (server->http) {
        http_close(server->http);
    }
    if (server->host) {
        host_destroy(server->host);
    }
    if (server->store) {
        store_close(server->store);
    }
    if (server->network) {
        network_close(server->network);
    }
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    data_folder_close(&server->folder);
}

bool server_run(const Options *options, Logger *logger) {
    Server server = {.options = options,
                     .logger = logger,
                     .log = logger_log(logger),
                     .rereads.loop = &server.loop};
    int status = uv_loop_init(&server.loop);
    if (status != 0) {
        log_line(&server.log, LOG_LEVEL_ERROR, "cannot start the loop: %s", uv_strerror(status));
        return false;
    }
    Loop *loop = start(&server);
    bool started = loop != NULL;
    bool saved = started && loop_run(loop);
    bool gave_up = started && store_failure(server.store);
    close_all(&server);
    LogFields fields = {.event = "stop"};
    if (gave_up) {
        log_event(&server.log, LOG_LEVEL_ERROR, fields,
                  "stopped without saving the last changes, which nobody was told of");
    } else if (saved) {
        log_event(&server.log, LOG_LEVEL_INFO, fields, "stopped, with everything saved");
    } else if (started) {
        log_event(&server.log, LOG_LEVEL_ERROR, fields,
                  "stopped after %d s without saving the last changes, which nobody was told of",
                  STOP_S);
    }
    return saved && !gave_up;
}
