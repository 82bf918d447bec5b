#include "server/os/host_services.h"

#include "base/text.h"
#include "server/os/inputs.h"

#include <stdlib.h>

typedef struct {
    Job job;
    const Options *options;
    char content_folder[PATH_LENGTH_MAX + 1];
    RereadDone *done;
    void *request;
    Inputs inputs;
} RereadJob;

static void load_inputs(Job *job) {
    RereadJob *reread = (RereadJob *)job;
    inputs_load(&reread->inputs, reread->options, reread->content_folder);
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
                       .options = server->options,
                       .done = done,
                       .request = request};
    text_copy(job->content_folder, sizeof job->content_folder, server->settings.content_folder);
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

static void backup(void *context, const char *path, BackupDone *done, void *request) {
    Server *server = context;
    store_backup(server->store, path, done, request);
}

static void read_log(void *context, const LogQuery *query, LogRead *done, void *request) {
    Server *server = context;
    store_read_log(server->store, query, done, request);
}

static void quit(void *context) {
    Server *server = context;
    server->stop_wanted = true;
}

static void settings_changed(void *context) {
    Server *server = context;
    logger_set_level(server->logger, server->settings.log_level);
    network_apply_settings(server->network, &server->settings);
}

static ProcessFigures figures(void *context) {
    const Server *server = context;
    ProcessFigures result = {.port = network_address(server->network).port,
                             .metrics_port = server->http ? http_address(server->http).port : 0};
    meter_add_figures(&server->meter, &result);
    store_add_figures(server->store, &result);
    return result;
}

Services host_services_of(Server *server) {
    return (Services){.context = server,
                      .reread = reread,
                      .run_job = run_job,
                      .backup = backup,
                      .read_log = read_log,
                      .quit = quit,
                      .settings_changed = settings_changed,
                      .figures = figures};
}
