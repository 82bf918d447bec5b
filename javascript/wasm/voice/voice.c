// libgathervoice's structs, for src/voice.
#include "javascript/wasm/exports.h"
#include "javascript/wasm/values.h"

GatherVoice *voice_create(GatherClient *client, uint32_t rate_hz, uint32_t bits_per_s,
                          uint32_t voices_max) {
    GatherVoiceDef def = {sizeof def, rate_hz, rate_hz, bits_per_s, voices_max};
    GatherVoice *voice;
    gathervoice_create(client, &def, &voice);
    return voice;
}

JsValue voice_read_speakers(const GatherVoice *voice) {
    JsValue speakers = js_array();
    for (uint32_t channel = 0; channel < GATHERVOICE_CHANNELS; channel++) {
        GatherVoiceSpeaker speaker = {.size = sizeof speaker};
        if (gathervoice_speaker(voice, channel, &speaker)) {
            JsValue value = values_of_struct(NULL, SHAPE_SPEAKER, &speaker);
            js_set(value, "channel", js_number(channel));
            js_push(speakers, value);
        }
    }
    return speakers;
}

JsValue voice_read_stats(const GatherVoice *voice) {
    GatherVoiceStats stats = {.size = sizeof stats};
    gathervoice_stats(voice, &stats);
    return values_of_struct(NULL, SHAPE_VOICE_STATS, &stats);
}
