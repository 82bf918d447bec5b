// What one receiver's link can carry, as learned from its reports of loss and from the delay
// of its acknowledgements.
#pragma once

#include "protocol/pose/request.h"
#include "server/relay/context.h"

// Bounds on one round trip.
typedef struct {
    uint32_t at_least_ms;
    uint32_t at_most_ms;
} DelaySample;

// Delay is judged by the least of several samples, so that jitter is not taken for a queue.
typedef struct {
    uint64_t start_us;
    uint32_t samples;
    float least_ms;
    float bytes_sent;
} DelayWindow;

// A zeroed one has learned nothing, and sets no limit.
typedef struct {
    uint32_t asked_kbit_per_s;  // by the client; 0 if it has not
    float adapted_bytes_per_s;  // 0 while the link has shown no limit
    float capacity_bytes_per_s; // what arrived when it last did
    float loss;                 // of late, from 0 to 1

    PoseReport report; // the last one
    uint64_t report_us;
    float bytes_sent; // these five fade with each report
    float datagrams_sent;
    float span_s;
    float datagrams_expected;
    float datagrams_lost;

    DelayWindow window;
    float last_window_bytes;
    float last_window_s;
    float base_delay_ms; // with no queue
    float last_delay_ms;
    float jitter_ms;    // the most by which it has lately, for certain, fallen between samples
    float queue_ms[2];  // in the last window, and the one before
    uint32_t vain_cuts; // in a row, that left the queue as it was
    uint64_t cut_us;
    uint32_t cut_at; // the number of the first datagram sent since the last cut
} Budget;

#define BUDGET_MIN_KBIT_PER_S 32

// `allowed_kbit_per_s` is the server's limit for each client.
float budget_bytes_per_s(const Budget *budget, uint32_t allowed_kbit_per_s);

void budget_count_sent(Budget *budget, size_t bytes, size_t datagrams);

void budget_take_delay(Budget *budget, DelaySample delay, uint32_t allowed_kbit_per_s,
                       uint64_t now_us);

// Returns whether the report told of datagrams newly lost.
bool budget_take_report(Budget *budget, PoseReport report, RelayLink link,
                        uint32_t allowed_kbit_per_s, uint64_t now_us);
