// How busy the relay is as a whole, and so how long poses wait for a batch and how far budgets
// shrink. The cap on all traffic works the same way as a lack of time: batches fall late.
#pragma once

#include "base/rate.h"

// Start with {.share = 1}.
typedef struct {
    uint64_t window_end_us;
    uint32_t offered; // entries and announcements that fell due in this window
    bool was_busy;    // in the last one
    bool was_on_time; // some batch in this window was
    bool has_sent;
    float share; // of its budget that each receiver gets
    Rate cap;
} Load;

void load_set_time(Load *load, uint64_t now_us);
void load_count_offered(Load *load, uint32_t count);
void load_count_batch(Load *load, uint64_t late_us);
void load_count_bytes(Load *load, size_t bytes, uint32_t cap_kbit_per_s, uint64_t now_us);

// Whether poses wait for a batch at all.
bool load_is_busy(const Load *load);

// When a receiver's next batch may leave. Receivers are spread evenly over the wait.
uint64_t load_next_batch_us(const Load *load, uint32_t player_count, uint16_t slot,
                            uint64_t now_us);

// The earliest time at which the cap allows another batch.
uint64_t load_ready_us(const Load *load);

// What is left of a receiver's budget.
float load_scale(const Load *load, float bytes_per_s);
