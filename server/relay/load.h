// How busy the relay is as a whole, and so how long entries wait for a burst and how far budgets
// shrink. The cap on all traffic works the same way as a lack of time: bursts fall late.
#pragma once

#include "base/rate.h"

#define BYTES_PER_S_PER_KBIT 125.0f

// The longest that an entry waits for its burst. It is shorter than a sender's interval, so that
// jitter does not put two poses in one frame.
#define FRAME_US (30 * US_PER_MS)

#define LOAD_WINDOW_US (100 * US_PER_MS)

// The server is late when no burst in a window was less late than this. Budgets then shrink, but
// not below what the nearest bodies need.
#define LATE_US (3 * US_PER_MS)
#define OVERLOAD_BUDGET_MIN_KBIT_PER_S 500

// A burst costs far more time than an entry does. So for lack of time, budgets also keep a reserve
// for each player, which gives a crowd its slowest rate, and the bursts come up to this much later
// and fuller instead. Only if that is not enough does that rate drop, for all at once.
#define RESERVE_KBIT_PER_S_PER_PLAYER 0.65f
#define STRETCH_MAX_US (45 * US_PER_MS)

// Start with {.share = 1}.
typedef struct {
    uint32_t player_count;
    uint64_t window_end_us;
    uint32_t offered;       // entries and announcements that fell due in this window
    bool was_busy;          // in the last one
    bool is_late;           // likewise
    bool has_sent;          // in this one
    uint64_t least_late_us; // of those bursts
    float share;            // of its budget that each receiver gets
    float slowing;          // of the slowest rate, as a share of it
    Rate cap;
    bool is_capped; // since budgets were last whole, the cap has held a burst back
} Load;

void load_set_time(Load *load, uint64_t now_us);
void load_count_offered(Load *load, uint32_t count);
void load_count_burst(Load *load, uint64_t late_us);
void load_count_bytes(Load *load, size_t bytes, uint32_t cap_kbit_per_s, uint64_t now_us);

// Whether poses wait for a burst at all.
bool load_is_busy(const Load *load);

// Whether it has been late in the last few seconds.
static inline bool load_is_behind(const Load *load) {
    return load->share < 1;
}

// When a receiver's next burst may leave. Receivers are spread evenly over the wait.
uint64_t load_next_burst_us(const Load *load, uint16_t slot, uint64_t now_us);

// The earliest time at which the cap allows another burst.
uint64_t load_ready_us(const Load *load);

// How much more of their budget's time a burst may spend, for being so late.
uint64_t load_stretch_us(const Load *load, uint64_t late_us);

// What is left of a receiver's budget.
float load_scale(const Load *load, float bytes_per_s);
