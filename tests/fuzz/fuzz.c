#include "tests/fuzz/fuzz.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const FuzzTarget *fuzz_target_at(size_t index) {
    static const FuzzTarget *const TARGETS[] = {&FUZZ_CODEC,
                                                &FUZZ_DATAGRAMS,
                                                &FUZZ_SERVER_HANDSHAKE,
                                                &FUZZ_SERVER_RECORDS,
                                                &FUZZ_CLIENT_HANDSHAKE,
                                                &FUZZ_CLIENT_RECORDS,
                                                &FUZZ_LINES,
                                                &FUZZ_CONSOLE,
                                                &FUZZ_TEMPLATE,
                                                &FUZZ_PATTERNS,
                                                &FUZZ_CONTROL,
                                                &FUZZ_ANSWERS,
                                                &FUZZ_REPL,
                                                &FUZZ_KEY_FILE,
                                                &FUZZ_API,
                                                &FUZZ_TICKETS,
                                                &FUZZ_NAMES,
                                                &FUZZ_PROXIES,
                                                &FUZZ_JSON,
                                                &FUZZ_SETTINGS,
                                                &FUZZ_CONTENT,
                                                &FUZZ_BVH,
                                                &FUZZ_GLTF,
                                                &FUZZ_TSV,
                                                &FUZZ_VOICE,
                                                &FUZZ_EXPRESSIONS};
    return index < COUNT_OF(TARGETS) ? TARGETS[index] : NULL;
}

void fuzz_fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, what);
    abort();
}

void fuzz_require_printable(const char *text) {
    for (size_t at = 0, size = strlen(text); at < size;) {
        uint32_t character;
        size_t length = text_next(text + at, size - at, &character);
        if (length == 0 || (character != '\n' && text_is_control(character))) {
            char shown[512];
            text_escape(shown, sizeof shown, text + at - MIN_OF(at, 100));
            fprintf(stderr, "%s\n", shown);
            fuzz_fail(__FILE__, __LINE__, "that text is printable");
        }
        at += length;
    }
}

bool fuzz_next_piece(FuzzBytes *input, FuzzBytes *piece) {
    if (input->size == 0) {
        return false;
    }
    const uint8_t *mark = memmem(input->data, input->size, FUZZ_MARK, strlen(FUZZ_MARK));
    *piece = (FuzzBytes){input->data, mark ? (size_t)(mark - input->data) : input->size};
    size_t taken = piece->size + (mark ? strlen(FUZZ_MARK) : 0);
    *input = (FuzzBytes){input->data + taken, input->size - taken};
    return true;
}

uint8_t fuzz_take_byte(FuzzBytes *bytes) {
    if (bytes->size == 0) {
        return 0;
    }
    bytes->size--;
    return *bytes->data++;
}

uint8_t *fuzz_copy(FuzzBytes bytes) {
    uint8_t *copy = memory_alloc(bytes.size, 1);
    return bytes.size > 0 ? memcpy(copy, bytes.data, bytes.size) : copy;
}

char *fuzz_copy_text(FuzzBytes bytes) {
    char *copy = memory_alloc(bytes.size + 1, 1);
    return bytes.size > 0 ? memcpy(copy, bytes.data, bytes.size) : copy;
}

Buffer *fuzz_new_seed(FuzzCorpus *corpus) {
    ARRAY_PUSH(&corpus->seeds, (Buffer){0});
    return &corpus->seeds.items[corpus->seeds.count - 1];
}

void fuzz_append_json(Buffer *seed, const char *text) {
    for (; *text; text++) {
        buffer_append(seed, *text == '\'' ? "\"" : text, 1);
    }
}

static void add_word(FuzzCorpus *corpus, const char *word, size_t length) {
    buffer_append_text(&corpus->dictionary, "\"");
    for (size_t i = 0; i < length; i++) {
        buffer_printf(&corpus->dictionary, "\\x%02x", (uint8_t)word[i]);
    }
    buffer_append_text(&corpus->dictionary, "\"\n");
}

void fuzz_add_word(FuzzCorpus *corpus, const char *word) {
    add_word(corpus, word, strlen(word));
}

void fuzz_add_words(FuzzCorpus *corpus, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " ");
        add_word(corpus, words, length);
        words += length + strspn(words + length, " ");
    }
}

void fuzz_corpus_free(FuzzCorpus *corpus) {
    for (size_t i = 0; i < corpus->seeds.count; i++) {
        buffer_free(&corpus->seeds.items[i]);
    }
    free(corpus->seeds.items);
    buffer_free(&corpus->dictionary);
}
