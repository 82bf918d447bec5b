#include "gatherbot/repl/speech.h"

#include "gatherbot/repl/values.h"
#include "gatherbot/sound_file.h"
#include "gathervoice/gathervoice.h"
#include "platform/lines.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_US = 10000,
    BLOCK_SAMPLES = SOUND_RATE_HZ / 100,
    CATCH_UP_BLOCKS_MAX = 10,        // of speech, after a stall; the rest is spoken later
    RECORDED_BLOCKS_MAX = 6 * 360000 // six hours, which is what a WAV file's 4 GiB hold
};

struct Speech {
    GatherClient *client;
    GatherVoice *voice;
    uint64_t block_us; // when the next block of samples is due

    Sound sound;
    size_t spoken; // of its samples
    GatherVoiceMode mode;

    const char *record_path;
    SNDFILE *recording;
    uint32_t recorded_blocks;
    Error record_failure;
    uint32_t speakers[GATHERVOICE_CHANNELS]; // as last printed
};

Speech *speech_create(GatherClient *client, const char *record_path, Error *error) {
    SF_INFO format = {
        .samplerate = SOUND_RATE_HZ, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *recording = record_path ? sf_open(record_path, SFM_WRITE, &format) : NULL;
    if (record_path && !recording) {
        error_set(error, "cannot write %s: %s", record_path, sf_strerror(NULL));
        return NULL;
    }
    if (recording) {
        // So that the file can be played even if the process is killed.
        sf_command(recording, SFC_SET_UPDATE_HEADER_AUTO, NULL, SF_TRUE);
    }
    Speech *speech = memory_alloc(1, sizeof *speech);
    *speech = (Speech){client, .block_us = gather_now_us(client), .record_path = record_path,
                       .recording = recording};
    memory_require(gathervoice_create(client, NULL, &speech->voice) == GATHER_OK);
    return speech;
}

bool speech_destroy(Speech *speech, Error *error) {
    if (speech->recording) {
        sf_close(speech->recording);
    }
    *error = speech->record_failure;
    gathervoice_destroy(speech->voice);
    free(speech->sound.items);
    free(speech);
    return error->message[0] == '\0';
}

bool speech_is_speaking(const Speech *speech) {
    return speech->sound.count > 0;
}

static bool read_mode(const cJSON *request, GatherVoiceMode *mode, Error *error) {
    static const char *const MODES[] = {[GATHER_VOICE_TALK] = "talk",
                                        [GATHER_VOICE_WHISPER] = "whisper",
                                        [GATHER_VOICE_SHOUT] = "shout",
                                        [GATHER_VOICE_PARTY_ONLY] = "partyOnly"};
    const cJSON *given = values_member(request, "mode");
    for (*mode = 0; *mode < COUNT_OF(MODES); (*mode)++) {
        if (!given || strcmp(values_text(given), MODES[*mode]) == 0) {
            return true;
        }
    }
    return error_set(error, "\"mode\" is talk, whisper, shout or partyOnly");
}

bool speech_speak(Speech *speech, const cJSON *request, Error *error) {
    const char *path = values_text(values_member(request, "file"));
    if (path[0] == '\0') {
        return error_set(error, "speak needs a \"file\"");
    }
    GatherVoiceMode mode;
    if (!read_mode(request, &mode, error)) {
        return false;
    }
    if (speech_is_speaking(speech) && mode != speech->mode) {
        return error_set(error, "a file in another mode is still being spoken; wait for speakDone");
    }
    if (!sound_file_append(&speech->sound, path, error)) {
        return false;
    }
    speech->mode = mode;
    gathervoice_set_mode(speech->voice, mode);
    gathervoice_set_microphone(speech->voice, GATHER_MICROPHONE_DETECT);
    return true;
}

static void print_line(const char *type, const char *key, double value) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "type", type);
    cJSON_AddNumberToObject(json, key, value);
    lines_print_json(json);
}

static void speak_blocks(Speech *speech, size_t blocks) {
    Sound *sound = &speech->sound;
    size_t count = MIN_OF(blocks * BLOCK_SAMPLES, sound->count - speech->spoken);
    gathervoice_write(speech->voice, sound->items + speech->spoken, (uint32_t)count);
    speech->spoken += count;
    if (speech->spoken == sound->count) {
        gathervoice_set_microphone(speech->voice, GATHER_MICROPHONE_CLOSED);
        print_line("speakDone", "seconds", (double)sound->count / SOUND_RATE_HZ);
        sound->count = speech->spoken = 0;
    }
}

static void record_block(Speech *speech) {
    float pairs[2 * BLOCK_SAMPLES];
    gathervoice_mix(speech->voice, pairs, BLOCK_SAMPLES);
    if (speech->recorded_blocks++ == RECORDED_BLOCKS_MAX) {
        error_set(&speech->record_failure, "%s holds only the first six hours",
                  speech->record_path);
    } else if (sf_writef_float(speech->recording, pairs, BLOCK_SAMPLES) != BLOCK_SAMPLES) {
        error_set(&speech->record_failure, "cannot write %s: %s", speech->record_path,
                  sf_strerror(speech->recording));
    }
}

static bool is_recording(const Speech *speech) {
    return speech->recording && speech->record_failure.message[0] == '\0';
}

static void print_speakers(Speech *speech) {
    for (uint32_t channel = 0; channel < GATHERVOICE_CHANNELS; channel++) {
        GatherVoiceSpeaker now = {.size = sizeof now};
        gathervoice_speaker(speech->voice, channel, &now);
        uint32_t was = speech->speakers[channel];
        if (was != now.player_id && was != 0) {
            print_line("voiceStopped", "playerId", was);
        }
        if (was != now.player_id && now.player_id != 0) {
            print_line("voiceStarted", "playerId", now.player_id);
        }
        speech->speakers[channel] = now.player_id;
    }
}

void speech_update(Speech *speech) {
    uint64_t now_us = gather_now_us(speech->client);
    size_t blocks = now_us >= speech->block_us ? (now_us - speech->block_us) / BLOCK_US + 1 : 0;
    speech->block_us += blocks * BLOCK_US;
    if (speech_is_speaking(speech) && blocks > 0) {
        speak_blocks(speech, MIN_OF(blocks, CATCH_UP_BLOCKS_MAX));
    }
    // A sound card would have played these while we waited, before the new frames came.
    for (; blocks > 0 && is_recording(speech); blocks--) {
        record_block(speech);
    }
    gathervoice_update(speech->voice);
    print_speakers(speech);
}

uint64_t speech_due_us(const Speech *speech) {
    return speech_is_speaking(speech) || is_recording(speech) ? speech->block_us : NEVER_US;
}
