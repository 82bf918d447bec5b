// libgathervoice: microphone samples in, and the voices of other players out.
//
// It stands on libgather, and adds Opus, voice detection, a jitter buffer for each speaker, the
// concealment of losses, and following the drift of clocks. It opens no audio device.
//
// Three threads may use one GatherVoice at once, and none ever waits for another:
//
//     the game's      every function but the next three, on the thread that polls the client
//     the capturing   gathervoice_write
//     the playing     gathervoice_mix, or else gathervoice_read, with one thread for each channel
//
// Only gathervoice_create allocates. Samples are floats from -1 to 1. Units, axes and the rule for
// a struct's `size` are those of gather/gather.h.
#ifndef GATHERVOICE_GATHERVOICE_H
#define GATHERVOICE_GATHERVOICE_H

#include "gather/gather.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GatherVoice GatherVoice;

enum {
    // Each plays one speaker at a time. There are more than GATHER_VOICES_MAX, so that a voice can
    // end while the one that replaces it begins.
    GATHERVOICE_CHANNELS = 24
};

// Zero is the default of every field.
typedef struct GatherVoiceDef {
    uint32_t size;
    uint32_t input_rate_hz;  // from 8,000 to 192,000; 48,000 by default
    uint32_t output_rate_hz; // likewise
    uint32_t bits_per_s;     // from 8,000 to 64,000; 24,000 by default
    uint32_t voices_max;     // to hear at once; by default, as many as the server sends
} GatherVoiceDef;

typedef enum GatherMicrophone {
    GATHER_MICROPHONE_CLOSED, // as it starts: samples are thrown away
    GATHER_MICROPHONE_DETECT, // speech is sent, and silence and steady noise are not
    GATHER_MICROPHONE_OPEN    // everything is sent, as while a key is held to talk
} GatherMicrophone;

// Who is on a channel.
typedef struct GatherVoiceSpeaker {
    uint32_t size;
    uint32_t player_id;
    GatherVoiceRoute route;
    bool has_position;  // false for a voice from a stage or a party whose speaker is out of view
    double position[3]; // of their head, in the world
    float range_m;      // at which a near voice has faded out
    float gain;         // for that distance, as gathervoice_mix applies it
    float delay_ms;     // from their microphone to gathervoice_read
} GatherVoiceSpeaker;

// Counts are of frames of 20 ms, since the start.
typedef struct GatherVoiceStats {
    uint32_t size;
    bool is_sending;
    float input_level_db; // for a meter: the last frame's RMS, up to 0; -127 while closed
    uint32_t frames_sent;
    uint32_t frames_played;
    uint32_t frames_lost;      // never came, or came too late
    uint32_t frames_concealed; // made up, for one that was lost or was still to come
} GatherVoiceStats;

// Starts listening. The client must outlive it. `def` may be NULL.
GATHER_API GatherResult gathervoice_create(GatherClient *client, const GatherVoiceDef *def,
                                           GatherVoice **voice);

// Stop the other threads' calls first. It accepts NULL.
GATHER_API void gathervoice_destroy(GatherVoice *voice);

// Sends what was captured, and takes what has arrived. Call it once after each gather_poll.
GATHER_API void gathervoice_update(GatherVoice *voice);

// --- Speaking ---

// Nothing that was written while the microphone was closed is ever sent.
GATHER_API void gathervoice_set_microphone(GatherVoice *voice, GatherMicrophone microphone);
GATHER_API void gathervoice_set_mode(GatherVoice *voice, GatherVoiceMode mode);

// Hands in mono samples, as they are captured. Of those that wait for gathervoice_update, only the
// last 200 ms are sent.
GATHER_API void gathervoice_write(GatherVoice *voice, const float *samples, uint32_t count);

// --- Hearing ---

// Where the player's ears are in the world; an unturned head faces +Z. Until this is called, they
// are above the player's position, and turn with their yaw.
GATHER_API void gathervoice_set_listener(GatherVoice *voice, const double position[3],
                                         const float rotation[4]);

// Writes `count` pairs of samples, left and then right: every voice, faded by distance and panned.
GATHER_API void gathervoice_mix(GatherVoice *voice, float *pairs, uint32_t count);

// For an engine that places sounds itself. Returns false if nobody is speaking on the channel, or
// `speaker->size` is not known.
GATHER_API bool gathervoice_speaker(const GatherVoice *voice, uint32_t channel,
                                    GatherVoiceSpeaker *speaker);

// Writes a channel's next mono samples, not faded by distance. Returns false if all are silence.
GATHER_API bool gathervoice_read(GatherVoice *voice, uint32_t channel, float *samples,
                                 uint32_t count);

// If `stats->size` is not known, it sets that to 0 and fills nothing.
GATHER_API void gathervoice_stats(const GatherVoice *voice, GatherVoiceStats *stats);

#ifdef __cplusplus
}
#endif

#endif
