#include "server/os/loop.h"

#include "platform/clock.h"
#include "server/os/huge_pages.h"
#include "server/os/limits.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// So that the schedules of the store and the log need no deadlines of their own.
#define SLEEP_MAX_US US_PER_S

static const int SIGNALS[] = {SIGTERM, SIGINT, SIGHUP};

struct Loop {
    Server *server;
    uv_prepare_t before_sleep;
    uv_timer_t alarm;
    uv_signal_t signals[COUNT_OF(SIGNALS)];
    HugePages huge_pages;
    bool reload_wanted;
    bool reloading;
    uint64_t stop_deadline_us; // 0 until the stop begins
};

static void on_signal(uv_signal_t *handle, int number) {
    Loop *loop = handle->data;
    if (number == SIGHUP) {
        loop->reload_wanted = true;
    } else {
        loop->server->stop_wanted = true;
    }
}

static void on_reloaded(void *caller, const ConsoleAnswer *answer) {
    Loop *loop = caller;
    Server *server = loop->server;
    for (const char *line = answer->text; *line != '\0'; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        log_event(&server->log, answer->ok ? LOG_LEVEL_INFO : LOG_LEVEL_ERROR,
                  (LogFields){.event = "reload"}, "%.*s", length, line);
        line += length;
    }
    loop->reloading = false;
    systemd_ready(&server->systemd, server->host);
}

// Signals that come during a reload are answered by one more.
static void obey_signals(Loop *loop, uint64_t now_us) {
    Server *server = loop->server;
    if (server->stop_wanted && loop->stop_deadline_us == 0) {
        loop->stop_deadline_us = now_us + STOP_S * US_PER_S;
        log_event(&server->log, LOG_LEVEL_INFO, (LogFields){.event = "stop"}, "stopping");
        systemd_stopping(&server->systemd);
        host_stop(server->host, "The server is stopping.");
    } else if (loop->reload_wanted && !loop->reloading && !server->stop_wanted) {
        loop->reload_wanted = false;
        loop->reloading = true;
        systemd_reloading(&server->systemd);
        console_run(server->host, &(ConsoleCall){.actor = {ROLE_OPERATOR, 0, "SIGHUP"},
                                                 .line = "/Reload",
                                                 .answer = on_reloaded,
                                                 .caller = loop});
    }
}

static bool is_over(const Loop *loop, uint64_t now_us) {
    const Server *server = loop->server;
    if (loop->stop_deadline_us == 0 || !store_is_idle(server->store) ||
        !jobs_are_idle(&server->rereads)) {
        return false;
    }
    return now_us >= loop->stop_deadline_us ||
           ((host_is_stopped(server->host) || store_failure(server->store)) &&
            network_is_quiet(server->network));
}

// Returns when the next turn is due, if nothing comes before.
static uint64_t take_turn(Loop *loop, uint64_t now_us) {
    Server *server = loop->server;
    Host *host = server->host;
    host_set_time(host, now_us, clock_unix_s());
    network_receive(server->network, host, now_us);
    store_update(server->store, host, now_us);
    server->stop_wanted |= store_failure(server->store) != NULL;
    jobs_update(&server->rereads);
    obey_signals(loop, now_us);

    uint64_t host_us = host_update(host);
    store_commit(server->store, host);
    uint64_t network_us = network_send(server->network);

    if (server->http) {
        http_update(server->http, host);
    }
    logger_report_omissions(server->logger);
    huge_pages_update(&loop->huge_pages, host_player_count(host), now_us);
    uint64_t systemd_us = systemd_update(&server->systemd, host, now_us);
    if (server->stop_wanted && loop->stop_deadline_us == 0) {
        return now_us;
    }
    return MIN_OF(MIN_OF(host_us, network_us), MIN_OF(systemd_us, now_us + SLEEP_MAX_US));
}

static void on_alarm(uv_timer_t *alarm) {
    (void)alarm; // waking the loop is all that it is for
}

static void before_sleep(uv_prepare_t *handle) {
    Loop *loop = handle->data;
    uint64_t start_us = clock_monotonic_us();
    uint64_t due_us = take_turn(loop, start_us);
    uint64_t end_us = clock_monotonic_us();
    meter_add_turn(&loop->server->meter, start_us, end_us);
    if (is_over(loop, end_us)) {
        uv_stop(handle->loop);
    }
    uint64_t sleep_us = due_us > end_us ? due_us - end_us : 0;
    uv_update_time(handle->loop);
    uv_timer_start(&loop->alarm, on_alarm, (sleep_us + US_PER_MS - 1) / US_PER_MS, 0);
}

Loop *loop_open(Server *server) {
    Loop *loop = memory_alloc(1, sizeof *loop);
    loop->server = server;
    loop->huge_pages = huge_pages_start();
    uv_prepare_init(&server->loop, &loop->before_sleep);
    loop->before_sleep.data = loop;
    uv_prepare_start(&loop->before_sleep, before_sleep);
    uv_timer_init(&server->loop, &loop->alarm);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_signal_init(&server->loop, &loop->signals[i]);
        loop->signals[i].data = loop;
        uv_signal_start(&loop->signals[i], on_signal, SIGNALS[i]);
    }
    return loop;
}

bool loop_run(Loop *loop) {
    Server *server = loop->server;
    systemd_ready(&server->systemd, server->host);
    uv_run(&server->loop, UV_RUN_DEFAULT);

    bool saved = host_is_stopped(server->host);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_close((uv_handle_t *)&loop->signals[i], NULL);
        signal(SIGNALS[i], SIG_IGN); // a repeat must not cut the last steps short
    }
    uv_close((uv_handle_t *)&loop->alarm, NULL);
    uv_close((uv_handle_t *)&loop->before_sleep, NULL);
    uv_run(&server->loop, UV_RUN_NOWAIT);
    free(loop);
    return saved;
}
