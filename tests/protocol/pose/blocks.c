#include "tests/protocol/pose/blocks.h"

#include <check.h>

void block_add(BlockDraft *draft, uint16_t slot, uint32_t number, const PoseFrame *frame,
               unsigned level, PoseBaseline baseline) {
    uint8_t *at = draft->bytes + MAX_OF(draft->size, POSE_BLOCK_HEADER_SIZE);
    at = pose_block_write_gap(at, draft->next_slot, slot);
    draft->size =
        (size_t)(at - draft->bytes) + pose_entry_write(at, number, frame, level, baseline);
    draft->next_slot = slot + 1;
    draft->count++;
}

Record block_finish(BlockDraft *draft, uint16_t number, uint16_t heard_tag) {
    draft->size = MAX_OF(draft->size, POSE_BLOCK_HEADER_SIZE);
    pose_block_write_header(draft->bytes, draft->size,
                            (PoseBlockHeader){number, heard_tag, draft->count});
    Stream stream = stream_reader(draft->bytes, draft->size, NULL, 0);
    Record record;
    ck_assert(record_next(&stream, &record) && stream.at == draft->size);
    return record;
}

static void keep(void *context, uint16_t slot, const PoseFrame *frame) {
    DecodedBlock *decoded = context;
    ck_assert_uint_lt(decoded->count, COUNT_OF(decoded->frames));
    decoded->slots[decoded->count] = slot;
    pose_frame_copy(&decoded->frames[decoded->count++], frame);
}

DecodedBlock block_decode(PoseDecoder *decoder, const Record *record, uint64_t now_us) {
    DecodedBlock decoded = {0};
    PoseBlockResult result = pose_decoder_read(decoder, record, now_us, keep, &decoded);
    decoded.result = result;
    return decoded;
}

void block_assert_frame(const PoseFrame *decoded, const PoseFrame *sent) {
    ck_assert(decoded->sequence == sent->sequence && decoded->time_ms == sent->time_ms &&
              decoded->root_time_ms == sent->root_time_ms && decoded->root.yaw == sent->root.yaw &&
              position_equal(decoded->root.position, sent->root.position) &&
              memcmp(&decoded->shape, &sent->shape, sizeof sent->shape) == 0 &&
              pose_frames_match(decoded, sent, pose_level_step(decoded->level) / 2));
}
