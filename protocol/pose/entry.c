#include "protocol/pose/entry.h"

#include "protocol/limits.h"

enum {
    STATE_LOST = 1,
    STATE_DRAWN = 2,
    STATE_HANDS_ACTIVE = 4,
    STATE_HAS_HANDS = 8,
    STATE_SIZE = 11
};

bool pose_is_entry(uint32_t type) {
    return type >= POSE_RECORD_ROOT_ENTRY && type <= POSE_RECORD_HANDS_ENTRY;
}

// As a varint of 0, -1, 1, -2, ..., so that a small number of either sign is short.
static void serialize_signed(Stream *stream, int32_t *value) {
    uint32_t zigzag = (uint32_t)*value << 1 ^ (uint32_t)(*value >> 31);
    stream_varint(stream, &zigzag);
    *value = (int32_t)(zigzag >> 1 ^ -(zigzag & 1));
}

// A reader sets `root_time_ms` to the present first, and is given the nearest time that fits.
static void serialize_entry(Stream *stream, PoseEntry *entry) {
    stream_u16(stream, &entry->slot);
    stream_require(stream, entry->slot < PEERS_MAX);
    stream_u8(stream, &entry->generation);
    uint16_t low_ms = (uint16_t)entry->root_time_ms;
    stream_u16(stream, &low_ms);
    entry->root_time_ms += (uint32_t)(int16_t)(low_ms - (uint16_t)entry->root_time_ms);
    for (int axis = 0; axis < 3; axis++) {
        serialize_signed(stream, &entry->root.position.mm[axis]);
    }
    stream_u16(stream, &entry->root.yaw);
    if (entry->type == POSE_RECORD_ROOT_ENTRY) {
        return;
    }
    stream_varint(stream, &entry->sequence);
    int32_t age_ms = (int32_t)(entry->root_time_ms - entry->time_ms);
    serialize_signed(stream, &age_ms);
    entry->time_ms = entry->root_time_ms - (uint32_t)age_ms;
    pose_packed_serialize(stream, &entry->packed);
}

void pose_entry_write(Stream *packet, const PoseEntry *entry) {
    uint8_t body[POSE_ENTRY_SIZE_MAX];
    Stream stream = stream_writer(body, sizeof body);
    PoseEntry copy = *entry;
    serialize_entry(&stream, &copy);
    stream_require(packet, !stream.failed);
    record_write(packet, &(Record){entry->type, body, stream.at});
}

bool pose_entry_read(const Record *record, uint32_t now_ms, PoseEntry *entry) {
    *entry = (PoseEntry){.type = (PoseRecordType)record->type, .root_time_ms = now_ms};
    Stream stream = stream_reader(record->body, record->size, NULL, 0);
    serialize_entry(&stream, entry);
    return pose_is_entry(record->type) && !stream.failed && position_is_valid(entry->root.position);
}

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
