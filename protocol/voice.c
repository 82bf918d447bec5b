#include "protocol/voice.h"

#include <assert.h>

enum {
    MODE_MASK = 3,
    FLAG_LAST = 4,
    WINDOW_FRAMES = 32
};

// An Opus packet starts with five bits of configuration, one for stereo, and two that are 0 for a
// single frame (RFC 6716, section 3.1).
bool voice_opus_is_valid(const uint8_t *opus, size_t size) {
    static const uint32_t CONFIGURATIONS_OF_20_MS = 1U << 1 | 1U << 5 | 1U << 9 | // SILK
                                                    1U << 13 | 1U << 15 |         // hybrid
                                                    1U << 19 | 1U << 23 | 1U << 27 |
                                                    1U << 31; // CELT
    return opus && size >= 1 && size <= GATHER_VOICE_BYTES_MAX && (opus[0] & 3) == 0 &&
           (CONFIGURATIONS_OF_20_MS >> (opus[0] >> 3) & 1);
}

static void serialize_header(Stream *stream, uint32_t type, VoiceFrame *frame) {
    if (type == VOICE_RECORD_HEARD) {
        stream_u8(stream, &frame->route);
        stream_varint(stream, &frame->player_id);
        stream_varint(stream, &frame->range_dm);
    }
    uint8_t flags = frame->mode | (frame->is_last ? FLAG_LAST : 0);
    stream_u8(stream, &flags);
    frame->mode = flags & MODE_MASK;
    frame->is_last = flags & FLAG_LAST;
    stream_u8(stream, &frame->quietness_db);
    stream_u16(stream, &frame->sequence);
    stream_u16(stream, &frame->time_ms);
    stream_require(stream,
                   frame->route <= GATHER_ROUTE_STAGE && frame->quietness_db <= VOICE_QUIETEST_DB);
}

bool voice_frame_read(const Record *record, VoiceFrame *frame) {
    *frame = (VoiceFrame){0};
    Stream body = stream_reader(record->body, record->size, NULL, 0);
    serialize_header(&body, record->type, frame);
    if (body.failed) {
        return false;
    }
    frame->opus = record->body + body.at;
    frame->opus_size = record->size - body.at;
    return voice_opus_is_valid(frame->opus, frame->opus_size);
}

size_t voice_frame_write(uint32_t type, VoiceFrame frame, uint8_t record[VOICE_RECORD_SIZE_MAX]) {
    uint8_t bytes[VOICE_RECORD_SIZE_MAX];
    Stream body = stream_writer(bytes, sizeof bytes);
    serialize_header(&body, type, &frame);
    stream_bytes(&body, (uint8_t *)frame.opus, frame.opus_size);
    Stream packet = stream_writer(record, VOICE_RECORD_SIZE_MAX);
    record_write(&packet, &(Record){type, bytes, body.at});
    assert(!body.failed && !packet.failed);
    return packet.at;
}

bool voice_window_admit(VoiceWindow *window, uint16_t sequence) {
    int ahead = window->seen ? (int16_t)(sequence - window->newest) : WINDOW_FRAMES;
    if (ahead > 0) {
        window->seen = (ahead < WINDOW_FRAMES ? window->seen << ahead : 0) | 1;
        window->newest = sequence;
        return true;
    }
    if (-ahead >= WINDOW_FRAMES || (window->seen >> -ahead & 1)) {
        return false;
    }
    window->seen |= 1U << -ahead;
    return true;
}
