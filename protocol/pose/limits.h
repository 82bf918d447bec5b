// The limits of poses that both ends of a connection know.
#pragma once

enum {
    // A packed body, grips aside. Each leaves room for a sequence and a capture time within 112,
    // 152 and 48 bytes.
    POSE_FINE_SIZE_MAX = 105,
    POSE_FINGERS_SIZE_MAX = 145,
    POSE_COARSE_SIZE_MAX = 43,
    POSE_PACKED_SIZE_MAX = 176, // anything packed, with two grips
    POSE_ENTRY_SIZE_MAX = 224,  // a whole record that holds it

    POSE_REACH_SIDEWAYS_M = 2, // of the hips, head and hands, from the root
    POSE_REACH_BELOW_M = 2,
    POSE_REACH_ABOVE_M = 4,
    POSE_GRIP_REACH_M = 2, // of an item from its hand, on each axis

    POSE_SEND_INTERVAL_MS = 33,    // what clients keep to
    POSE_REPORT_INTERVAL_MS = 250, // between a receiver's reports, while datagrams arrive
    POSE_CLOCK_ERROR_MAX_MS = 1000,
    POSE_SILENCE_MS = 800,          // after which a sender is reported lost
    POSE_SHORT_WRAP_GAP_MAX = 1024, // how far a sequence may step while it wraps at 16 bits
    POSE_FOLLOWS_MAX = 8
};

// How far from 1 the length of a rotation may be. It is normalised.
#define POSE_ROTATION_LENGTH_ERROR_MAX 0.1f
