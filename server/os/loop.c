#include "server/os/loop.h"

#include "base/memory.h"
#include "platform/clock.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

// So that the schedules of the store and the log need no deadlines of their own.
#define SLEEP_MAX_US US_PER_S
#define WINDOW_US US_PER_S

static const int SIGNALS[] = {SIGTERM, SIGINT, SIGHUP};

typedef struct {
    uint64_t start_us;
    uint64_t turns;
    uint64_t total_us;
    uint64_t max_us;
} TurnWindow;

struct Loop {
    LoopCallbacks callbacks;
    uv_prepare_t before_sleep;
    uv_timer_t alarm;
    uv_signal_t signals[COUNT_OF(SIGNALS)];
    TurnWindow window;
    TurnWindow last_window;
};

static void on_signal(uv_signal_t *handle, int number) {
    const Loop *loop = handle->data;
    loop->callbacks.signal(loop->callbacks.context, number);
}

static void on_alarm(uv_timer_t *alarm) {
    (void)alarm; // waking the loop is all that it is for
}

static void measure_turn(Loop *loop, uint64_t start_us, uint64_t end_us) {
    TurnWindow *window = &loop->window;
    window->turns++;
    window->total_us += end_us - start_us;
    window->max_us = MAX_OF(window->max_us, end_us - start_us);
    if (end_us - window->start_us >= WINDOW_US) {
        loop->last_window = *window;
        *window = (TurnWindow){.start_us = end_us};
    }
}

static void before_sleep(uv_prepare_t *handle) {
    Loop *loop = handle->data;
    uint64_t start_us = clock_monotonic_us();
    uint64_t due_us = loop->callbacks.turn(loop->callbacks.context, start_us);
    uint64_t end_us = clock_monotonic_us();
    measure_turn(loop, start_us, end_us);
    uint64_t sleep_us = due_us > end_us ? MIN_OF(due_us - end_us, SLEEP_MAX_US) : 0;
    uv_update_time(handle->loop);
    uv_timer_start(&loop->alarm, on_alarm, (sleep_us + US_PER_MS - 1) / US_PER_MS, 0);
}

Loop *loop_open(uv_loop_t *uv, LoopCallbacks callbacks) {
    Loop *loop = memory_alloc(1, sizeof *loop);
    loop->callbacks = callbacks;
    uv_prepare_init(uv, &loop->before_sleep);
    loop->before_sleep.data = loop;
    uv_prepare_start(&loop->before_sleep, before_sleep);
    uv_timer_init(uv, &loop->alarm);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_signal_init(uv, &loop->signals[i]);
        loop->signals[i].data = loop;
        uv_signal_start(&loop->signals[i], on_signal, SIGNALS[i]);
    }
    return loop;
}

void loop_run(Loop *loop) {
    uv_loop_t *uv = loop->alarm.loop;
    uv_run(uv, UV_RUN_DEFAULT);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_close((uv_handle_t *)&loop->signals[i], NULL);
        signal(SIGNALS[i], SIG_IGN); // a repeat must not cut the last steps short
    }
    uv_close((uv_handle_t *)&loop->alarm, NULL);
    uv_close((uv_handle_t *)&loop->before_sleep, NULL);
    uv_run(uv, UV_RUN_NOWAIT);
}

void loop_add_figures(const Loop *loop, ProcessFigures *figures) {
    const TurnWindow *window = &loop->last_window;
    figures->turn_mean_us = (uint32_t)(window->total_us / MAX_OF(window->turns, 1));
    figures->turn_max_us = (uint32_t)MIN_OF(window->max_us, UINT32_MAX);

    struct timespec cpu = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    figures->cpu_us = (uint64_t)cpu.tv_sec * US_PER_S + (uint64_t)cpu.tv_nsec / 1000;

    size_t resident_bytes = 0;
    uv_resident_set_memory(&resident_bytes);
    figures->resident_bytes = resident_bytes;
}
