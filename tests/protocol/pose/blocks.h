// Makes and reads blocks of entries by hand.
#pragma once

#include "protocol/pose/block.h"

// A zeroed one is empty.
typedef struct {
    uint8_t bytes[4096];
    size_t size;
    uint8_t count;
    uint16_t next_slot;
} BlockDraft;

typedef struct {
    PoseBlockResult result;
    size_t count;
    uint16_t slots[4];
    PoseFrame frames[4];
} DecodedBlock;

void block_add(BlockDraft *draft, uint16_t slot, uint32_t number, const PoseFrame *frame,
               unsigned level, PoseBaseline baseline);

// The record points into the draft.
Record block_finish(BlockDraft *draft, uint16_t number, uint16_t heard_tag);

DecodedBlock block_decode(PoseDecoder *decoder, const Record *record, uint64_t now_us);

// Fails unless it is the frame that was sent, rounded to its level.
void block_assert_frame(const PoseFrame *decoded, const PoseFrame *sent);
