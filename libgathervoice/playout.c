#include "libgathervoice/playout.h"

#include <math.h>
#include <string.h>

// No voice is played louder than this, whatever its packets decode to: 12 dB below full scale.
#define RMS_MAX 0.25f
#define LIMITER_RELEASE 1.05f // for each frame

#define CLOCK_SETTLING_S 10.0

enum {
    CONCEALED_MAX = 6,      // frames in a row, after which the speaker is taken to have stopped
    READ_PAUSE_US = 100000, // a longer one is the game's doing, and says nothing of the network
    // Speech is left as it is within these two of the delay. A period of pitch must fit between.
    EARLY_US = 1000,
    SLACK_US = 7000,
    URGENT_US = 20000,
    HOPELESS_US = 200000, // a frame that is so late is left out
    RESTART_US = 1000000  // after such a silence, sequences may have begun again
};

bool playout_init(Playout *playout, uint32_t rate_hz) {
    playout->rate_hz = rate_hz;
    playout->decoder = opus_decoder_create(CODEC_RATE_HZ, 1, NULL);
    playout->resampler = speex_resampler_init(1, CODEC_RATE_HZ, rate_hz, RESAMPLER_QUALITY, NULL);
    return playout->decoder && playout->resampler;
}

void playout_free(Playout *playout) {
    opus_decoder_destroy(playout->decoder);
    if (playout->resampler) {
        speex_resampler_destroy(playout->resampler);
    }
}

void playout_push(Playout *playout, const GatherVoiceFrame *frame) {
    if (ring_count(&playout->ring) == PLAYOUT_ARRIVALS_MAX) {
        return; // nobody reads this channel
    }
    JitterFrame *arrival = &playout->arrivals[playout->ring.written % PLAYOUT_ARRIVALS_MAX];
    *arrival = (JitterFrame){.player_id = frame->player_id,
                             .sequence = (uint16_t)frame->sequence,
                             .is_last = frame->is_last,
                             .size = (uint8_t)frame->opus_size,
                             .captured_us = (int64_t)frame->captured_us};
    memcpy(arrival->opus, frame->opus, frame->opus_size);
    playout->ring.written++;
}

// --- Taking frames in ---

static void take_arrival(Playout *playout, const JitterFrame *frame, bool has_paused) {
    JitterBuffer *buffer = &playout->buffer;
    if (frame->player_id != playout->player_id) {
        playout->player_id = frame->player_id;
        playout->is_speaking = false;
        playout->played_us = INT64_MIN / 2;
        buffer->count = buffer->transit_count = 0;
    }
    int64_t transit_us = (int64_t)playout->clock_us - frame->captured_us;
    if (has_paused && transit_us > MAX_OF(buffer->delay_us, 0) + HOPELESS_US) {
        return;
    }
    if (!has_paused || buffer->transit_count == 0) {
        jitter_buffer_learn(buffer, transit_us);
    }
    jitter_buffer_add(buffer, frame);
}

// Counting samples gives an even clock, which the game's updates do not. It is never behind them,
// and sinks back towards them if the sound card runs fast.
void playout_begin(Playout *playout, int64_t polled_us, uint32_t count) {
    double lead_us = playout->clock_us - (double)polled_us;
    if (lead_us < 0) {
        playout->clock_us = (double)polled_us;
    } else if (polled_us != playout->polled_us) {
        playout->clock_us -= lead_us * fmin((double)count / playout->rate_hz / CLOCK_SETTLING_S, 1);
    }
    playout->polled_us = polled_us;
    for (RingCounters *ring = &playout->ring; ring_count(ring) > 0; ring->read++) {
        take_arrival(playout, &playout->arrivals[ring->read % PLAYOUT_ARRIVALS_MAX],
                     lead_us < -READ_PAUSE_US);
    }
}

// --- Making samples ---

// How far behind its time a frame would be, if it began now.
static int64_t lateness_us(const Playout *playout, const JitterFrame *frame) {
    return (int64_t)playout->clock_us - frame->captured_us - playout->buffer.delay_us;
}

// The next frame that is still worth playing, or NULL.
static const JitterFrame *next_frame(Playout *playout) {
    const JitterFrame *frame;
    while ((frame = jitter_buffer_first(&playout->buffer))) {
        bool is_passed = (int16_t)(frame->sequence - playout->next_sequence) < 0 &&
                         frame->captured_us < playout->played_us + RESTART_US;
        if (!is_passed && lateness_us(playout, frame) < HOPELESS_US) {
            break;
        }
        jitter_buffer_remove_first(&playout->buffer);
    }
    return frame;
}

static void limit(Playout *playout) {
    float rms = sqrtf(audio_energy(playout->pcm, FRAME_SAMPLES) / FRAME_SAMPLES);
    float gain = fminf(playout->gain * LIMITER_RELEASE, rms > RMS_MAX ? RMS_MAX / rms : 1);
    float start = fminf(playout->gain, gain); // it falls at once, and rises smoothly
    for (uint32_t i = 0; i < FRAME_SAMPLES; i++) {
        playout->pcm[i] *= start + (gain - start) * (float)i / FRAME_SAMPLES;
    }
    playout->gain = gain;
}

// Without a packet, Opus makes up a frame that follows from the last.
static void decode(Playout *playout, const uint8_t *opus, opus_int32 size) {
    if (opus_decode_float(playout->decoder, opus, size, playout->pcm, FRAME_SAMPLES, 0) !=
        FRAME_SAMPLES) {
        memset(playout->pcm, 0, sizeof playout->pcm);
    }
    limit(playout);
    playout->pcm_at = 0;
    playout->pcm_count = FRAME_SAMPLES;
}

static void play(Playout *playout, const JitterFrame *frame) {
    if (playout->is_speaking) {
        int skipped = (int16_t)(frame->sequence - playout->next_sequence);
        playout->frames_lost += (uint32_t)MAX_OF(skipped, 0);
    } else {
        opus_decoder_ctl(playout->decoder, OPUS_RESET_STATE);
        speex_resampler_reset_mem(playout->resampler);
        playout->gain = 1;
    }
    decode(playout, frame->opus, frame->size);
    int64_t late_us = lateness_us(playout, frame);
    if (late_us < -EARLY_US || late_us > SLACK_US) {
        int64_t wanted_us = late_us < 0 ? SLACK_US - late_us : -late_us;
        playout->pcm_count = stretch_frame(playout->pcm, wanted_us * CODEC_RATE_HZ / 1000000,
                                           late_us < -URGENT_US || late_us > URGENT_US);
    }
    playout->delay_us = (int32_t)MAX_OF(playout->buffer.delay_us + late_us, 0);
    playout->frames_played++;
    playout->is_speaking = !frame->is_last;
    playout->next_sequence = (uint16_t)(frame->sequence + 1);
    playout->played_us = frame->captured_us;
    playout->concealed = 0;
    jitter_buffer_remove_first(&playout->buffer);
}

// Fills `pcm`, or else returns how many microseconds of silence come first.
//
// A frame that is missing is concealed, but not given up until a later one is due. So one that is
// merely late is still played, and the delay has grown by the wait.
static int64_t refill(Playout *playout) {
    const JitterFrame *frame = next_frame(playout);
    int64_t early_us = frame ? -lateness_us(playout, frame) : INT32_MAX;
    if (!playout->is_speaking) {
        if (early_us > 0) {
            return MIN_OF(early_us, INT32_MAX);
        }
        play(playout, frame);
    } else if (frame &&
               (frame->sequence == playout->next_sequence || early_us < FRAME_DURATION_US / 2)) {
        play(playout, frame);
    } else {
        decode(playout, NULL, 0);
        playout->frames_concealed++;
        playout->is_speaking = ++playout->concealed < CONCEALED_MAX;
    }
    return 0;
}

bool playout_read(Playout *playout, float *samples, uint32_t count) {
    bool has_sound = false;
    double sample_us = (double)US_PER_S / playout->rate_hz;
    while (count > 0) {
        int64_t silence_us = playout->pcm_at == playout->pcm_count ? refill(playout) : 0;
        uint32_t made = count;
        if (silence_us > 0) {
            made = (uint32_t)fmin(ceil((double)silence_us / sample_us), count);
            memset(samples, 0, made * sizeof *samples);
        } else {
            uint32_t taken = playout->pcm_count - playout->pcm_at;
            speex_resampler_process_float(playout->resampler, 0, playout->pcm + playout->pcm_at,
                                          &taken, samples, &made);
            playout->pcm_at += taken;
            for (uint32_t i = 0; i < made; i++) {
                samples[i] = fminf(fmaxf(samples[i], -1), 1);
            }
            has_sound = true;
        }
        playout->clock_us += made * sample_us;
        samples += made;
        count -= made;
    }
    return has_sound;
}
