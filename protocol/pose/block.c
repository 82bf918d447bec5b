#include "protocol/pose/block.h"

#include "protocol/slot_set.h"

#include <assert.h>
#include <stdlib.h>

#define FRAMES_KEPT_US (2 * POSE_BASELINE_AGE_MAX_MS * US_PER_MS)

enum {
    RECORD_HEADER_SIZE = 3,
    NUMBER_BITS = 5,

    STATE_LOST = 1,
    STATE_DRAWN = 2,
    STATE_HANDS_ACTIVE = 4,
    STATE_HAS_HANDS = 8,
    STATE_SIZE = 11
};

_Static_assert(1 << NUMBER_BITS == POSE_HISTORY_FRAMES, "a number is a place in the history");
_Static_assert(SLOT_SET_SIZE == 4096, "gaps between slots wrap there");

struct SlotFrames {
    uint64_t heard_us;
    uint32_t present;                     // a bit for each place in the history
    uint32_t blocks[POSE_HISTORY_FRAMES]; // that brought each frame
    PoseHistory history;
};

static void serialize_header(Stream *stream, PoseBlockHeader *header) {
    stream_u16(stream, &header->number);
    stream_u16(stream, &header->heard_tag);
    stream_u8(stream, &header->entry_count);
}

// The entries are already in place, so the length is a varint of two bytes however small it is.
void pose_block_write_header(uint8_t *record, size_t size, PoseBlockHeader header) {
    size_t length = size - RECORD_HEADER_SIZE;
    assert(size >= POSE_BLOCK_HEADER_SIZE && length < 1 << 14);
    const uint8_t bytes[POSE_BLOCK_HEADER_SIZE] = {POSE_RECORD_BLOCK,
                                                   (uint8_t)(length | 0x80),
                                                   (uint8_t)(length >> 7),
                                                   (uint8_t)header.number,
                                                   (uint8_t)(header.number >> 8),
                                                   (uint8_t)header.heard_tag,
                                                   (uint8_t)(header.heard_tag >> 8),
                                                   header.entry_count};
    memcpy(record, bytes, sizeof bytes);
}

size_t pose_entry_write(uint8_t bytes[POSE_ENTRY_SIZE_MAX], uint32_t number, const PoseFrame *frame,
                        unsigned level, PoseBaseline baseline) {
    assert(!baseline.frame || (baseline.age > 0 && baseline.age < POSE_HISTORY_FRAMES));
    BitWriter writer = {.bytes = bytes};
    bits_write(&writer, 1, 1); // a gap begins with 0
    bits_write(&writer, number % POSE_HISTORY_FRAMES, NUMBER_BITS);
    bits_write(&writer, baseline.frame ? baseline.age : 0, NUMBER_BITS);
    pose_delta_write(&writer, frame, level, baseline);
    return bits_to_bytes(writer.at);
}

// --- The decoder ---

static void free_slot(PoseDecoder *decoder, uint16_t slot) {
    if (decoder->slots[slot]) {
        free(decoder->slots[slot]->history.frames);
        free(decoder->slots[slot]);
        decoder->slots[slot] = NULL;
    }
}

void pose_decoder_free(PoseDecoder *decoder) {
    for (uint16_t slot = 0; slot < decoder->slot_count; slot++) {
        free_slot(decoder, slot);
    }
    free(decoder->slots);
    *decoder = (PoseDecoder){0};
}

static void expire(PoseDecoder *decoder, uint16_t slot, uint64_t now_us) {
    if (decoder->slots[slot] && now_us - decoder->slots[slot]->heard_us > FRAMES_KEPT_US) {
        free_slot(decoder, slot);
    }
}

// NULL if memory ran out.
static SlotFrames *frames_of(PoseDecoder *decoder, uint16_t slot, uint64_t now_us) {
    if (slot >= decoder->slot_count) {
        uint16_t count = (slot | 63) + 1;
        SlotFrames **slots = realloc(decoder->slots, count * sizeof(SlotFrames *));
        if (!slots) {
            return NULL;
        }
        decoder->slots = slots;
        while (decoder->slot_count < count) {
            slots[decoder->slot_count++] = NULL;
        }
    }
    expire(decoder, slot, now_us);
    if (!decoder->slots[slot]) {
        decoder->slots[slot] = calloc(1, sizeof(SlotFrames));
    }
    return decoder->slots[slot];
}

static bool is_before(const SlotFrames *frames, uint32_t number, uint32_t block) {
    return (frames->present >> number & 1) && (int32_t)(frames->blocks[number] - block) < 0;
}

// Frame numbers are reused, and blocks can be late. So a baseline must have come in an earlier
// block than its entry, and a frame never replaces one from a later block.
static PoseBlockResult read_entry(SlotFrames *frames, BitReader *reader, uint32_t block,
                                  PoseFrame *frame) {
    uint32_t number = bits_read(reader, NUMBER_BITS);
    PoseBaseline baseline = {.age = bits_read(reader, NUMBER_BITS)};
    if (baseline.age > 0) {
        uint32_t base = (number - baseline.age) % POSE_HISTORY_FRAMES;
        if (!is_before(frames, base, block)) {
            return POSE_BLOCK_CUT_SHORT;
        }
        baseline.frame = pose_history_at(&frames->history, base);
        baseline.level = baseline.frame->level;
    }
    if (!pose_delta_read(reader, frame, baseline)) {
        return POSE_BLOCK_CUT_SHORT;
    }
    reader->at = bits_to_bytes(reader->at) * 8;
    if (!(frames->present >> number & 1) || is_before(frames, number, block)) {
        if (!pose_history_put(&frames->history, number, frame)) {
            return POSE_BLOCK_NO_MEMORY;
        }
        frames->present |= UINT32_C(1) << number;
        frames->blocks[number] = block;
    }
    return POSE_BLOCK_READ;
}

// Leaves the reader past the first bit of the entry.
static uint16_t read_gap(BitReader *reader) {
    if (bits_read(reader, 1)) {
        return 0;
    }
    uint16_t gap = (uint16_t)bits_read(reader, bits_read(reader, 1) ? 14 : 6);
    reader->at++;
    return gap;
}

// Sets `block` to the number without wrapping.
static bool read_header(PoseDecoder *decoder, Stream *stream, PoseBlockHeader *header,
                        uint32_t *block) {
    *header = (PoseBlockHeader){0};
    serialize_header(stream, header);
    if (stream->failed) {
        return false;
    }
    int16_t ahead = (int16_t)(header->number - (uint16_t)decoder->newest_block);
    *block = decoder->newest_block + (uint32_t)ahead;
    if (ahead > 0 || !decoder->has_block) {
        decoder->has_block = true;
        decoder->newest_block = *block;
        decoder->heard_tag = header->heard_tag;
    }
    return true;
}

static void acknowledge(PoseDecoder *decoder, uint16_t number) {
    PoseAck *ack = &decoder->ack;
    int ahead = decoder->has_ack ? (int16_t)(number - ack->newest) : INT16_MAX;
    decoder->has_ack = true;
    if (ahead > 0) {
        uint64_t all = (uint64_t)ack->earlier << 1 | 1;
        ack->earlier = ahead <= POSE_ACK_WINDOW ? (uint32_t)(all << (ahead - 1)) : 0;
        ack->newest = number;
    } else if (ahead < 0 && ahead >= -POSE_ACK_WINDOW) {
        ack->earlier |= UINT32_C(1) << (-ahead - 1);
    }
}

PoseBlockResult pose_decoder_read(PoseDecoder *decoder, const Record *record, uint64_t now_us,
                                  PoseEntryHandler *handle, void *context) {
    Stream stream = stream_reader(record->body, record->size, NULL, 0);
    PoseBlockHeader header;
    uint32_t block;
    if (!read_header(decoder, &stream, &header, &block)) {
        return POSE_BLOCK_CUT_SHORT;
    }
    // One slot a block is enough to give back the memory of players who have gone.
    if (decoder->slot_count > 0) {
        decoder->expiry_cursor = (uint16_t)((decoder->expiry_cursor + 1) % decoder->slot_count);
        expire(decoder, decoder->expiry_cursor, now_us);
    }
    BitReader reader = {record->body, record->size, stream.at * 8};
    uint16_t slot = 0;
    for (unsigned i = 0; i < header.entry_count; i++, slot++) {
        slot = (slot + read_gap(&reader)) % SLOT_SET_SIZE;
        SlotFrames *frames = frames_of(decoder, slot, now_us);
        if (!frames) {
            return POSE_BLOCK_NO_MEMORY;
        }
        frames->heard_us = now_us;
        PoseFrame frame;
        PoseBlockResult result = read_entry(frames, &reader, block, &frame);
        if (result != POSE_BLOCK_READ) {
            return result;
        }
        handle(context, slot, &frame);
    }
    acknowledge(decoder, header.number);
    return POSE_BLOCK_READ;
}

uint32_t pose_decoder_skip(PoseDecoder *decoder, const Record *record) {
    Stream stream = stream_reader(record->body, record->size, NULL, 0);
    PoseBlockHeader header;
    uint32_t block;
    if (!read_header(decoder, &stream, &header, &block)) {
        return 0;
    }
    acknowledge(decoder, header.number);
    return header.entry_count;
}

// --- Pose state ---

static void serialize_state(Stream *stream, PoseState *state) {
    stream_u16(stream, &state->slot);
    stream_require(stream, state->slot < PEERS_MAX);
    uint8_t flags = (state->lost ? STATE_LOST : 0) | (state->drawn ? STATE_DRAWN : 0) |
                    (state->hands_active ? STATE_HANDS_ACTIVE : 0) |
                    (state->has_hands ? STATE_HAS_HANDS : 0);
    stream_u8(stream, &flags);
    state->lost = flags & STATE_LOST;
    state->drawn = flags & STATE_DRAWN;
    state->hands_active = flags & STATE_HANDS_ACTIVE;
    state->has_hands = flags & STATE_HAS_HANDS;
    stream_u32(stream, &state->body_sequence);
    stream_u32(stream, &state->hands_sequence);
}

void pose_state_write(Stream *packet, const PoseState *state) {
    uint8_t body[STATE_SIZE];
    Stream stream = stream_writer(body, sizeof body);
    PoseState copy = *state;
    serialize_state(&stream, &copy);
    stream_require(packet, !stream.failed);
    record_write(packet, &(Record){POSE_RECORD_STATE, body, stream.at});
}

bool pose_state_read(const Record *record, PoseState *state) {
    *state = (PoseState){0};
    Stream stream = stream_reader(record->body, record->size, NULL, 0);
    serialize_state(&stream, state);
    return record->type == POSE_RECORD_STATE && !stream.failed;
}
