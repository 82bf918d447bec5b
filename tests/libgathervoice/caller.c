#include "tests/libgathervoice/caller.h"

#include "base/text.h"

#include <check.h>
#include <stdlib.h>

#define BLOCK_US 10000.0
#define GAME_FRAME_US 11111

Caller *caller_join(Sim *sim, const char *name, SimConditions link) {
    Caller *caller = memory_alloc(1, sizeof *caller);
    caller->link = link;
    SimPlayer *player = caller->player = sim_join(sim, name);
    player->conditions = player->wire->conditions = &caller->link;
    ck_assert_int_eq(gathervoice_create(player->client, NULL, &caller->voice), GATHER_OK);
    sim_run(sim, US_PER_S);
    player->stalled_until_us = NEVER_US; // from here on, only its game polls
    caller->card_speed = 1;
    caller->frame_us = (uint64_t)player->id * 3700;
    return caller;
}

void caller_destroy(Caller *caller) {
    gathervoice_destroy(caller->voice);
    caller->player->conditions = caller->player->wire->conditions =
        &caller->player->sim->conditions;
    free(caller->ears[0].items);
    free(caller->ears[1].items);
    free(caller);
}

// The card hands over the block that has just been captured, and takes the one to play next.
static void exchange_blocks(Caller *caller) {
    float block[2 * CALLER_BLOCK] = {0};
    if (caller->ears[0].count > 0) {
        for (size_t i = 0; caller->says && i < CALLER_BLOCK && caller->said < caller->says->count;
             i++) {
            block[i] = caller->says->items[caller->said++];
        }
        gathervoice_write(caller->voice, block, CALLER_BLOCK);
    }
    gathervoice_mix(caller->voice, block, CALLER_BLOCK);
    for (size_t i = 0; i < COUNT_OF(block); i++) {
        ARRAY_PUSH(&caller->ears[i % 2], block[i]);
    }
}

// Returns when it next has work.
static uint64_t update(Caller *caller, uint64_t now_us) {
    caller->block_us = caller->block_us > 0 ? caller->block_us : (double)now_us;
    if (now_us >= (uint64_t)caller->block_us) {
        exchange_blocks(caller);
        caller->block_us += BLOCK_US / caller->card_speed;
    }
    if (now_us >= caller->frame_us) {
        gather_poll(caller->player->client);
        gathervoice_update(caller->voice);
        caller->frame_us = now_us + GAME_FRAME_US - (now_us - caller->frame_us) % GAME_FRAME_US;
    }
    return MIN_OF((uint64_t)caller->block_us, caller->frame_us);
}

void callers_run(Caller *const *callers, double seconds) {
    Sim *sim = callers[0]->player->sim;
    uint64_t end_us = sim->network.now_us + (uint64_t)(seconds * US_PER_S);
    while (sim->network.now_us < end_us) {
        uint64_t next_us = end_us;
        for (Caller *const *caller = callers; *caller; caller++) {
            uint64_t due_us = update(*caller, sim->network.now_us);
            next_us = MIN_OF(next_us, due_us);
        }
        sim_step(sim, next_us);
    }
}

GatherVoiceStats caller_stats(const Caller *caller) {
    GatherVoiceStats stats = {.size = sizeof stats};
    gathervoice_stats(caller->voice, &stats);
    return stats;
}

void caller_load_speech(Sound *sound, size_t recordings) {
    static const char *const NUMBERS[] = {"0880", "0930", "0870", "0890", "0920"};
    for (size_t i = 0; i < recordings; i++) {
        char path[256];
        text_format(path, sizeof path,
                    "/usr/share/pocketsphinx/test/data/librivox/"
                    "sense_and_sensibility_01_austen_64kb-%s.wav",
                    NUMBERS[i % COUNT_OF(NUMBERS)]);
        Error error;
        ck_assert_msg(sound_file_append(sound, path, &error), "%s", error.message);
    }
}
