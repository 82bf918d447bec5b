// What a stranger can put in voice and face records, through a whole server into a listener's ears.
// And an avatar's expressions.
#include "protocol/voice.h"
#include "gatherrig/face.h"
#include "gathervoice/gathervoice.h"
#include "protocol/face.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/small_world.h"
#include "tests/sim/player.h"

#include <math.h>
#include <stdlib.h>

enum {
    PIECES_MAX = 64,
    BODY_SIZE_MAX = 512,
    BLOCK = 441
};

static void listen_a_while(SimPlayer *listener, GatherVoice *voice, uint32_t speaker_id) {
    sim_run(listener->sim, 10 * US_PER_MS);
    gather_poll(listener->client);
    gathervoice_update(voice);
    float pairs[2 * BLOCK];
    gathervoice_mix(voice, pairs, BLOCK);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        FUZZ_REQUIRE(fabsf(pairs[i]) <= 1);
    }
    GatherFace face = {.size = sizeof face};
    FUZZ_REQUIRE(gather_face(listener->client, speaker_id, &face));
    for (size_t i = 0; i < GATHER_EXPRESSION_COUNT; i++) {
        FUZZ_REQUIRE(face.expressions[i] >= 0 && face.expressions[i] <= 1.001f);
    }
}

// Each piece is a byte, for the record's type and the wait after it, and then its body.
static int run_voice(const uint8_t *data, size_t size) {
    Sim *sim = small_world_start();
    SimPlayer *speaker = sim_join(sim, "Speaker");
    SimPlayer *listener = sim_join(sim, "Listener");
    GatherVoice *voice;
    GatherVoiceDef def = {sizeof def, .output_rate_hz = BLOCK * 100};
    FUZZ_REQUIRE(gathervoice_create(listener->client, &def, &voice) == GATHER_OK);
    sim_run(sim, 50 * US_PER_MS);
    listener->stalled_until_us = NEVER_US;
    FuzzBytes input = {data, size};
    FuzzBytes piece;
    for (int i = 0; i < PIECES_MAX && fuzz_next_piece(&input, &piece); i++) {
        uint8_t choice = fuzz_take_byte(&piece);
        uint8_t bytes[BODY_SIZE_MAX + RECORD_HEADER_SIZE_MAX];
        Stream packet = stream_writer(bytes, sizeof bytes);
        record_write(&packet, &(Record){VOICE_RECORD_SPOKEN + (choice & 7), piece.data,
                                        MIN_OF(piece.size, BODY_SIZE_MAX)});
        client_send_records(speaker->client, false, bytes, packet.at);
        for (int wait = choice >> 5; wait > 0; wait--) {
            listen_a_while(listener, voice, speaker->id);
        }
    }
    FUZZ_REQUIRE(gather_session(listener->client)->state == GATHER_STATE_SYNCED);
    gathervoice_destroy(voice);
    small_world_end(sim);
    return 0;
}

static void sow_voice(FuzzCorpus *corpus) {
    static const uint8_t CONFIGURATIONS[] = {0x08, 0x4C, 0x78, 0xF8};
    for (size_t i = 0; i < COUNT_OF(CONFIGURATIONS); i++) {
        Buffer *seed = fuzz_new_seed(corpus);
        for (uint8_t frame = 0; frame < 8; frame++) {
            const uint8_t spoken[] = {
                0x40, 0,    20,    frame, 0,   (uint8_t)(frame * 20), 0, CONFIGURATIONS[i],
                0x83, 0x5A, frame, 0xE1,  0x37};
            buffer_append(seed, spoken, sizeof spoken);
            buffer_append_text(seed, FUZZ_MARK);
        }
        const uint8_t face[] = {
            0xE0 + FACE_RECORD_SENT - VOICE_RECORD_SPOKEN, 1, 0, 0, 5, 5, 1, 200, 0};
        buffer_append(seed, face, sizeof face);
    }
}

static int run_expressions(const uint8_t *data, size_t size) {
    GatherRigFace *rig = gatherrig_face_read(data, size, NULL);
    if (!rig) {
        return 0;
    }
    int32_t count = gatherrig_face_morph_count(rig);
    float *weights = memory_alloc((size_t)count + 1, sizeof *weights);
    GatherFace face = {
        sizeof face, size % 2 ? GATHER_FACE_ARKIT : GATHER_FACE_VRM, 0.4f,
        -0.2f,       {0.5f, 1, [GATHER_EXPRESSION_AA] = 1},          {[GATHER_ARKIT_JAW_OPEN] = 1}};
    FUZZ_REQUIRE(gatherrig_face_weights(rig, &face, weights, NULL));
    for (int32_t i = 0; i < count; i++) {
        FUZZ_REQUIRE(weights[i] >= 0 && weights[i] <= 1);
    }
    free(weights);
    gatherrig_face_destroy(rig);
    return 0;
}

static void sow_expressions(FuzzCorpus *corpus) {
    static const char *const EXTENSIONS[] = {
        "'VRM':{'blendShapeMaster':{'blendShapeGroups':[{'presetName':'a','binds':[{'mesh':0,'"
        "index':1,'weight':50}]}]},'firstPerson':{'lookAtTypeName':'BlendShape','lookAtVerticalUp':"
        "{'xRange':9,'yRange':1}}}}}",
        "'VRMC_vrm':{'expressions':{'preset':{'happy':{'isBinary':true,'overrideMouth':'blend','"
        "morphTargetBinds':[{'node':0,'index':0,'weight':1}]}}},'lookAt':{'type':'expression'}}}}"};
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        Buffer *seed = fuzz_new_seed(corpus);
        fuzz_append_json(
            seed, "{'asset':{'version':'2.0'},'nodes':[{'mesh':0}],'meshes':[{'extras':{'"
                  "targetNames':['jawOpen']},'primitives':[{'targets':[{},{}]}]}],'extensions':{");
        fuzz_append_json(seed, EXTENSIONS[i]);
    }
    fuzz_add_words(corpus,
                   "custom block blink lookLeft rangeMapVerticalDown inputMaxValue outputScale");
}

const FuzzTarget FUZZ_VOICE = {"voice", run_voice, sow_voice};
const FuzzTarget FUZZ_EXPRESSIONS = {"expressions", run_expressions, sow_expressions};
