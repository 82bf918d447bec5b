// What an operator may change about the game while it runs. Each member is a setting, with its row
// in server/host/settings.c.
#pragma once

#include "base/common.h"

typedef struct {
    uint32_t tick_ms;
    float speed_max_m_per_s;
    float hop_max_m;
    float resource_range_m;
    bool accept_swings; // at every resource, and not only where content says so
} GameRules;
