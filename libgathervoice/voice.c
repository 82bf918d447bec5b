// The handle: it gives each speaker a channel, and mixes the channels.
#include "libgathervoice/capture.h"
#include "libgathervoice/playout.h"
#include "libgathervoice/spatial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define KNEE 0.7f // above which the mix is bent, so that it never clips

enum {
    BITS_PER_S_DEFAULT = 24000,
    BITS_PER_S_MIN = 8000,
    BITS_PER_S_MAX = 64000,
    SPEAKING_US = 300000, // after a speaker's last frame is due, for which the channel is theirs
    MIX_BLOCK = 256
};

typedef struct {
    GatherVoiceSpeaker speaker; // these two are the game thread's
    uint64_t heard_us;
    _Atomic float gains[2]; // left and right
    float mixed_gains[2];   // as the playing thread last applied them
    Playout playout;
} VoiceChannel;

struct GatherVoice {
    GatherClient *client;
    _Atomic int64_t polled_us;
    bool has_listener;
    Ears ears;
    Capture capture;
    VoiceChannel channels[GATHERVOICE_CHANNELS];
};

static bool settle(uint32_t *value, uint32_t preset, uint32_t min, uint32_t max) {
    *value = *value ? *value : preset;
    return *value >= min && *value <= max;
}

static bool read_def(const GatherVoiceDef *given, GatherVoiceDef *def) {
    if (given && given->size != sizeof *given) {
        return false;
    }
    *def = given ? *given : (GatherVoiceDef){0};
    return settle(&def->input_rate_hz, CODEC_RATE_HZ, DEVICE_RATE_MIN_HZ, DEVICE_RATE_MAX_HZ) &&
           settle(&def->output_rate_hz, CODEC_RATE_HZ, DEVICE_RATE_MIN_HZ, DEVICE_RATE_MAX_HZ) &&
           settle(&def->bits_per_s, BITS_PER_S_DEFAULT, BITS_PER_S_MIN, BITS_PER_S_MAX) &&
           settle(&def->voices_max, GATHER_VOICES_MAX, 1, GATHER_VOICES_MAX);
}

static void release(GatherVoice *voice) {
    capture_free(&voice->capture);
    for (size_t i = 0; i < GATHERVOICE_CHANNELS; i++) {
        playout_free(&voice->channels[i].playout);
    }
    free(voice);
}

GatherResult gathervoice_create(GatherClient *client, const GatherVoiceDef *def,
                                GatherVoice **voice) {
    *voice = NULL;
    GatherVoiceDef settled;
    if (!client || !read_def(def, &settled)) {
        return GATHER_ERROR_INVALID;
    }
    GatherVoice *made = calloc(1, sizeof *made);
    if (!made) {
        return GATHER_ERROR_MEMORY;
    }
    made->client = client;
    bool has_memory = capture_init(&made->capture, settled.input_rate_hz, settled.bits_per_s);
    for (size_t i = 0; i < GATHERVOICE_CHANNELS; i++) {
        has_memory &= playout_init(&made->channels[i].playout, settled.output_rate_hz);
    }
    GatherResult result =
        has_memory ? gather_listen(client, settled.voices_max) : GATHER_ERROR_MEMORY;
    if (result == GATHER_OK) {
        *voice = made;
    } else {
        release(made);
    }
    return result;
}

void gathervoice_destroy(GatherVoice *voice) {
    if (voice) {
        gathervoice_set_microphone(voice, GATHER_MICROPHONE_CLOSED);
        gather_listen(voice->client, 0);
        release(voice);
    }
}

// --- The game's thread ---

void gathervoice_set_microphone(GatherVoice *voice, GatherMicrophone microphone) {
    bool is_known = (unsigned)microphone <= GATHER_MICROPHONE_OPEN;
    capture_set_microphone(&voice->capture, voice->client,
                           is_known ? microphone : GATHER_MICROPHONE_CLOSED);
}

void gathervoice_set_mode(GatherVoice *voice, GatherVoiceMode mode) {
    capture_send(&voice->capture, voice->client); // what was whispered is not to be shouted
    voice->capture.mode = mode;
}

void gathervoice_set_listener(GatherVoice *voice, const double position[3],
                              const float rotation[4]) {
    voice->has_listener = true;
    voice->ears = spatial_ears(position, rotation);
}

// A speaker keeps their channel for as long as can be, since it has learned their jitter.
static VoiceChannel *channel_for(GatherVoice *voice, uint32_t player_id) {
    VoiceChannel *stalest = voice->channels;
    for (VoiceChannel *channel = voice->channels; channel < voice->channels + GATHERVOICE_CHANNELS;
         channel++) {
        if (channel->speaker.player_id == player_id) {
            return channel;
        }
        stalest = channel->heard_us < stalest->heard_us ? channel : stalest;
    }
    return stalest;
}

static bool is_speaking(const GatherVoice *voice, const VoiceChannel *channel) {
    return channel->speaker.player_id != 0 &&
           voice->polled_us < (int64_t)channel->heard_us + channel->playout.delay_us + SPEAKING_US;
}

void gathervoice_update(GatherVoice *voice) {
    GatherClient *client = voice->client;
    capture_send(&voice->capture, client);
    uint64_t now_us = gather_now_us(client);
    voice->polled_us = (int64_t)now_us;
    for (uint32_t i = 0; i < gather_voice_frame_count(client); i++) {
        const GatherVoiceFrame *frame = gather_voice_frame(client, i);
        VoiceChannel *channel = channel_for(voice, frame->player_id);
        channel->heard_us = now_us;
        channel->speaker = (GatherVoiceSpeaker){.size = sizeof channel->speaker,
                                                .player_id = frame->player_id,
                                                .route = frame->route,
                                                .range_m = frame->range_m};
        playout_push(&channel->playout, frame);
    }
    if (!voice->has_listener && gather_self(client)) {
        voice->ears = spatial_ears_of(gather_self(client));
    }
    for (size_t i = 0; i < GATHERVOICE_CHANNELS; i++) {
        VoiceChannel *channel = &voice->channels[i];
        if (is_speaking(voice, channel)) {
            channel->speaker.delay_ms = (float)channel->playout.delay_us / US_PER_MS;
            gather_set_voice_delay(client, channel->speaker.player_id, channel->speaker.delay_ms);
            float gains[2];
            spatial_place(client, &voice->ears, &channel->speaker, gains);
            channel->gains[0] = gains[0];
            channel->gains[1] = gains[1];
        }
    }
}

bool gathervoice_speaker(const GatherVoice *voice, uint32_t channel, GatherVoiceSpeaker *speaker) {
    if (channel >= GATHERVOICE_CHANNELS || speaker->size != sizeof *speaker ||
        !is_speaking(voice, &voice->channels[channel])) {
        return false;
    }
    *speaker = voice->channels[channel].speaker;
    return true;
}

void gathervoice_stats(const GatherVoice *voice, GatherVoiceStats *stats) {
    if (stats->size != sizeof *stats) {
        stats->size = 0;
        return;
    }
    *stats = (GatherVoiceStats){.size = sizeof *stats,
                                .is_sending = voice->capture.is_sending,
                                .input_level_db = voice->capture.level_db,
                                .frames_sent = voice->capture.frames_sent};
    for (size_t i = 0; i < GATHERVOICE_CHANNELS; i++) {
        const Playout *playout = &voice->channels[i].playout;
        stats->frames_played += playout->frames_played;
        stats->frames_lost += playout->frames_lost;
        stats->frames_concealed += playout->frames_concealed;
    }
}

// --- The audio threads ---

void gathervoice_write(GatherVoice *voice, const float *samples, uint32_t count) {
    capture_write(&voice->capture, samples, count);
}

bool gathervoice_read(GatherVoice *voice, uint32_t channel, float *samples, uint32_t count) {
    if (channel >= GATHERVOICE_CHANNELS) {
        memset(samples, 0, count * sizeof *samples);
        return false;
    }
    Playout *playout = &voice->channels[channel].playout;
    playout_begin(playout, voice->polled_us, count);
    return playout_read(playout, samples, count);
}

// Gains glide over the block, since a step would click.
static void mix_block(VoiceChannel *channel, float *pairs, uint32_t count) {
    float samples[MIX_BLOCK];
    bool has_sound = playout_read(&channel->playout, samples, count);
    for (uint32_t ear = 0; ear < 2; ear++) {
        float from = channel->mixed_gains[ear];
        float to = channel->mixed_gains[ear] = channel->gains[ear];
        float step = (to - from) / (float)count;
        for (uint32_t i = 0; has_sound && i < count; i++) {
            pairs[2 * i + ear] += samples[i] * (from + step * (float)i);
        }
    }
}

void gathervoice_mix(GatherVoice *voice, float *pairs, uint32_t count) {
    size_t sample_count = 2 * (size_t)count;
    memset(pairs, 0, sample_count * sizeof *pairs);
    for (size_t i = 0; i < GATHERVOICE_CHANNELS; i++) {
        VoiceChannel *channel = &voice->channels[i];
        playout_begin(&channel->playout, voice->polled_us, count);
        for (size_t at = 0; at < count; at += MIX_BLOCK) {
            mix_block(channel, pairs + 2 * at, (uint32_t)MIN_OF(count - at, MIX_BLOCK));
        }
    }
    for (size_t i = 0; i < sample_count; i++) {
        float over = fabsf(pairs[i]) - KNEE;
        if (over > 0) {
            pairs[i] = copysignf(KNEE + (1 - KNEE) * tanhf(over / (1 - KNEE)), pairs[i]);
        }
    }
}
