// A Lua pattern, and then the text to match it against.
#include "tests/fuzz/fuzz.h"
#include "tests/server/lua/compare.h"

#include <stdio.h>
#include <stdlib.h>

static int run(const uint8_t *data, size_t size) {
    FuzzBytes text = {data, size};
    FuzzBytes pattern = {data, 0};
    fuzz_next_piece(&text, &pattern);
    Error difference;
    if (!patterns_agree(text.data, text.size, pattern.data, pattern.size, &difference)) {
        fprintf(stderr, "%s\n", difference.message);
        abort();
    }
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    static const char *const PATTERNS[] = {"^(%a+)%s*=%s*(.-)$", "%b()", "%f[%w]%w+", "()(a)%2",
                                           "[^]%-a-c]?"};
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        buffer_printf(fuzz_new_seed(corpus), "%s" FUZZ_MARK "aa = (b(c)) d-]", PATTERNS[i]);
    }
    fuzz_add_words(corpus, "%b() %f[ %1 () [^ .- %S+ %z");
}

const FuzzTarget FUZZ_PATTERNS = {"patterns", run, sow};
