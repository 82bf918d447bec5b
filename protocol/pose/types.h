// The records of the pose range, and the limits that both ends know. docs/protocol.md has the
// bytes.
#pragma once

#include "protocol/stream.h"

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

typedef enum {
    // From the client: request.h
    POSE_RECORD_PLAIN_BODY = 32,
    POSE_RECORD_PACKED_BODY = 33,
    POSE_RECORD_LOSS = 34,
    POSE_RECORD_HANDS = 35,
    POSE_RECORD_REPORT = 36,
    POSE_RECORD_BUDGET = 37,
    POSE_RECORD_FOLLOW = 38,

    // From the server: entry.h
    POSE_RECORD_ROOT_ENTRY = 48,
    POSE_RECORD_BODY_ENTRY = 49,
    POSE_RECORD_HANDS_ENTRY = 50,
    POSE_RECORD_STATE = 51
} PoseRecordType;

// A packed body or hand pose. The bytes are borrowed.
typedef struct {
    const uint8_t *bytes;
    size_t size;
} PackedPose;

// It takes the rest of the record.
static inline void pose_packed_serialize(Stream *stream, PackedPose *packed) {
    if (stream_is_reading(stream)) {
        *packed = (PackedPose){stream->input + stream->at, stream->size - stream->at};
        stream->at = stream->size;
    } else {
        stream_bytes(stream, (void *)packed->bytes, packed->size);
    }
}

// Whether `sequence` comes after `earlier`. A sender's counter may wrap at 32 bits or at 16.
static inline bool pose_sequence_rises(uint32_t earlier, uint32_t sequence) {
    bool wrapped_at_16_bits = earlier <= UINT16_MAX && sequence < earlier &&
                              (uint16_t)(sequence - earlier) <= POSE_SHORT_WRAP_GAP_MAX;
    return (int32_t)(sequence - earlier) > 0 || wrapped_at_16_bits;
}
