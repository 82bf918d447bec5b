// The records of the pose range, and the limits that both ends know. docs/protocol.md has the
// bytes.
#pragma once

#include "protocol/stream.h"

enum {
    POSE_REACH_SIDEWAYS_M = 2, // of the hips, head and hands, from the root
    POSE_REACH_BELOW_M = 2,
    POSE_REACH_ABOVE_M = 4,
    POSE_GRIP_REACH_M = 2, // of an item from its hand, on each axis

    POSE_SEND_INTERVAL_MS = 33,    // what clients keep to
    POSE_REPORT_INTERVAL_MS = 250, // between a receiver's reports, while datagrams arrive
    POSE_ACK_INTERVAL_MS = 50,     // between its acknowledgements, if no pose can carry them
    POSE_REST_AFTER_MS = 1000,     // for which a pose must be unchanged to be sent less often
    POSE_CLOCK_ERROR_MAX_MS = 1000,
    POSE_SILENCE_MS = 800,          // after which a sender is reported lost
    POSE_SHORT_WRAP_GAP_MAX = 1024, // how far a sequence may step while it wraps at 16 bits
    POSE_FOLLOWS_MAX = 8
};

// How far from 1 the length of a rotation may be. It is normalised.
#define POSE_ROTATION_LENGTH_ERROR_MAX 0.1f

typedef enum {
    // From the client: request.h
    POSE_RECORD_PLAIN_BODY = 32,
    POSE_RECORD_CODED = 33,
    POSE_RECORD_LOSS = 34,
    POSE_RECORD_HANDS = 35,
    POSE_RECORD_REPORT = 36,
    POSE_RECORD_BUDGET = 37,
    POSE_RECORD_FOLLOW = 38,
    POSE_RECORD_ACK = 39,

    // From the server: block.h
    POSE_RECORD_BLOCK = 48,
    POSE_RECORD_STATE = 51
} PoseRecordType;

// Which blocks have arrived, with every entry decoded.
typedef struct {
    uint16_t newest;
    uint32_t earlier; // bit n: block `newest` - 1 - n
    uint8_t held_ms;  // since the receiver last looked at its socket
} PoseAck;

// Whether `sequence` comes after `earlier`. A sender's counter may wrap at 32 bits or at 16.
static inline bool pose_sequence_rises(uint32_t earlier, uint32_t sequence) {
    bool wrapped_at_16_bits = earlier <= UINT16_MAX && sequence < earlier &&
                              (uint16_t)(sequence - earlier) <= POSE_SHORT_WRAP_GAP_MAX;
    return (int32_t)(sequence - earlier) > 0 || wrapped_at_16_bits;
}
