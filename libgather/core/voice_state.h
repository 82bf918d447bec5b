// What a client keeps of voice: its own last frame, and those that it has heard.
#pragma once

#include "base/memory.h"
#include "protocol/voice.h"

enum {
    TALKERS_KEPT = 2 * GATHER_VOICES_MAX,
    TALKER_LEVELS = 32 // frames, which is more than any delay worth following
};

// Someone who has been heard of late.
typedef struct {
    uint32_t player_id;
    VoiceWindow window;
    uint64_t heard_us;
    float delay_ms;
    struct {
        uint32_t captured_ms; // the low bits of the client's clock
        uint8_t quietness_db;
    } levels[TALKER_LEVELS];
} Talker;

typedef struct {
    GatherVoiceFrame shown;
    uint8_t opus[GATHER_VOICE_BYTES_MAX];
} HeardFrame;

// A zeroed one neither speaks nor listens.
typedef struct {
    ARRAY(HeardFrame) heard; // in the last poll
    Talker *talkers;         // TALKERS_KEPT, once the game has asked to listen
    uint8_t voices_max;

    uint16_t sequence;
    Rate rate;
    uint64_t sent_us;
    size_t repeat_size;
    uint8_t repeat[VOICE_RECORD_SIZE_MAX]; // the last frame, which travels again with the next

    GatherVoiceState state;
    char party[VOICE_PARTY_LENGTH_MAX + 1];
} ClientVoice;
