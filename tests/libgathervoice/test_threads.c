// The game, the microphone and the speakers each on a thread of their own, as in an engine.
// scripts/check-threads runs this under ThreadSanitizer.
#include "tests/libgathervoice/caller.h"
#include "tests/support/suite.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

// One direction of a sound card. The counts that pace it are relaxed, so they order nothing that
// the library should have ordered itself.
typedef struct {
    GatherVoice *voice;
    const Sound *says; // NULL for the speakers
    bool mixes;
    atomic_uint blocks_due;
    atomic_uint blocks_done;
    double energy;
    pthread_t thread;
} Card;

enum {
    BLOCKS = 400 // of 10 ms
};

static void play_block(Card *card) {
    float block[2 * CALLER_BLOCK] = {0};
    if (card->mixes) {
        gathervoice_mix(card->voice, block, CALLER_BLOCK);
    } else {
        gathervoice_read(card->voice, 0, block, CALLER_BLOCK);
    }
    for (size_t i = 0; i < COUNT_OF(block); i++) {
        card->energy += (double)(block[i] * block[i]);
    }
}

static void *run_card(void *argument) {
    Card *card = argument;
    for (size_t block = 0; block < BLOCKS; block++) {
        while (atomic_load_explicit(&card->blocks_due, memory_order_relaxed) <= block) {
            usleep(100);
        }
        if (card->says) {
            gathervoice_write(card->voice, card->says->items + block * CALLER_BLOCK, CALLER_BLOCK);
        } else {
            play_block(card);
        }
        atomic_fetch_add_explicit(&card->blocks_done, 1, memory_order_relaxed);
    }
    return NULL;
}

// The card may still be at work on the block when this returns.
static void advance(Card *card, unsigned block) {
    while (atomic_load_explicit(&card->blocks_done, memory_order_relaxed) < block) {
        usleep(100);
    }
    atomic_fetch_add_explicit(&card->blocks_due, 1, memory_order_relaxed);
}

static void play_frame(const Caller *caller, unsigned block) {
    gather_poll(caller->player->client);
    gathervoice_update(caller->voice);
    gathervoice_set_listener(caller->voice, (double[]){0, 1.6, block / 400.0},
                             (float[]){0, 0, 0, 1});
    gathervoice_speaker(caller->voice, 0,
                        &(GatherVoiceSpeaker){.size = sizeof(GatherVoiceSpeaker)});
    caller_stats(caller);
}

START_TEST(speech_is_heard_while_three_threads_share_a_voice) {
    Sim *sim = sim_create(&(SimDef){.seed = 1});
    Sound speech = {0};
    caller_load_speech(&speech, 2);
    Caller *ann = caller_join(sim, "Ann", (SimConditions){0});
    Caller *bob = caller_join(sim, "Bob", (SimConditions){0});
    Card cards[] = {{ann->voice, .says = &speech}, {bob->voice, .mixes = _i == 0}};
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        ck_assert_int_eq(pthread_create(&cards[i].thread, NULL, run_card, &cards[i]), 0);
    }
    for (unsigned block = 0; block < BLOCKS; block++) {
        // The pause is long enough for Bob's channel to be freed, and then taken again.
        bool pauses = block >= 100 && block < 300;
        gathervoice_set_microphone(ann->voice,
                                   pauses ? GATHER_MICROPHONE_CLOSED : GATHER_MICROPHONE_OPEN);
        advance(&cards[0], block);
        advance(&cards[1], block);
        play_frame(ann, block);
        play_frame(bob, block);
        sim_run(sim, 10 * US_PER_MS);
    }
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        pthread_join(cards[i].thread, NULL);
    }
    ck_assert_uint_gt(caller_stats(bob).frames_played, 80);
    ck_assert_uint_eq(caller_stats(bob).frames_lost, 0);
    ck_assert_double_gt(cards[1].energy, 1);
    caller_destroy(ann);
    caller_destroy(bob);
    sim_destroy(sim);
    free(speech.items);
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, speech_is_heard_while_three_threads_share_a_voice, 0, 2);
}
