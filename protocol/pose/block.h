// What the server sends in the pose range: blocks of entries, which may be lost or reordered, and
// pose state, which is reliable.
//
// An entry is one player's frame, coded against one that the receiver has acknowledged. Blocks are
// numbered for that, and each lies within one datagram.
#pragma once

#include "protocol/pose/delta.h"
#include "protocol/record.h"

enum {
    POSE_BLOCK_HEADER_SIZE = 8, // with the record's type and length
    POSE_BLOCK_ENTRIES_MAX = 255,
    POSE_SLOT_GAP_SIZE_MAX = 2,
    POSE_ENTRY_SIZE_MAX = POSE_DELTA_SIZE_MAX + 2,
    POSE_ACK_WINDOW = 32,

    // The server codes against no older frame. A receiver keeps a player's frames twice as long.
    POSE_BASELINE_AGE_MAX_MS = 5000
};

typedef struct {
    uint16_t number;
    uint16_t heard_tag; // of the receiver's own newest frame that the server has, or 0
    uint8_t entry_count;
} PoseBlockHeader;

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

// --- Writing ---

// `size` is that of the whole record, which begins at `record`.
void pose_block_write_header(uint8_t *record, size_t size, PoseBlockHeader header);

// An entry is about the slot after the last entry's, or about slot 0, unless it is preceded by how
// many to skip. This writes that, and returns where the entry goes.
static inline uint8_t *pose_block_write_gap(uint8_t *at, uint16_t expected, uint16_t slot) {
    unsigned gap = (unsigned)(slot - expected) % 4096;
    at[0] = (uint8_t)((gap >= 64) << 1 | gap << 2);
    at[1] = (uint8_t)(gap >> 6);
    return at + (gap > 0) + (gap >= 64);
}

// Writes the player's frame of this number, and returns its size. `baseline.age` must be exact.
size_t pose_entry_write(uint8_t bytes[POSE_ENTRY_SIZE_MAX], uint32_t number, const PoseFrame *frame,
                        unsigned level, PoseBaseline baseline);

// Appends one record. The stream fails if it does not fit.
void pose_state_write(Stream *packet, const PoseState *state);

// --- Reading ---

typedef struct SlotFrames SlotFrames;

// One connection's received frames. It knows nothing of who has been announced, so an entry that
// overtakes its announcement is still a baseline for the next. A zeroed one is empty.
typedef struct {
    bool has_block;
    uint32_t newest_block; // without wrapping
    bool has_ack;
    PoseAck ack;
    uint16_t heard_tag; // from the newest block
    uint16_t slot_count;
    uint16_t expiry_cursor;
    SlotFrames **slots;
} PoseDecoder;

typedef void PoseEntryHandler(void *context, uint16_t slot, const PoseFrame *frame);

typedef enum {
    POSE_BLOCK_READ,
    POSE_BLOCK_CUT_SHORT, // at an entry that is malformed or has lost its baseline
    POSE_BLOCK_NO_MEMORY
} PoseBlockResult;

void pose_decoder_free(PoseDecoder *decoder);

// Hands over each entry of the block, and notes the block in `ack` if all could be read.
PoseBlockResult pose_decoder_read(PoseDecoder *decoder, const Record *record, uint64_t now_us,
                                  PoseEntryHandler *handle, void *context);

// For load tests: notes the block in `ack` unread. Returns how many entries it has.
uint32_t pose_decoder_skip(PoseDecoder *decoder, const Record *record);

bool pose_state_read(const Record *record, PoseState *state);
