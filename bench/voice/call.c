// One call over each link, through a whole server in simulated time. For bench/voice/main.py, it
// writes what was said and heard into the current folder, as 48 kHz floats, and prints the counts.
#include "base/text.h"
#include "tests/libgathervoice/caller.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define CLEAN                                                                                      \
    { .delay_us = 0 }
#define ROUGH                                                                                      \
    { .delay_us = 20000, .jitter_us = 30000, .loss = 0.05 }

static const struct {
    const char *name;
    SimConditions speaker;
    SimConditions listener;
} LINKS[] = {{"clean", CLEAN, CLEAN},
             {"rough-speaker", ROUGH, CLEAN},
             {"rough-listener", CLEAN, ROUGH},
             {"rough-both", ROUGH, ROUGH}};

static void write_samples(const char *link, const char *what, const Sound *sound) {
    char path[64];
    text_format(path, sizeof path, "%s.%s", link, what);
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(sound->items, sizeof(float), sound->count, file) == sound->count);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(call) {
    Sim *sim = sim_create(&(SimDef){.seed = 1});
    Sound speech = {0};
    caller_load_speech(&speech, 15);
    Caller *speaker = caller_join(sim, "Ann", LINKS[_i].speaker);
    Caller *listener = caller_join(sim, "Bob", LINKS[_i].listener);
    speaker->says = &speech;
    gathervoice_set_microphone(speaker->voice, GATHER_MICROPHONE_DETECT);
    callers_run((Caller *[]){speaker, listener, NULL}, (double)speech.count / SOUND_RATE_HZ + 1);
    write_samples(LINKS[_i].name, "said", &speech);
    write_samples(LINKS[_i].name, "heard", &listener->ears[0]);
    printf("{\"link\":\"%s\",\"delayMs\":%u,\"sent\":%u,\"played\":%u,\"concealed\":%u}\n",
           LINKS[_i].name, (speaker->link.delay_us + listener->link.delay_us) / 1000,
           caller_stats(speaker).frames_sent, caller_stats(listener).frames_played,
           caller_stats(listener).frames_concealed);
    ck_assert_int_eq(fflush(stdout), 0);
    caller_destroy(speaker);
    caller_destroy(listener);
    sim_destroy(sim);
    free(speech.items);
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, call, 0, COUNT_OF(LINKS));
}
