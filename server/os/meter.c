#include "server/os/meter.h"

#include <time.h>
#include <uv.h>

#define WINDOW_US US_PER_S

void meter_add_turn(Meter *meter, uint64_t start_us, uint64_t end_us) {
    MeterWindow *window = &meter->current;
    window->turns++;
    window->total_us += end_us - start_us;
    window->max_us = MAX_OF(window->max_us, end_us - start_us);
    if (end_us - window->start_us >= WINDOW_US) {
        meter->last = *window;
        *window = (MeterWindow){.start_us = end_us};
    }
}

void meter_add_figures(const Meter *meter, ProcessFigures *figures) {
    const MeterWindow *window = &meter->last;
    figures->turn_mean_us = (uint32_t)(window->total_us / MAX_OF(window->turns, 1));
    figures->turn_max_us = (uint32_t)MIN_OF(window->max_us, UINT32_MAX);

    struct timespec cpu = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    figures->cpu_us = (uint64_t)cpu.tv_sec * US_PER_S + (uint64_t)cpu.tv_nsec / 1000;

    size_t resident_bytes = 0;
    uv_resident_set_memory(&resident_bytes);
    figures->resident_bytes = resident_bytes;
}
