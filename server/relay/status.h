// What the relay counts, for the console and the metrics.
#pragma once

#include "base/common.h"

// The checks, in the order they are made.
typedef enum {
    POSE_REFUSAL_LEGACY,
    POSE_REFUSAL_NOT_OWNER,
    POSE_REFUSAL_MALFORMED,
    POSE_REFUSAL_CLOCK,
    POSE_REFUSAL_ORDER,
    POSE_REFUSAL_RATE,
    POSE_REFUSAL_COUNT
} PoseRefusal;

typedef struct {
    uint64_t poses_accepted;
    uint64_t poses_delivered; // repeats aside
    uint64_t bytes_sent;
    uint64_t batches_sent; // each is one call of send_datagrams
    uint64_t refusals[POSE_REFUSAL_COUNT];
} RelayCounters;

typedef struct {
    RelayCounters counters;
    PoseRefusal last_refusal; // POSE_REFUSAL_COUNT if there has been none
    uint64_t last_refusal_us;
    uint64_t last_body_us; // 0 if there has been none
    bool lost;
    bool drawn;
    uint32_t sees;
    uint32_t seen_by;
    uint32_t budget_kbit_per_s; // as it has adapted
    float loss;                 // of datagrams on their way to this player, from 0 to 1
} RelayPlayerStatus;
