#include "gatherbot/load/talk.h"

#include "gatherbot/load/metrics.h"
#include "gatherbot/sound_file.h"

#include <math.h>
#include <opus/opus.h>
#include <stdlib.h>

#define FRAME_US (GATHER_VOICE_FRAME_MS * US_PER_MS)
#define LEVEL_DB (-25.0f) // which every talker claims, so that the best heard are the nearest

enum {
    FRAME_SAMPLES = SOUND_RATE_HZ / 1000 * GATHER_VOICE_FRAME_MS,
    BITS_PER_S = 24000,
    BEST_COUNT = 8,
    BEST_REVIEW_US = 1000000,
    BEHIND_MAX_US = 100000
};

typedef struct {
    uint32_t size;
    uint8_t bytes[GATHER_VOICE_BYTES_MAX];
} OpusPacket;

// One talker, as one observer knows them since the last review.
typedef struct {
    bool was_best;
    uint32_t received;
    uint32_t sent_before;
} Voice;

typedef struct {
    uint64_t frame_us; // when a talker's next frame begins
    uint32_t sent;
    uint64_t reviewed_us;
    Voice *voices; // an observer's, by the talkers' index
} Talker;

// The first bots are the talkers.
struct Talk {
    uint32_t bot_count;
    uint32_t talker_count;
    Talker *bots;
    ARRAY(OpusPacket) packets;
    float range_m;
    uint64_t observed_us;
    uint64_t heard;
    uint64_t best_sent;
    uint64_t best_heard;
    Histogram ages;
};

// Two seconds of a buzz with the pitch and the syllables of speech, which costs Opus as much.
static void make_babble(Sound *sound) {
    double phase = 0;
    for (int i = 0; i < 2 * SOUND_RATE_HZ; i++) {
        double turns = 2 * M_PI * i / SOUND_RATE_HZ;
        phase = fmod(phase + (140 + 30 * sin(turns * 1.5)) / SOUND_RATE_HZ, 1);
        ARRAY_PUSH(sound, (float)((phase - 0.5) * (0.15 + 0.1 * sin(turns * 4))));
    }
}

static void encode(Talk *talk, const Sound *sound) {
    OpusEncoder *encoder = opus_encoder_create(SOUND_RATE_HZ, 1, OPUS_APPLICATION_VOIP, NULL);
    memory_require(encoder != NULL);
    opus_encoder_ctl(encoder, OPUS_SET_BITRATE(BITS_PER_S));
    for (size_t at = 0; at + FRAME_SAMPLES <= sound->count; at += FRAME_SAMPLES) {
        OpusPacket packet;
        opus_int32 size = opus_encode_float(encoder, sound->items + at, FRAME_SAMPLES, packet.bytes,
                                            sizeof packet.bytes);
        packet.size = (uint32_t)MAX_OF(size, 0);
        ARRAY_PUSH(&talk->packets, packet);
    }
    opus_encoder_destroy(encoder);
}

Talk *talk_create(const LoadOptions *options, Error *error) {
    Sound sound = {0};
    if (!options->speech_path) {
        make_babble(&sound);
    } else if (!sound_file_append(&sound, options->speech_path, error) ||
               !(sound.count >= FRAME_SAMPLES || error_set(error, "the speech is under 20 ms"))) {
        free(sound.items);
        return NULL;
    }
    Talk *talk = memory_alloc(1, sizeof *talk);
    talk->bot_count = options->bot_count;
    talk->talker_count = options->talker_count;
    talk->bots = memory_alloc(options->bot_count, sizeof *talk->bots);
    talk->range_m = INFINITY; // until a frame tells it
    encode(talk, &sound);
    free(sound.items);
    return talk;
}

void talk_destroy(Talk *talk) {
    if (talk) {
        for (uint32_t i = 0; i < talk->bot_count; i++) {
            free(talk->bots[i].voices);
        }
        free(talk->bots);
        free(talk->packets.items);
        free(talk);
    }
}

static void speak(Talk *talk, const Bot *bot, uint64_t now_us) {
    Talker *talker = &talk->bots[bot->index];
    if (now_us - talker->frame_us > BEHIND_MAX_US) {
        talker->frame_us = now_us - FRAME_US;
    }
    for (; talker->frame_us + FRAME_US <= now_us; talker->frame_us += FRAME_US) {
        size_t index = (talker->sent + (size_t)bot->index * 17) % talk->packets.count;
        GatherVoiceFrame frame = {.size = sizeof frame,
                                  .opus = talk->packets.items[index].bytes,
                                  .opus_size = talk->packets.items[index].size,
                                  .level_db = LEVEL_DB,
                                  .captured_us = talker->frame_us};
        talker->sent += gather_send_voice(bot->client, &frame) == GATHER_OK;
    }
}

static double distance_m(const Bot *listener, const Bot *talker) {
    if (talker == listener || talker->state != BOT_PLAYING || !bots_share_space(talker, listener)) {
        return INFINITY;
    }
    const double *a = listener->walker.position;
    const double *b = talker->walker.position;
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

// A talker counts for the time between two reviews if they were among the nearest at both.
static void review(Swarm *swarm, const Bot *bot) {
    Talk *talk = swarm->talk;
    Talker *observer = &talk->bots[bot->index];
    bool counts = observer->reviewed_us >= swarm->window_start_us;
    double *distances_m = memory_alloc(talk->talker_count, sizeof *distances_m);
    for (uint32_t i = 0; i < talk->talker_count; i++) {
        distances_m[i] = distance_m(bot, &swarm->bots[i]);
    }
    for (uint32_t i = 0; i < talk->talker_count; i++) {
        uint32_t nearer = 0;
        for (uint32_t other = 0; other < talk->talker_count && nearer < BEST_COUNT; other++) {
            nearer += other != i && distances_m[other] <= distances_m[i];
        }
        bool is_best = nearer < BEST_COUNT && distances_m[i] < talk->range_m;
        Voice *voice = &observer->voices[i];
        if (counts && is_best && voice->was_best) {
            talk->best_sent += talk->bots[i].sent - voice->sent_before;
            talk->best_heard += voice->received;
        }
        talk->heard += counts ? voice->received : 0;
        *voice = (Voice){is_best, .sent_before = talk->bots[i].sent};
    }
    free(distances_m);
    talk->observed_us += counts ? swarm->now_us - observer->reviewed_us : 0;
    observer->reviewed_us = swarm->now_us;
}

void talk_take_turn(Swarm *swarm, Bot *bot) {
    Talk *talk = swarm->talk;
    Talker *talker = &talk->bots[bot->index];
    if (bot->index < talk->talker_count && swarm->stage > STAGE_JOINING) {
        speak(talk, bot, gather_now_us(bot->client));
    }
    if (bot->observer && swarm->stage == STAGE_MEASURING &&
        swarm->now_us >= talker->reviewed_us + BEST_REVIEW_US) {
        talker->voices =
            talker->voices ? talker->voices : memory_alloc(talk->talker_count, sizeof(Voice));
        review(swarm, bot);
    }
}

void talk_take_frames(Swarm *swarm, const Bot *bot) {
    Talk *talk = swarm->talk;
    Voice *voices = talk->bots[bot->index].voices;
    for (uint32_t i = 0; i < gather_voice_frame_count(bot->client); i++) {
        const GatherVoiceFrame *frame = gather_voice_frame(bot->client, i);
        const Bot *talker = swarm_find_bot(swarm, frame->player_id);
        if (!talker || talker->index >= talk->talker_count) {
            continue;
        }
        talk->range_m = frame->range_m;
        if (voices && swarm->stage == STAGE_MEASURING) {
            voices[talker->index].received++;
            histogram_add(&talk->ages, swarm->now_us - MIN_OF(frame->captured_us, swarm->now_us));
        }
    }
}

TalkMetrics talk_metrics(const Talk *talk) {
    return (TalkMetrics){(double)(talk->heard * FRAME_US) / (double)MAX_OF(talk->observed_us, 1),
                         (double)talk->best_heard / (double)MAX_OF(talk->best_sent, 1),
                         &talk->ages};
}
