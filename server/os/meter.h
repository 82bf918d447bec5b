// What the process costs: the length of the loop's turns, its processor time and its memory.
#pragma once

#include "server/host/services.h"

typedef struct {
    uint64_t start_us;
    uint64_t turns;
    uint64_t total_us;
    uint64_t max_us;
} MeterWindow;

// A zeroed one has seen no turn.
typedef struct {
    MeterWindow current;
    MeterWindow last;
} Meter;

void meter_add_turn(Meter *meter, uint64_t start_us, uint64_t end_us);
void meter_add_figures(const Meter *meter, ProcessFigures *figures);
