#include "server/os/server.h"

#include "base/text.h"
#include "gather/api.h"
#include "platform/clock.h"
#include "server/host/api.h"
#include "server/host/metrics.h"
#include "server/os/console/control.h"
#include "server/os/console/terminal.h"
#include "server/os/http.h"
#include "server/os/huge_pages.h"
#include "server/os/inputs.h"
#include "server/os/jobs.h"
#include "server/os/logger.h"
#include "server/os/loop.h"
#include "server/os/store/store.h"
#include "server/os/systemd.h"
#include "server/os/udp/udp_server.h"
#include "server/os/web/web_server.h"

#include <malloc.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROBLEMS_LOGGED = 20, // errors in settings and content, and as many warnings
    STOP_S = 10           // how long a stop waits for a failing disk
};

// A part that is NULL has not been opened.
typedef struct {
    const Options *options;
    Settings settings; // those in force; the host keeps them up to date
    Logger *logger;
    Log log;
    DataFolder folder;

    uv_loop_t uv;
    Loop *loop;
    UdpServer *udp;
    WebServer *web;
    Http *http;
    Http *api;
    Store *store;
    Host *host;
    Control *control;
    Terminal *terminal;

    Systemd systemd;
    HugePages huge_pages;
    Jobs rereads;
    TicketKeys *ticket_keys; // only those jobs touch them, and they run one at a time
    bool reload_wanted;
    bool reloading;
    bool stop_wanted;
    uint64_t stop_deadline_us; // 0 until the stop begins
} Server;

// --- What the process does for the host. ---

typedef struct {
    Job job;
    Server *server;
    Settings in_force;
    RereadDone *done;
    void *request;
    Inputs inputs;
} RereadJob;

static void load_inputs(Job *job) {
    RereadJob *reread = (RereadJob *)job;
    inputs_load(&reread->inputs, reread->server->options, &reread->in_force);
}

static void finish_reread(Job *job) {
    RereadJob *reread = (RereadJob *)job;
    Inputs *inputs = &reread->inputs;
    Buffer problems[REPORT_SEVERITY_COUNT] = {0};
    for (size_t severity = 0; severity < REPORT_SEVERITY_COUNT; severity++) {
        for (size_t i = 0; i < inputs->report.lines[severity].count; i++) {
            buffer_printf(&problems[severity], "%s\n", inputs->report.lines[severity].items[i]);
        }
    }
    if (inputs->settings_valid && inputs->content) {
        ticket_keys_destroy(reread->server->ticket_keys);
        reread->server->ticket_keys = inputs->ticket_keys;
        inputs->ticket_keys = NULL;
        if (inputs->certificate) {
            web_server_set_certificate(reread->server->web, inputs->certificate);
            inputs->certificate = NULL;
        }
    }
    reread->done(reread->request,
                 &(Reread){.settings = inputs->settings_valid ? &inputs->settings : NULL,
                           .content = inputs->content,
                           .errors = buffer_text(&problems[REPORT_ERROR]),
                           .warnings = buffer_text(&problems[REPORT_WARNING])});
    inputs->content = NULL;
    inputs_free(inputs);
    buffer_free(&problems[REPORT_ERROR]);
    buffer_free(&problems[REPORT_WARNING]);
    free(reread);
}

static void reread(void *context, RereadDone *done, void *request) {
    Server *server = context;
    RereadJob *job = memory_alloc(1, sizeof *job);
    *job = (RereadJob){.job = {.work = load_inputs, .finish = finish_reread},
                       .server = server,
                       .in_force = server->settings,
                       .done = done,
                       .request = request};
    jobs_add(&server->rereads, &job->job);
}

typedef struct {
    Job job;
    JobStep *work;
    JobStep *done;
    void *request;
} HostJob;

static void work_for_host(Job *job) {
    HostJob *own = (HostJob *)job;
    own->work(own->request);
}

static void finish_for_host(Job *job) {
    HostJob *own = (HostJob *)job;
    own->done(own->request);
    free(own);
}

static void run_job(void *context, JobStep *work, JobStep *done, void *request) {
    Server *server = context;
    HostJob *job = memory_alloc(1, sizeof *job);
    *job = (HostJob){{.work = work_for_host, .finish = finish_for_host}, work, done, request};
    jobs_add(&server->rereads, &job->job);
}

typedef struct {
    Job job;
    const Server *server;
    char *ticket;
    TicketVerified *done;
    void *request;

    bool is_good;
    Buffer claims;
    Error error;
} TicketJob;

static void check_signature(Job *job) {
    TicketJob *own = (TicketJob *)job;
    own->is_good =
        ticket_keys_verify(own->server->ticket_keys, own->ticket, &own->claims, &own->error);
}

static void finish_ticket(Job *job) {
    TicketJob *own = (TicketJob *)job;
    own->done(own->request, buffer_text(&own->claims), own->is_good ? NULL : own->error.message);
    buffer_free(&own->claims);
    free(own->ticket);
    free(own);
}

static void verify_ticket(void *context, const char *ticket, TicketVerified *done, void *request) {
    Server *server = context;
    TicketJob *job = memory_alloc(1, sizeof *job);
    *job = (TicketJob){.job = {.work = check_signature, .finish = finish_ticket},
                       .server = server,
                       .ticket = memory_copy_text(ticket),
                       .done = done,
                       .request = request};
    jobs_add(&server->rereads, &job->job);
}

static void backup(void *context, const char *path, BackupDone *done, void *request) {
    Server *server = context;
    store_backup(server->store, path, done, request);
}

static void run_query(void *context, Query *query, QueryDone *done, void *request) {
    Server *server = context;
    store_query(server->store, query, done, request);
}

static void read_log(void *context, const LogQuery *query, LogRead *done, void *request) {
    Server *server = context;
    store_read_log(server->store, query, done, request);
}

static void read_feed(void *context, FeedQuery query, FeedRead *done, void *request) {
    Server *server = context;
    store_read_feed(server->store, query, done, request);
}

static void take_ids(void *context, SharedIds kind, uint32_t count, IdsTaken *done, void *request) {
    Server *server = context;
    store_take_ids(server->store, kind, count, done, request);
}

static void admit_page(void *context, const char *web_address) {
    Server *server = context;
    web_server_admit_page(server->web, web_address);
}

static void quit(void *context) {
    Server *server = context;
    server->stop_wanted = true;
}

static void settings_changed(void *context) {
    Server *server = context;
    logger_set_level(server->logger, server->settings.log_level);
    udp_server_apply_settings(server->udp, &server->settings);
}

static void content_changed(void *context, const Content *content) {
    Server *server = context;
    if (server->web) {
        web_server_set_content(server->web, content);
    }
}

static ProcessFigures figures(void *context) {
    const Server *server = context;
    ProcessFigures result = {.port = udp_server_address(server->udp).port,
                             .metrics_port = server->http ? http_address(server->http).port : 0};
    result.api_port = server->api ? http_address(server->api).port : 0;
    result.web_port = server->web ? web_server_address(server->web).port : 0;
    result.send_failures = udp_server_send_failures(server->udp);
    loop_add_figures(server->loop, &result);
    store_add_figures(server->store, &result);
    return result;
}

static Services services_of(Server *server) {
    return (Services){.context = server,
                      .reread = reread,
                      .run_job = run_job,
                      .backup = backup,
                      .query = run_query,
                      .read_log = read_log,
                      .read_feed = read_feed,
                      .take_ids = server->settings.database[0] ? take_ids : NULL,
                      .admit_page = admit_page,
                      .verify_ticket = verify_ticket,
                      .quit = quit,
                      .settings_changed = settings_changed,
                      .content_changed = content_changed,
                      .figures = figures};
}

// --- HTTP's routes. ---

static HttpStatus answer_metrics(void *context, Buffer *body) {
    const Server *server = context;
    metrics_write(server->host, body);
    return HTTP_OK;
}

static HttpStatus answer_health(void *context, Buffer *body) {
    const Server *server = context;
    return metrics_health(server->host, body) ? HTTP_OK : HTTP_UNAVAILABLE;
}

static const HttpRoute METRICS_ROUTES[] = {
    {"/metrics", "text/plain; version=0.0.4; charset=utf-8", answer_metrics},
    {"/healthz", "text/plain; charset=utf-8", answer_health},
};

static void respond_to_client(void *client, const HttpResponse *response) {
    http_respond(client, response);
}

static void handle_api_request(void *context, const HttpRequest *request, HttpClient *client) {
    const Server *server = context;
    api_handle(server->host, request, respond_to_client, client);
}

// --- A turn of the loop. ---

static void on_signal(void *context, int number) {
    Server *server = context;
    if (number == SIGHUP) {
        server->reload_wanted = true;
    } else {
        server->stop_wanted = true;
    }
}

static void on_reloaded(void *caller, const ConsoleAnswer *answer) {
    Server *server = caller;
    for (const char *line = answer->text; *line != '\0'; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        log_event(&server->log, answer->ok ? LOG_LEVEL_INFO : LOG_LEVEL_ERROR,
                  (LogFields){.event = "reload"}, "%.*s", length, line);
        line += length;
    }
    server->reloading = false;
    systemd_ready(&server->systemd, server->host);
}

// Signals that come during a reload are answered by one more.
static void handle_signals(Server *server, uint64_t now_us) {
    if (server->stop_wanted && server->stop_deadline_us == 0) {
        server->stop_deadline_us = now_us + STOP_S * US_PER_S;
        log_event(&server->log, LOG_LEVEL_INFO, (LogFields){.event = "stop"}, "stopping");
        systemd_stopping(&server->systemd);
        host_stop(server->host, "The server is stopping.");
    } else if (server->reload_wanted && !server->reloading && !server->stop_wanted) {
        server->reload_wanted = false;
        server->reloading = true;
        systemd_reloading(&server->systemd);
        console_run(server->host, &(ConsoleCall){.actor = {ROLE_OPERATOR, 0, "SIGHUP"},
                                                 .line = "/Reload",
                                                 .answer = on_reloaded,
                                                 .caller = server});
    }
}

static bool is_over(const Server *server, uint64_t now_us) {
    if (server->stop_deadline_us == 0 || !store_is_idle(server->store) ||
        !jobs_are_idle(&server->rereads)) {
        return false;
    }
    return now_us >= server->stop_deadline_us ||
           ((host_is_stopped(server->host) || store_failure(server->store)) &&
            udp_server_is_quiet(server->udp) && (!server->web || web_server_is_quiet(server->web)));
}

// Always in this order: time, input, the host's work, the next commit, output.
static uint64_t take_turn(void *context, uint64_t now_us) {
    Server *server = context;
    Host *host = server->host;
    host_set_time(host, now_us, clock_unix_s());
    udp_server_receive(server->udp, host, now_us);
    if (server->web) {
        web_server_receive(server->web, host, now_us);
    }
    store_update(server->store, host, now_us);
    server->stop_wanted |= store_failure(server->store) != NULL;
    jobs_update(&server->rereads);
    if (server->api) {
        http_update(server->api);
    }
    handle_signals(server, now_us);

    uint64_t host_us = host_update(host);
    store_commit(server->store, host);
    uint64_t udp_us = udp_server_send(server->udp);
    if (server->web) {
        web_server_send(server->web);
    }

    if (server->http) {
        http_update(server->http);
    }
    logger_report_omissions(server->logger);
    huge_pages_update(&server->huge_pages, host_player_count(host), now_us);
    uint64_t systemd_us = systemd_update(&server->systemd, host, now_us);
    if (is_over(server, now_us)) {
        uv_stop(&server->uv);
    }
    if (server->stop_wanted && server->stop_deadline_us == 0) {
        return now_us;
    }
    return MIN_OF(MIN_OF(host_us, udp_us), systemd_us);
}

// --- Starting and stopping. ---

static bool open_ports(Server *server, Error *error) {
    server->udp = udp_server_open(&server->uv, &server->settings, &server->log, error);
    if (!server->udp) {
        return false;
    }
    Address address = udp_server_address(server->udp);
    char description[64];
    text_format(description, sizeof description, "on %s", address_text(address).text);
    data_folder_describe_holder(&server->folder, description);
    systemd_init(&server->systemd, address);
    if (server->settings.metrics_port == SETTING_OFF) {
        return true;
    }
    server->http = http_open(&server->uv,
                             &(HttpDef){"Metrics", server->settings.metrics_bind_address,
                                        (uint16_t)server->settings.metrics_port, METRICS_ROUTES,
                                        COUNT_OF(METRICS_ROUTES), .context = server},
                             error);
    return server->http;
}

static bool open_web(Server *server, Inputs *inputs, Error *error) {
    if (server->settings.web_port == SETTING_OFF) {
        return true;
    }
    server->web = web_server_open(&server->uv, &server->settings, server->folder.path,
                                  inputs->content, inputs->certificate, error);
    inputs->certificate = NULL;
    return server->web;
}

static bool open_api(Server *server, Error *error) {
    const Settings *settings = &server->settings;
    if (settings->api_port == SETTING_OFF) {
        return true;
    }
    server->api =
        http_open(&server->uv,
                  &(HttpDef){"Api", settings->api_bind_address, (uint16_t)settings->api_port,
                             .context = server, .handle = handle_api_request},
                  error);
    return server->api;
}

static bool open_world(Server *server, Inputs *inputs, Error *error) {
    server->store = store_open(&server->uv, &server->folder, &server->settings, server->log, error);
    if (!server->store) {
        return false;
    }
    HostDef def = {.settings = &server->settings,
                   .cpu_clock = clock_thread_cpu_us,
                   .content = inputs->content,
                   .stored = store_rows(server->store),
                   .identity = store_identity(server->store),
                   .services = services_of(server),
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
    ConsolePort port = {&server->uv, server->host, before_command, server};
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
    if (settings->database[0]) {
        log_event(log, LOG_LEVEL_INFO, fields,
                  "its data is in PostgreSQL, as the world %s; its public key is %s",
                  settings->world_name, key);
    } else {
        log_event(log, LOG_LEVEL_INFO, fields, "its data is in %s; its public key is %s",
                  server->folder.path, key);
    }
    if (server->http) {
        log_event(log, LOG_LEVEL_INFO, fields, "metrics are at http://%s/metrics",
                  address_text(http_address(server->http)).text);
    }
    if (server->web) {
        Address web = web_server_address(server->web);
        log_event(log, LOG_LEVEL_INFO, fields, "the page is at %s://%s/, %s",
                  settings->web_certificate[0] ? "https" : "http", address_text(web).text,
                  address_is_loopback(web) ? "for this machine only" : "open to the network");
    }
    if (server->api) {
        Address api = http_address(server->api);
        log_event(log, LOG_LEVEL_INFO, fields, "the backend API is at http://%s/v1%s",
                  address_text(api).text,
                  address_is_loopback(api) ? "" : "; its tokens cross the network unencrypted");
    }

    Address address = udp_server_address(server->udp);
    const char *reach = "open to anyone who can reach it; GameServer:sPassword would limit that";
    if (address_is_loopback(address)) {
        reach = "for this machine only; set GameServer:sBindAddress=0.0.0.0 to open it to the "
                "network";
    } else if (settings->ticket_keys[0] != '\0' && !settings->allow_guests) {
        reach = "for those with a login ticket";
    } else if (settings->password[0] != '\0' || settings->allow_list_only) {
        reach = settings->allow_list_only ? "with an allow list" : "with a password";
    }
    log_event(log, LOG_LEVEL_INFO, fields, "listening on %s (UDP), %s", address_text(address).text,
              reach);
}

static void start(Server *server) {
    Inputs inputs;
    Error error;
    if (inputs_load(&inputs, server->options, NULL)) {
        server->settings = inputs.settings;
        server->ticket_keys = inputs.ticket_keys;
        inputs.ticket_keys = NULL;
        logger_set_level(server->logger, server->settings.log_level);
        if (data_folder_open(&server->folder, server->options->data_folder, &error) &&
            open_ports(server, &error) && open_web(server, &inputs, &error) &&
            open_api(server, &error) && open_world(server, &inputs, &error) &&
            open_consoles(server, &error)) {
            malloc_trim(0); // what loading has freed
            server->huge_pages = huge_pages_start();
            server->loop = loop_open(&server->uv, (LoopCallbacks){take_turn, on_signal, server});
            host_start(server->host);
            log_start(server, &inputs.report);
        } else {
            log_line(&server->log, LOG_LEVEL_ERROR, "%s", error.message);
        }
    }
    log_problems(&server->log, &inputs.report, REPORT_ERROR);
    inputs_free(&inputs);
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
    if (server->api) {
        http_close(server->api);
    }
    if (server->web) {
        web_server_close(server->web);
    }
    ticket_keys_destroy(server->ticket_keys);
    if (server->host) {
        host_destroy(server->host);
    }
    if (server->store) {
        store_close(server->store);
    }
    if (server->udp) {
        udp_server_close(server->udp);
    }
    uv_run(&server->uv, UV_RUN_DEFAULT);
    uv_loop_close(&server->uv);
    free(server->loop);
    data_folder_close(&server->folder);
}

bool server_run(const Options *options, Logger *logger) {
    Server server = {.options = options,
                     .logger = logger,
                     .log = logger_log(logger),
                     .rereads.loop = &server.uv};
    int status = uv_loop_init(&server.uv);
    if (status != 0) {
        log_line(&server.log, LOG_LEVEL_ERROR, "cannot start the loop: %s", uv_strerror(status));
        return false;
    }
    start(&server);
    bool started = server.loop != NULL;
    if (started) {
        systemd_ready(&server.systemd, server.host);
        loop_run(server.loop);
    }
    bool saved = started && host_is_stopped(server.host);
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
