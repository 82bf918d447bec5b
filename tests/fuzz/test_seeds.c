// Keeps the fuzz targets working without clang: each runs its seeds, whole and damaged.
#include "base/random.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DAMAGED_COPIES = 3
};

static void run_copy(const FuzzTarget *target, FuzzBytes bytes, Random *damage) {
    uint8_t *copy = fuzz_copy(bytes);
    if (damage && bytes.size > 0) {
        copy[random_below(damage, (uint32_t)bytes.size)] = (uint8_t)random_next(damage);
    }
    ck_assert_int_eq(target->run(copy, bytes.size), 0);
    free(copy);
}

START_TEST(a_target_survives_its_seeds) {
    const FuzzTarget *target = fuzz_target_at(_i);
    // The repl prints what it hears.
    ck_assert(freopen("/dev/null", "w", stdout));
    FuzzCorpus corpus = {0};
    target->sow(&corpus);
    ck_assert_msg(corpus.seeds.count > 0, "%s has no seeds", target->name);
    Random random = {_i};
    for (size_t i = 0; i < corpus.seeds.count; i++) {
        FuzzBytes seed = {corpus.seeds.items[i].data, corpus.seeds.items[i].size};
        run_copy(target, seed, NULL);
        run_copy(target, (FuzzBytes){seed.data, random_below(&random, (uint32_t)seed.size)}, NULL);
        for (int copy = 0; copy < DAMAGED_COPIES; copy++) {
            run_copy(target, seed, &random);
        }
    }
    fuzz_corpus_free(&corpus);
}
END_TEST

void test_register(TCase *tests) {
    int count = 0;
    while (fuzz_target_at(count)) {
        count++;
    }
    tcase_add_loop_test(tests, a_target_survives_its_seeds, 0, count);
}
