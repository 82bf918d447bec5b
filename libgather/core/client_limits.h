// The limits and times of libgather.
#pragma once

enum {
    CONNECT_TIMEOUT_US = 6000000, // for the server to answer at all
    LOGIN_TIMEOUT_US = 30000000,  // from then until `welcome`
    TRAVEL_TIMEOUT_US = 4000000,  // each of those two, for a world that has just said it is ready
    SILENCE_TIMEOUT_US = 15000000,
    LEAVE_TIMEOUT_US = 2000000,
    STALL_US = 1000000,  // a longer gap between polls is our own fault, and times nobody out
    SLEEP_US = 10000000, // after such a gap, the server has probably given up on us
    WAKING_TIMEOUT_US = 2000000, // for it to show that it has not
    RETRIES_BEFORE_HOME = 5,     // of a world that the player was sent to
    RETRY_FIRST_US = 500000,
    RETRY_MAX_US = 15000000,
    POLL_INTERVAL_MAX_US = 500000, // the most that gather_timeout_ms asks for

    CLOCK_EARLY_PINGS = 5,
    CLOCK_EARLY_PING_US = 200000,
    CLOCK_PING_US = 2000000,
    CLOCK_STEP_MIN_US = 250000,

    LANE_EARLY_PROBES = 10,
    LANE_EARLY_PROBE_US = 200000,
    LANE_PROBE_US = 1000000,
    LANE_SILENCE_US = 3000000,

    MOVE_INTERVAL_US = 33000,
    MOVE_REPEAT_US = 100000,
    PIGGYBACK_WAIT_US = 40000, // how long a move or a report waits for a pose to travel with

    BODY_GAP_US = 100000,      // without a body from the game, after which a gap is counted
    BODY_SILENCE_US = 300000,  // after which hand poses take over
    REST_INTERVAL_US = 165000, // between poses at rest; three can be lost before the body is
    // The server may have dropped a frame of ours that is older than either of these.
    BASELINE_AGE_MAX_MS = 1000,
    BASELINE_FRAMES_MAX = 20,
    STATUS_INTERVAL_US = 10000000,

    PINS_MAX = 1024,
    BACKLOG_MAX = 262144, // reliable bytes that wait, past which requests are turned away
    ENTITIES_IN_RANGE_MAX = 1048576, // of each type

    ESTIMATE_ONE_IN = 8,
    // A shorter datagram is always opened. It may be a message, or else the end of a burst, which
    // keeps the acknowledgements as fresh as a real client's.
    SAMPLED_SIZE_MIN = 1160,

    TIMELINE_SAMPLES = 8,
    ROOT_AHEAD_MAX_MS = 60000,
    DELAY_MAX_MS = 2000,
    EXTRAPOLATION_MAX_MS = 60,
    // A pose is dropped after three of its sender's intervals, within these two.
    POSE_STALE_MIN_MS = 1000,
    POSE_STALE_MAX_MS = 3000,
    SHEATHE_SETTLE_US = 4500000
};
