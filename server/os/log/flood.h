// Decides which log lines about clients are written, so that none of them can flood the log.
#pragma once

#include "base/log.h"
#include "base/rate.h"

#define FLOOD_BUCKETS 4096

// A zeroed one has seen nothing. Clients share buckets by a hash, which keeps its size fixed.
typedef struct {
    Rate buckets[FLOOD_BUCKETS];
    Rate all;
} Flood;

// A line that names no player and no address is always allowed.
bool flood_allows(Flood *flood, const LogFields *fields, uint64_t now_us);
