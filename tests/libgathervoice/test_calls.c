// Real speech from one libgathervoice to another, through a whole server.
#include "libgathervoice/audio.h"
#include "tests/libgathervoice/caller.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Sim *sim;
    Sound speech;
    Caller *ann; // who speaks
    Caller *bob;
} Conversation;

static Conversation begin(SimConditions link, size_t recordings) {
    Conversation call = {.sim = sim_create(&(SimDef){.seed = 1})};
    caller_load_speech(&call.speech, recordings);
    call.ann = caller_join(call.sim, "Ann", link);
    call.bob = caller_join(call.sim, "Bob", link);
    return call;
}

static void run(Conversation *call, double seconds) {
    call->ann->says = &call->speech;
    callers_run((Caller *[]){call->ann, call->bob, NULL}, seconds);
}

static void end(Conversation *call) {
    caller_destroy(call->ann);
    caller_destroy(call->bob);
    sim_destroy(call->sim);
    free(call->speech.items);
}

static float energy(const Sound *sound) {
    return audio_energy(sound->items, sound->count);
}

static GatherVoiceSpeaker speaker_of(const Conversation *call) {
    GatherVoiceSpeaker speaker = {.size = sizeof speaker};
    ck_assert(gathervoice_speaker(call->bob->voice, 0, &speaker));
    ck_assert_uint_eq(speaker.player_id, call->ann->player->id);
    return speaker;
}

START_TEST(speech_arrives_whole_and_silence_costs_nothing) {
    Conversation call = begin((SimConditions){0}, 1);
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_DETECT);
    run(&call, 2);
    ck_assert_float_lt(speaker_of(&call).delay_ms, 75);
    run(&call, 2);
    uint32_t sent = caller_stats(call.ann).frames_sent;
    ck_assert_uint_eq(caller_stats(call.bob).frames_played, sent);
    float share = (energy(&call.bob->ears[0]) + energy(&call.bob->ears[1])) / energy(&call.speech);
    ck_assert_float_eq_tol(share, 1, 0.3f);
    ck_assert_float_eq(energy(&call.ann->ears[0]), 0);
    run(&call, 2);
    ck_assert_uint_eq(caller_stats(call.ann).frames_sent, sent);
    ck_assert(!gathervoice_speaker(call.bob->voice, 0,
                                   &(GatherVoiceSpeaker){.size = sizeof(GatherVoiceSpeaker)}));
    end(&call);
}

START_TEST(nothing_leaves_a_closed_microphone) {
    Conversation call = begin((SimConditions){0}, 1);
    run(&call, 2);
    ck_assert_uint_eq(caller_stats(call.ann).frames_sent, 0);
    call.ann->said = call.speech.count;
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_OPEN);
    run(&call, 0.5);
    ck_assert_uint_gt(caller_stats(call.bob).frames_played, 15);
    ck_assert_float_lt(energy(&call.bob->ears[0]), 1e-4f);
    end(&call);
}

START_TEST(steady_noise_is_not_speech) {
    Conversation call = begin((SimConditions){0}, 0);
    Random random = {1};
    for (int i = 0; i < 9 * SOUND_RATE_HZ; i++) {
        ARRAY_PUSH(&call.speech, (float)(random_unit(&random) - 0.5) * 0.02f + 0.1f);
    }
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_DETECT);
    run(&call, 6);
    uint32_t sent = caller_stats(call.ann).frames_sent;
    run(&call, 2);
    ck_assert_uint_eq(caller_stats(call.ann).frames_sent, sent);
    end(&call);
}

START_TEST(loss_and_jitter_are_made_good) {
    Conversation call = begin(
        (SimConditions){.delay_us = 10000, .jitter_us = 30000, .loss = 0.05, .duplication = 0.02},
        4);
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_OPEN);
    run(&call, 16);
    ck_assert_float_lt(speaker_of(&call).delay_ms, 180);
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_CLOSED);
    run(&call, 0.5);
    uint32_t sent = caller_stats(call.ann).frames_sent;
    ck_assert_uint_le(caller_stats(call.bob).frames_played, sent);
    ck_assert_uint_ge(caller_stats(call.bob).frames_played, sent - sent / 50);
    end(&call);
}

// Left alone, these would move the delay by 60 ms.
START_TEST(sound_cards_may_drift) {
    Conversation call = begin((SimConditions){0}, 3);
    call.ann->card_speed = _i ? 1.003 : 0.997;
    call.bob->card_speed = _i ? 0.997 : 1.003;
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_OPEN);
    run(&call, 10);
    GatherVoiceStats heard = caller_stats(call.bob);
    ck_assert_uint_le(caller_stats(call.ann).frames_sent - heard.frames_played, 4);
    ck_assert_uint_eq(heard.frames_lost, 0);
    ck_assert_uint_le(heard.frames_concealed, heard.frames_played / 100);
    end(&call);
}

START_TEST(the_delay_falls_again_after_a_bad_spell) {
    Conversation call = begin((SimConditions){.jitter_us = 60000}, 4);
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_OPEN);
    run(&call, 3);
    ck_assert_float_gt(speaker_of(&call).delay_ms, 100);
    call.ann->link = call.bob->link = (SimConditions){0};
    run(&call, 8);
    ck_assert_float_lt(speaker_of(&call).delay_ms, 75);
    end(&call);
}

START_TEST(a_voice_comes_from_the_head_and_moves_the_mouth) {
    Conversation call = begin((SimConditions){0}, 1);
    sim_command(call.sim, "/Teleport Bob 0 0 0");
    sim_command(call.sim, "/Teleport Ann 6 0 0");
    gathervoice_set_listener(call.bob->voice, (double[]){0, 1.5, 0}, (float[]){0, 0, 0, 1});
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_DETECT);
    GatherFace face = {.size = sizeof face};
    float widest = 0;
    for (int i = 0; i < 40; i++) {
        run(&call, 0.05);
        ck_assert(gather_face(call.bob->player->client, call.ann->player->id, &face));
        widest = fmaxf(widest, face.expressions[GATHER_EXPRESSION_AA]);
    }
    ck_assert_float_gt(widest, 0.5f);
    GatherVoiceSpeaker speaker = speaker_of(&call);
    ck_assert_double_eq_tol(speaker.position[0], 6, 0.01);
    ck_assert_double_eq_tol(speaker.position[1], 1.49, 0.01);
    ck_assert_float_eq_tol(speaker.gain, 0.52f, 0.01f);
    ck_assert_float_gt(energy(&call.bob->ears[0]), 10 * energy(&call.bob->ears[1]));
    run(&call, 2);
    ck_assert(gather_face(call.bob->player->client, call.ann->player->id, &face));
    ck_assert_float_eq(face.expressions[GATHER_EXPRESSION_AA], 0);
    end(&call);
}

START_TEST(a_block_by_either_silences_the_speaker_until_it_is_lifted) {
    Conversation call = begin((SimConditions){0}, 2);
    const SimPlayer *blocker = (_i == 0 ? call.ann : call.bob)->player;
    const SimPlayer *blocked = (_i == 0 ? call.bob : call.ann)->player;
    gather_block(blocker->client, blocked->id);
    run(&call, 0.5);
    gathervoice_set_microphone(call.ann->voice, GATHER_MICROPHONE_OPEN);
    run(&call, 1.5);
    ck_assert_uint_gt(caller_stats(call.ann).frames_sent, 50);
    ck_assert_uint_eq(caller_stats(call.bob).frames_played, 0);
    gather_unblock(blocker->client, blocked->id);
    run(&call, 2);
    ck_assert_uint_gt(caller_stats(call.bob).frames_played, 50);
    end(&call);
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_block_by_either_silences_the_speaker_until_it_is_lifted, 0, 2);
    tcase_add_test(tests, speech_arrives_whole_and_silence_costs_nothing);
    tcase_add_test(tests, nothing_leaves_a_closed_microphone);
    tcase_add_test(tests, steady_noise_is_not_speech);
    tcase_add_test(tests, loss_and_jitter_are_made_good);
    tcase_add_loop_test(tests, sound_cards_may_drift, 0, 2);
    tcase_add_test(tests, the_delay_falls_again_after_a_bad_spell);
    tcase_add_test(tests, a_voice_comes_from_the_head_and_moves_the_mouth);
}
