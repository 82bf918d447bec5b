// From the microphone to the server: resampling, voice detection and encoding.
#pragma once

#include "gathervoice/gathervoice.h"
#include "libgathervoice/audio.h"

#include <opus/opus.h>
#include <speex/speex_resampler.h>

enum {
    CAPTURE_RING_SAMPLES = 65536 // over 200 ms at the highest rate
};

// Only capture_write is for the capturing thread.
typedef struct {
    _Atomic GatherMicrophone microphone;
    GatherVoiceMode mode;
    uint32_t rate_hz;
    SpeexResamplerState *resampler;
    OpusEncoder *encoder;

    float frame[FRAME_SAMPLES];
    uint32_t filled;
    int64_t frame_us; // when the last frame began

    float level_db;
    float noise_db;
    uint32_t hangover; // frames that will be sent even if they are silent
    bool is_sending;
    uint32_t frames_sent;

    RingCounters ring;
    float samples[CAPTURE_RING_SAMPLES];
} Capture;

// For a zeroed one. Returns false if memory ran out; it is freed either way.
bool capture_init(Capture *capture, uint32_t rate_hz, uint32_t bits_per_s);
void capture_free(Capture *capture);

void capture_write(Capture *capture, const float *samples, uint32_t count);

// Sends each whole frame that has been written, if it is speech.
void capture_send(Capture *capture, GatherClient *client);

void capture_set_microphone(Capture *capture, GatherClient *client, GatherMicrophone microphone);
