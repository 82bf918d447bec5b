// The records of the pose range, and what they share. docs/protocol.md has the bytes.
#pragma once

#include "protocol/pose/limits.h"
#include "protocol/stream.h"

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
void pose_packed_serialize(Stream *stream, PackedPose *packed);

// Whether `sequence` comes after `earlier`. A sender's counter may wrap at 32 bits or at 16.
static inline bool pose_sequence_rises(uint32_t earlier, uint32_t sequence) {
    bool wrapped_at_16_bits = earlier <= UINT16_MAX && sequence < earlier &&
                              (uint16_t)(sequence - earlier) <= POSE_SHORT_WRAP_GAP_MAX;
    return (int32_t)(sequence - earlier) > 0 || wrapped_at_16_bits;
}
