// Voice frames on their way out and in, and how far each speaker's mouth is open.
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

void client_voice_free(ClientVoice *voice);

// For each connection, once it is joined.
void client_voice_start(GatherClient *client);

void client_voice_receive(GatherClient *client, const Record *record);
void client_voice_set_state(ClientVoice *voice, bool muted, bool on_stage, const char *party);

// How far behind its capture the player's voice is played; 0 if they are silent.
float client_voice_delay_ms(const GatherClient *client, uint32_t player_id);

// From 0 to 1, by the loudness of what is being played of them.
float client_voice_mouth(const GatherClient *client, uint32_t player_id);
