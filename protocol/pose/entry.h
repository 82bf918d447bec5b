// What the server sends in the pose range: entries, which may be lost, repeated or reordered, and
// pose state, which is reliable.
#pragma once

#include "protocol/pose/types.h"
#include "protocol/record.h"
#include "protocol/root.h"

// Where a player stands and, unless it is a root entry, their newest pose. The same pose comes
// again with a new root, so take the root by `root_time_ms` and the pose by `sequence`.
typedef struct {
    PoseRecordType type;
    uint16_t slot;
    uint8_t generation;
    uint32_t root_time_ms; // when the root was as given, on the pose clock
    Root root;
    uint32_t sequence;
    uint32_t time_ms;  // of the capture
    PackedPose packed; // for body.h or hands.h; when read, it points into the record
} PoseEntry;

// Sent when any of it changes, except that a body resumes with no more than an entry. A player for
// whom none was sent has every flag clear.
typedef struct {
    uint16_t slot;
    bool lost; // there is no body up to and including `body_sequence`
    bool drawn;
    bool hands_active;
    bool has_hands; // a hand pose was ever sent, so `hands_sequence` has a meaning
    uint32_t body_sequence;
    uint32_t hands_sequence;
} PoseState;

// Whether records of this type are entries.
bool pose_is_entry(uint32_t type);

// Each appends one record. The stream fails if it does not fit.
void pose_entry_write(Stream *packet, const PoseEntry *entry);
void pose_state_write(Stream *packet, const PoseState *state);

// Only the low 16 bits of the times travel, so `now_ms` must be within 30 s of the pose clock.
// The pose is left packed.
bool pose_entry_read(const Record *record, uint32_t now_ms, PoseEntry *entry);
bool pose_state_read(const Record *record, PoseState *state);
