// Voice as Opus frames, which libgather carries and never decodes.
//
// Most games want libgathervoice (gathervoice/gathervoice.h), which turns samples into these frames
// and back. Use them directly where the platform has a codec of its own, as a browser does.
#ifndef GATHER_VOICE_H
#define GATHER_VOICE_H

#include "gather/client.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GATHER_VOICE_FRAME_MS = 20,
    GATHER_VOICE_BYTES_MAX = 200, // of one frame, which is 80 kbit/s
    GATHER_VOICES_MAX = 16        // that a player can be sent at once
};

// How far the speaker means to be heard. The server sets the ranges.
typedef enum GatherVoiceMode {
    GATHER_VOICE_TALK,
    GATHER_VOICE_WHISPER, // it reaches neither a stage's audience nor a party
    GATHER_VOICE_SHOUT,
    GATHER_VOICE_PARTY_ONLY // nobody else hears it, however near
} GatherVoiceMode;

// Why a listener hears it.
typedef enum GatherVoiceRoute {
    GATHER_ROUTE_NEAR,
    GATHER_ROUTE_PARTY, // with these two, the speaker may be out of view
    GATHER_ROUTE_STAGE
} GatherVoiceRoute;

typedef struct GatherVoiceFrame {
    uint32_t size;
    GatherVoiceMode mode;
    // An Opus packet that holds one frame of 20 ms, as an encoder at a variable bit rate makes it.
    const uint8_t *opus;
    uint32_t opus_size;
    float level_db;       // its RMS, from -127 up to 0 at full scale
    uint64_t captured_us; // of its first sample, on the clock of gather_now_us
    bool is_last;         // silence follows

    // The rest is set in a frame that was received.
    uint32_t player_id;
    uint32_t sequence; // one more for each frame that the speaker sent; it wraps at 65,536
    GatherVoiceRoute route;
    float range_m; // beyond which GATHER_ROUTE_NEAR is not heard
} GatherVoiceFrame;

// What a moderator or the game's script has decided about this player's voice.
typedef struct GatherVoiceState {
    uint32_t size;
    bool muted;
    bool on_stage;
    const char *party; // empty for none
} GatherVoiceState;

// Sends a frame at once. Send none while the player is silent. GATHER_SKIPPED means that they are
// muted, or that frames come faster than they can be spoken.
GATHER_API GatherResult gather_send_voice(GatherClient *client, const GatherVoiceFrame *frame);

// Asks for the voices that the player would hear best: at most this many, and at most the server's
// cap. A client is sent none until it asks. It may be set at any time, and outlasts a reconnection.
GATHER_API GatherResult gather_listen(GatherClient *client, uint32_t voices_max);

// The frames that came in the last poll. Each comes once, but may be late, out of order or missing.
GATHER_API uint32_t gather_voice_frame_count(const GatherClient *client);

// NULL past the last.
GATHER_API const GatherVoiceFrame *gather_voice_frame(const GatherClient *client, uint32_t index);

// Says how long after its capture a speaker's voice is played. While they speak, their body and
// their mouth are shown no sooner. libgathervoice calls it.
GATHER_API void gather_set_voice_delay(GatherClient *client, uint32_t player_id, float delay_ms);

// GATHER_EVENT_VOICE_STATE tells of each change.
GATHER_API const GatherVoiceState *gather_voice_state(const GatherClient *client);

#ifdef __cplusplus
}
#endif

#endif
