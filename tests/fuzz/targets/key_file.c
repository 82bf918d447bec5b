// A player's key file and its pins, which people edit.
#include "gatherbot/key_file.h"
#include "base/text.h"
#include "tests/fuzz/fuzz.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define HEX_KEY "00112233445566778899aabbccddeeff00112233445566778899AABBCCDDEEFF"

// Unlike file_write, it does not wait for the disk.
static void write_scratch(const char *path, FuzzBytes bytes) {
    FILE *file = fopen(path, "wb");
    FUZZ_REQUIRE(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size);
    FUZZ_REQUIRE(fclose(file) == 0);
}

// The first piece is the key, and the rest is the pins.
static int run(const uint8_t *data, size_t size) {
    FuzzBytes pins = {data, size};
    FuzzBytes key = pins;
    fuzz_next_piece(&pins, &key);
    char folder[] = P_tmpdir "/gatherd-fuzz-XXXXXX";
    FUZZ_REQUIRE(mkdtemp(folder));
    char key_path[PATH_MAX];
    char pins_path[PATH_MAX];
    text_format(key_path, sizeof key_path, "%s/key", folder);
    text_format(pins_path, sizeof pins_path, "%s/key.pins", folder);
    write_scratch(key_path, key);
    write_scratch(pins_path, pins);

    KeyFile file;
    Error error = {0};
    FUZZ_REQUIRE(key_file_open(&file, key_path, "localhost", &error) || error.message[0]);
    FUZZ_REQUIRE(unlink(key_path) == 0 && unlink(pins_path) == 0 && rmdir(folder) == 0);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    buffer_append_text(fuzz_new_seed(corpus), HEX_KEY "\r\n" FUZZ_MARK "other:1 " HEX_KEY
                                                      "\n  localhost:10578\t" HEX_KEY " \n");
    fuzz_add_words(corpus, "\xEF\xBB\xBF \xFF\xFE \xFE\xFF");
}

const FuzzTarget FUZZ_KEY_FILE = {"key-file", run, sow};
