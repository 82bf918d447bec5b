// Voice on the wire. A frame is 20 ms of Opus, which neither this nor the server decodes.
#pragma once

#include "base/rate.h"
#include "gather/voice.h"
#include "protocol/record.h"

enum {
    VOICE_RECORD_SPOKEN = 52, // from a client
    VOICE_RECORD_LISTEN = 53, // from a client: one byte, the most voices that it wants
    VOICE_RECORD_HEARD = 54,  // from the server

    VOICE_RECORD_SIZE_MAX = GATHER_VOICE_BYTES_MAX + 24,
    VOICE_QUIETEST_DB = 127,
    VOICE_PARTY_LENGTH_MAX = 31
};

#define VOICE_FRAME_US (GATHER_VOICE_FRAME_MS * US_PER_MS)

// Its interval is a little short of a frame, for a sound card that runs fast.
#define VOICE_RATE ((RateLimit){.interval_us = VOICE_FRAME_US - US_PER_MS, .burst = 25})

typedef struct {
    // Only in a frame that is heard.
    uint8_t route; // a GatherVoiceRoute
    uint32_t player_id;
    uint32_t range_dm;

    uint8_t mode; // a GatherVoiceMode
    bool is_last;
    uint8_t quietness_db; // below full scale
    uint16_t sequence;
    uint16_t time_ms;    // of the capture: the low bits of the pose clock
    const uint8_t *opus; // points into the record
    size_t opus_size;
} VoiceFrame;

// Whether it is a packet of one 20 ms frame, within the limit. Opus can decode any such bytes.
bool voice_opus_is_valid(const uint8_t *opus, size_t size);

// For VOICE_RECORD_SPOKEN and VOICE_RECORD_HEARD. Returns false if the record is not valid.
bool voice_frame_read(const Record *record, VoiceFrame *frame);

// Returns the record's size.
size_t voice_frame_write(uint32_t type, VoiceFrame frame, uint8_t record[VOICE_RECORD_SIZE_MAX]);

// The route is all that differs between listeners. It follows the type, and a length of one byte or
// two.
static inline void voice_record_set_route(uint8_t *heard, GatherVoiceRoute route) {
    heard[heard[1] & 0x80 ? 3 : 2] = (uint8_t)route;
}

// Which of a speaker's latest frames have come. Frames are sent twice, and only one may pass. A
// zeroed one is empty.
typedef struct {
    uint32_t seen; // bit N stands for `newest` - N
    uint16_t newest;
} VoiceWindow;

// Notes the frame. Returns false if it has come before, or is too old to tell.
bool voice_window_admit(VoiceWindow *window, uint16_t sequence);
