#include "server/os/server.h"

#include "base/text.h"
#include "platform/clock.h"
#include "server/os/host_services.h"
#include "server/os/inputs.h"
#include "server/os/limits.h"
#include "server/os/loop.h"
#include "server/os/start_log.h"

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
    supervisor_init(&server->supervisor, address);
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
            start_log_announce(server, &inputs.report);
        } else {
            log_line(&server->log, LOG_LEVEL_ERROR, "%s", error.message);
        }
    }
    start_log_problems(&server->log, &inputs.report, REPORT_ERROR);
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
