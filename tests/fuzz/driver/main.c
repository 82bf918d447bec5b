// The one fuzzing program, which scripts/fuzz drives.
//
//   fuzzer                           lists the targets
//   fuzzer TARGET --sow FOLDER       writes FOLDER/dictionary, and the seeds in FOLDER/corpus
//   fuzzer TARGET [libFuzzer's arguments]
#include "base/text.h"
#include "platform/file.h"
#include "tests/fuzz/fuzz.h"

#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*run)(const uint8_t *data, size_t size));

static bool write_corpus(const FuzzCorpus *corpus, const char *folder, Error *error) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/corpus", folder);
    bool written = file_make_folder(path, 0755, error);
    for (size_t i = 0; written && i < corpus->seeds.count; i++) {
        const Buffer *seed = &corpus->seeds.items[i];
        text_format(path, sizeof path, "%s/corpus/seed-%zu", folder, i);
        written = file_write(path, seed->data, seed->size, 0644, error);
    }
    text_format(path, sizeof path, "%s/dictionary", folder);
    return written &&
           file_write(path, corpus->dictionary.data, corpus->dictionary.size, 0644, error);
}

static int sow(const FuzzTarget *target, const char *folder) {
    FuzzCorpus corpus = {0};
    fuzz_add_word(&corpus, FUZZ_MARK);
    target->sow(&corpus);
    Error error;
    bool written = write_corpus(&corpus, folder, &error);
    if (!written) {
        fprintf(stderr, "fuzzer: %s\n", error.message);
    }
    fuzz_corpus_free(&corpus);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const FuzzTarget *find_target(const char *name) {
    const FuzzTarget *target;
    for (size_t i = 0; (target = fuzz_target_at(i)) && strcmp(target->name, name) != 0; i++) {
    }
    return target;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        for (size_t i = 0; fuzz_target_at(i); i++) {
            puts(fuzz_target_at(i)->name);
        }
        return EXIT_SUCCESS;
    }
    const FuzzTarget *target = find_target(argv[1]);
    if (!target) {
        fprintf(stderr, "fuzzer: %s is no target; run it alone for the list\n", argv[1]);
        return 2;
    }
    if (sodium_init() < 0) {
        return EXIT_FAILURE;
    }
    if (argc == 4 && strcmp(argv[2], "--sow") == 0) {
        return sow(target, argv[3]);
    }
    argv[1] = argv[0];
    argc--;
    argv++;
    return LLVMFuzzerRunDriver(&argc, &argv, target->run);
}
