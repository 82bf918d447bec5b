// One channel's way from frames to samples: it decides what to play when, decodes it, conceals what
// is missing, and keeps to the jitter buffer's delay.
#pragma once

#include "libgathervoice/jitter_buffer.h"
#include "libgathervoice/stretch.h"

#include <opus/opus.h>
#include <speex/speex_resampler.h>

enum {
    PLAYOUT_ARRIVALS_MAX = 32
};

typedef struct {
    // From the game's thread.
    RingCounters ring;
    JitterFrame arrivals[PLAYOUT_ARRIVALS_MAX];

    // To the game's thread.
    _Atomic int32_t delay_us;
    _Atomic uint32_t frames_played;
    _Atomic uint32_t frames_lost;
    _Atomic uint32_t frames_concealed;

    // The playing thread's own.
    uint32_t rate_hz;
    OpusDecoder *decoder;
    SpeexResamplerState *resampler;
    double clock_us;   // the client's clock at the next sample, as counted in samples
    int64_t polled_us; // as of the last read
    uint32_t player_id;
    JitterBuffer buffer;
    bool is_speaking;
    uint16_t next_sequence;
    int64_t played_us;  // the capture of the last frame that was played
    uint32_t concealed; // frames in a row
    float gain;         // of the limiter
    uint32_t pcm_at;
    uint32_t pcm_count;
    float pcm[FRAME_SAMPLES + STRETCH_SAMPLES_MAX];
} Playout;

// For a zeroed one. Returns false if memory ran out; it is freed either way.
bool playout_init(Playout *playout, uint32_t rate_hz);
void playout_free(Playout *playout);

// For the game's thread. A frame of another player than the last starts the channel afresh.
void playout_push(Playout *playout, const GatherVoiceFrame *frame);

// For the playing thread: takes in what was pushed, ahead of reading `count` samples. `polled_us`
// is the client's clock at the game's last update.
void playout_begin(Playout *playout, int64_t polled_us, uint32_t count);

// Returns false if all that it wrote is silence.
bool playout_read(Playout *playout, float *samples, uint32_t count);
