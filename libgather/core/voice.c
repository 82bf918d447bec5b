#include "libgather/core/voice.h"

#include "base/text.h"
#include "libgather/core/state.h"
#include "libgather/core/struct_size.h"

#include <math.h>
#include <stdlib.h>

#define MOUTH_SHUT_DB 48.0f // below full scale
#define MOUTH_OPEN_DB 18.0f
#define MOUTH_BLEND_MS 40.0f // each frame shapes the mouth for this long, either side of its middle

enum {
    HEARD_PER_POLL_MAX = 1024,
    REPEAT_WITHIN_US = 100000,
    TALKER_SILENT_US = 1000000,
    VOICE_DELAY_DEFAULT_MS = 60,
    VOICE_DELAY_MAX_MS = 500
};

void client_voice_free(ClientVoice *voice) {
    free(voice->heard.items);
    free(voice->talkers);
}

void client_voice_set_state(ClientVoice *voice, bool muted, bool on_stage, const char *party) {
    text_copy(voice->party, sizeof voice->party, party);
    voice->state = (GatherVoiceState){sizeof voice->state, muted, on_stage, voice->party};
}

const GatherVoiceState *gather_voice_state(const GatherClient *client) {
    return &client->voice.state;
}

// --- Speaking ---

GatherResult gather_send_voice(GatherClient *client, const GatherVoiceFrame *frame) {
    if (!struct_size_is_known(frame, STRUCT_SIZES(GatherVoiceFrame, range_m)) ||
        (unsigned)frame->mode > GATHER_VOICE_PARTY_ONLY || isnan(frame->level_db) ||
        !voice_opus_is_valid(frame->opus, frame->opus_size)) {
        return GATHER_ERROR_INVALID;
    }
    if (!client_connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    ClientVoice *voice = &client->voice;
    uint64_t now_us = gather_now_us(client);
    if (voice->state.muted || !rate_allow(&voice->rate, VOICE_RATE, now_us)) {
        return GATHER_SKIPPED;
    }
    VoiceFrame spoken = {
        .mode = (uint8_t)frame->mode,
        .is_last = frame->is_last,
        .quietness_db = (uint8_t)lroundf(fminf(fmaxf(-frame->level_db, 0), VOICE_QUIETEST_DB)),
        .sequence = voice->sequence++,
        .time_ms = (uint16_t)server_clock_ms(&client->connection.clock, frame->captured_us),
        .opus = frame->opus,
        .opus_size = frame->opus_size};
    uint8_t records[2 * VOICE_RECORD_SIZE_MAX];
    size_t repeated = now_us - voice->sent_us < REPEAT_WITHIN_US ? voice->repeat_size : 0;
    memcpy(records, voice->repeat, repeated);
    voice->repeat_size = voice_frame_write(VOICE_RECORD_SPOKEN, spoken, voice->repeat);
    voice->sent_us = now_us;
    memcpy(records + repeated, voice->repeat, voice->repeat_size);
    client_outbox_send_records(&client->outbox, false, records, repeated + voice->repeat_size);
    return GATHER_OK;
}

// --- Listening ---

static void send_listen(GatherClient *client) {
    const uint8_t record[] = {VOICE_RECORD_LISTEN, 1, client->voice.voices_max};
    client_outbox_send_records(&client->outbox, true, record, sizeof record);
}

void client_voice_start(GatherClient *client) {
    client->voice.repeat_size = 0; // it was timed by another server's clock
    client_voice_set_state(&client->voice, false, false, "");
    if (client->voice.voices_max > 0) {
        send_listen(client);
    }
}

GatherResult gather_listen(GatherClient *client, uint32_t voices_max) {
    ClientVoice *voice = &client->voice;
    bool is_open = client_connection_is_open(&client->connection);
    if (is_open && client_is_busy(client)) {
        return GATHER_ERROR_BUSY;
    }
    if (!voice->talkers && !(voice->talkers = calloc(TALKERS_KEPT, sizeof *voice->talkers))) {
        return GATHER_ERROR_MEMORY;
    }
    voice->voices_max = (uint8_t)MIN_OF(voices_max, GATHER_VOICES_MAX);
    if (is_open) {
        send_listen(client);
    }
    return GATHER_OK;
}

// NULL for someone who has been silent for a while.
static Talker *find_talker(const GatherClient *client, uint32_t player_id) {
    Talker *talkers = client->voice.talkers;
    for (size_t i = 0; talkers && i < TALKERS_KEPT; i++) {
        if (talkers[i].player_id == player_id && talkers[i].window.seen != 0 &&
            client->connection.polled_us - talkers[i].heard_us < TALKER_SILENT_US) {
            return &talkers[i];
        }
    }
    return NULL;
}

static Talker *add_talker(ClientVoice *voice, uint32_t player_id) {
    Talker *stalest = voice->talkers;
    for (size_t i = 1; i < TALKERS_KEPT; i++) {
        stalest = voice->talkers[i].heard_us < stalest->heard_us ? &voice->talkers[i] : stalest;
    }
    *stalest = (Talker){player_id, .delay_ms = VOICE_DELAY_DEFAULT_MS};
    for (size_t i = 0; i < TALKER_LEVELS; i++) {
        stalest->levels[i].quietness_db = VOICE_QUIETEST_DB;
    }
    return stalest;
}

static uint64_t captured_us(const ClientConnection *connection, uint16_t time_ms) {
    uint64_t server_us = connection->polled_us + connection->clock.offset_us;
    int64_t age_ms = (int16_t)(server_us / US_PER_MS - time_ms);
    int64_t age_us = age_ms * 1000 + (int64_t)(server_us % US_PER_MS);
    return (uint64_t)MAX_OF((int64_t)connection->polled_us - age_us, 0);
}

static void keep_frame(GatherClient *client, const VoiceFrame *frame, uint64_t time_us) {
    ClientVoice *voice = &client->voice;
    if (voice->heard.count == HEARD_PER_POLL_MAX ||
        !ARRAY_TRY_RESERVE(&voice->heard, voice->heard.count + 1)) {
        return; // as if it were lost on the way
    }
    HeardFrame *heard = &voice->heard.items[voice->heard.count++];
    heard->shown = (GatherVoiceFrame){.size = sizeof heard->shown,
                                      .mode = frame->mode,
                                      .opus_size = (uint32_t)frame->opus_size,
                                      .level_db = -(float)frame->quietness_db,
                                      .captured_us = time_us,
                                      .is_last = frame->is_last,
                                      .player_id = frame->player_id,
                                      .sequence = frame->sequence,
                                      .route = frame->route,
                                      .range_m = (float)frame->range_dm / 10};
    memcpy(heard->opus, frame->opus, frame->opus_size);
}

void client_voice_receive(GatherClient *client, const Record *record) {
    VoiceFrame frame;
    if (client->voice.voices_max == 0 || !voice_frame_read(record, &frame)) {
        return;
    }
    Talker *talker = find_talker(client, frame.player_id);
    talker = talker ? talker : add_talker(&client->voice, frame.player_id);
    if (voice_window_admit(&talker->window, frame.sequence)) {
        uint64_t time_us = captured_us(&client->connection, frame.time_ms);
        talker->heard_us = client->connection.polled_us;
        talker->levels[frame.sequence % TALKER_LEVELS].captured_ms =
            (uint32_t)(time_us / US_PER_MS);
        talker->levels[frame.sequence % TALKER_LEVELS].quietness_db = frame.quietness_db;
        keep_frame(client, &frame, time_us);
    }
}

uint32_t gather_voice_frame_count(const GatherClient *client) {
    return (uint32_t)client->voice.heard.count;
}

const GatherVoiceFrame *gather_voice_frame(const GatherClient *client, uint32_t index) {
    if (index >= client->voice.heard.count) {
        return NULL;
    }
    HeardFrame *heard = &client->voice.heard.items[index];
    heard->shown.opus = heard->opus; // only now, since the array moves as it grows
    return &heard->shown;
}

// --- Keeping the body in step ---

void gather_set_voice_delay(GatherClient *client, uint32_t player_id, float delay_ms) {
    Talker *talker = find_talker(client, player_id);
    if (talker) {
        talker->delay_ms = fminf(fmaxf(delay_ms, 0), VOICE_DELAY_MAX_MS);
    }
}

float client_voice_delay_ms(const GatherClient *client, uint32_t player_id) {
    const Talker *talker = find_talker(client, player_id);
    return talker ? talker->delay_ms : 0;
}

float client_voice_mouth(const GatherClient *client, uint32_t player_id) {
    const Talker *talker = find_talker(client, player_id);
    uint32_t now_ms = (uint32_t)(client->connection.polled_us / US_PER_MS);
    float mouth = 0;
    for (size_t i = 0; talker && i < TALKER_LEVELS; i++) {
        float age_ms = (float)(int32_t)(now_ms - talker->levels[i].captured_ms);
        float off_ms = fabsf(age_ms - talker->delay_ms - GATHER_VOICE_FRAME_MS / 2.0f);
        float open = (MOUTH_SHUT_DB - (float)talker->levels[i].quietness_db) /
                     (MOUTH_SHUT_DB - MOUTH_OPEN_DB);
        // The weights of frames that follow each other add up to 1.
        float weight =
            fmaxf(1 - off_ms / MOUTH_BLEND_MS, 0) * GATHER_VOICE_FRAME_MS / MOUTH_BLEND_MS;
        mouth += fminf(fmaxf(open, 0), 1) * weight;
    }
    return fminf(mouth, 1);
}
