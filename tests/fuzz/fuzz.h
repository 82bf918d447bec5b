// What every fuzz target has in common.
//
// A target keeps nothing from one input to the next, so one file repeats any finding. Beyond what
// the sanitizers see, it states what must hold of the result with FUZZ_REQUIRE.
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

// Inputs to start from, and words worth trying in them.
typedef struct {
    ARRAY(Buffer) seeds;
    Buffer dictionary; // in libFuzzer's format
} FuzzCorpus;

typedef struct {
    const char *name;
    int (*run)(const uint8_t *data, size_t size); // returns 0, as libFuzzer asks
    void (*sow)(FuzzCorpus *corpus);
} FuzzTarget;

extern const FuzzTarget FUZZ_CODEC, FUZZ_DATAGRAMS, FUZZ_SERVER_HANDSHAKE, FUZZ_SERVER_RECORDS,
    FUZZ_CLIENT_HANDSHAKE, FUZZ_CLIENT_RECORDS, FUZZ_LINES, FUZZ_CONSOLE, FUZZ_TEMPLATE,
    FUZZ_PATTERNS, FUZZ_CONTROL, FUZZ_ANSWERS, FUZZ_REPL, FUZZ_KEY_FILE, FUZZ_API, FUZZ_TICKETS,
    FUZZ_NAMES, FUZZ_PROXIES, FUZZ_JSON, FUZZ_SETTINGS, FUZZ_CONTENT, FUZZ_BVH, FUZZ_GLTF, FUZZ_TSV,
    FUZZ_VOICE, FUZZ_EXPRESSIONS;

// NULL past the last.
const FuzzTarget *fuzz_target_at(size_t index);

#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *what);

// Fails unless the text is UTF-8 that cannot steer a terminal. It may have several lines.
void fuzz_require_printable(const char *text);

// --- Inputs of several pieces, such as packets or files. ---

// A mark parts them, since a mutation that adds a byte would break a length.
#define FUZZ_MARK "\xFE\xED\xFA"

typedef struct {
    const uint8_t *data;
    size_t size;
} FuzzBytes;

// Takes the next piece off the front of `input`. Returns false once that is empty.
bool fuzz_next_piece(FuzzBytes *input, FuzzBytes *piece);

// Takes one byte off the front, or gives 0.
uint8_t fuzz_take_byte(FuzzBytes *bytes);

// Copies that end where the bytes do, so that ASan sees any read past them. The caller frees them.
uint8_t *fuzz_copy(FuzzBytes bytes);
char *fuzz_copy_text(FuzzBytes bytes);

// --- Sowing. ---

// Starts a seed, which is valid until the next is started.
Buffer *fuzz_new_seed(FuzzCorpus *corpus);

// Appends text in which ' stands for ".
void fuzz_append_json(Buffer *seed, const char *text);

void fuzz_add_word(FuzzCorpus *corpus, const char *word);

// Adds each of the words, which spaces part.
void fuzz_add_words(FuzzCorpus *corpus, const char *words);

void fuzz_corpus_free(FuzzCorpus *corpus);
