#include "libgathervoice/capture.h"

#include <math.h>
#include <string.h>

#define SILENCE_DB (-127.0f)

// Speech is what stands out from the noise, within these two levels.
#define SPEECH_OVER_NOISE_DB 8.0f
#define THRESHOLD_MIN_DB (-58.0f)
#define THRESHOLD_MAX_DB (-36.0f)
#define NOISE_RISE_DB_PER_FRAME 0.06f

enum {
    HANGOVER_FRAMES = 15, // they bridge the gaps between words, and keep the quiet ends
    BACKLOG_MAX_MS = 200,
    ENCODER_COMPLEXITY = 8,
    CLOCK_SLEW_US = 100, // for each frame, which follows a sound card that is 0.5% slow
    CLOCK_JUMP_US = 100000
};

bool capture_init(Capture *capture, uint32_t rate_hz, uint32_t bits_per_s) {
    capture->rate_hz = rate_hz;
    capture->level_db = SILENCE_DB;
    capture->noise_db = THRESHOLD_MIN_DB;
    capture->resampler = speex_resampler_init(1, rate_hz, CODEC_RATE_HZ, RESAMPLER_QUALITY, NULL);
    capture->encoder = opus_encoder_create(CODEC_RATE_HZ, 1, OPUS_APPLICATION_VOIP, NULL);
    if (!capture->resampler || !capture->encoder) {
        return false;
    }
    opus_encoder_ctl(capture->encoder, OPUS_SET_BITRATE((opus_int32)bits_per_s));
    opus_encoder_ctl(capture->encoder, OPUS_SET_COMPLEXITY(ENCODER_COMPLEXITY));
    opus_encoder_ctl(capture->encoder, OPUS_SET_SIGNAL(OPUS_SIGNAL_VOICE));
    return true;
}

void capture_free(Capture *capture) {
    if (capture->resampler) {
        speex_resampler_destroy(capture->resampler);
    }
    opus_encoder_destroy(capture->encoder);
}

void capture_write(Capture *capture, const float *samples, uint32_t count) {
    if (capture->microphone == GATHER_MICROPHONE_CLOSED) {
        return;
    }
    uint32_t at = capture->ring.written;
    uint32_t room = CAPTURE_RING_SAMPLES - ring_count(&capture->ring);
    count = MIN_OF(count, room);
    for (uint32_t i = 0; i < count; i++) {
        // One NaN would stay in the filters for good.
        float sample = isnan(samples[i]) ? 0 : fminf(fmaxf(samples[i], -1), 1);
        capture->samples[(at + i) % CAPTURE_RING_SAMPLES] = sample;
    }
    capture->ring.written = at + count;
}

// Without the constant offset that cheap microphones have.
static float level_db(const float frame[FRAME_SAMPLES]) {
    float mean = 0;
    for (size_t i = 0; i < FRAME_SAMPLES; i++) {
        mean += frame[i] / FRAME_SAMPLES;
    }
    float power = audio_energy(frame, FRAME_SAMPLES) / FRAME_SAMPLES - mean * mean;
    return power > 0 ? fmaxf(10 * log10f(power), SILENCE_DB) : SILENCE_DB;
}

// The noise is the least level of late: it falls at once, in any pause, and rises slowly.
static bool detect_speech(Capture *capture) {
    float noise_db = fminf(capture->noise_db + NOISE_RISE_DB_PER_FRAME, capture->level_db);
    capture->noise_db = fmaxf(noise_db, THRESHOLD_MIN_DB - SPEECH_OVER_NOISE_DB);
    return capture->level_db > fminf(capture->noise_db + SPEECH_OVER_NOISE_DB, THRESHOLD_MAX_DB);
}

// Samples reach us late by an uneven amount, and never early. So frames are timed by counting, and
// the count is drawn towards the earliest that they have been seen.
static void time_frame(Capture *capture, int64_t latest_us) {
    int64_t counted_us = capture->frame_us + FRAME_DURATION_US + CLOCK_SLEW_US;
    bool has_paused = latest_us - counted_us > CLOCK_JUMP_US;
    capture->frame_us = has_paused ? latest_us : MIN_OF(counted_us, latest_us);
}

static void send_frame(Capture *capture, GatherClient *client, bool is_last) {
    if (!capture->is_sending) {
        opus_encoder_ctl(capture->encoder, OPUS_RESET_STATE);
    }
    capture->is_sending = !is_last;
    uint8_t opus[GATHER_VOICE_BYTES_MAX];
    opus_int32 size =
        opus_encode_float(capture->encoder, capture->frame, FRAME_SAMPLES, opus, sizeof opus);
    GatherVoiceFrame frame = {.size = sizeof frame,
                              .mode = capture->mode,
                              .opus = opus,
                              .opus_size = (uint32_t)MAX_OF(size, 0),
                              .level_db = capture->level_db,
                              .captured_us = (uint64_t)MAX_OF(capture->frame_us, 0),
                              .is_last = is_last};
    capture->frames_sent += gather_send_voice(client, &frame) == GATHER_OK;
}

static void finish_frame(Capture *capture, GatherClient *client, uint32_t samples_behind) {
    int64_t behind_us = (int64_t)(samples_behind * US_PER_S / capture->rate_hz);
    time_frame(capture, (int64_t)gather_now_us(client) - behind_us - FRAME_DURATION_US);
    capture->level_db = level_db(capture->frame);
    if (detect_speech(capture)) {
        capture->hangover = HANGOVER_FRAMES;
    }
    bool is_open = capture->microphone == GATHER_MICROPHONE_OPEN;
    if (is_open || capture->hangover > 0 || capture->is_sending) {
        send_frame(capture, client, !is_open && capture->hangover == 0);
    }
    capture->hangover -= capture->hangover > 0;
    capture->filled = 0;
}

void capture_send(Capture *capture, GatherClient *client) {
    RingCounters *ring = &capture->ring;
    uint32_t end = ring->written;
    uint32_t waiting = end - ring->read;
    // A full ring has turned the newest samples away, so all that it holds is old.
    bool is_useless =
        capture->microphone == GATHER_MICROPHONE_CLOSED || waiting == CAPTURE_RING_SAMPLES;
    uint32_t at =
        end - (is_useless ? 0 : MIN_OF(waiting, capture->rate_hz * BACKLOG_MAX_MS / 1000));
    while (at != end) {
        uint32_t place = at % CAPTURE_RING_SAMPLES;
        uint32_t taken = MIN_OF(end - at, CAPTURE_RING_SAMPLES - place);
        uint32_t made = FRAME_SAMPLES - capture->filled;
        speex_resampler_process_float(capture->resampler, 0, capture->samples + place, &taken,
                                      capture->frame + capture->filled, &made);
        at += taken;
        capture->filled += made;
        if (capture->filled == FRAME_SAMPLES) {
            finish_frame(capture, client, end - at);
        }
    }
    ring->read = end;
}

void capture_set_microphone(Capture *capture, GatherClient *client, GatherMicrophone microphone) {
    if (microphone == capture->microphone) {
        return;
    }
    capture_send(capture, client);
    capture->microphone = microphone;
    if (microphone != GATHER_MICROPHONE_CLOSED) {
        return;
    }
    if (capture->is_sending) {
        memset(capture->frame + capture->filled, 0,
               (FRAME_SAMPLES - capture->filled) * sizeof(float));
        capture->frame_us += FRAME_DURATION_US;
        send_frame(capture, client, true);
    }
    speex_resampler_reset_mem(capture->resampler);
    capture->filled = capture->hangover = 0;
    capture->frame_us = 0;
    capture->level_db = SILENCE_DB;
}
