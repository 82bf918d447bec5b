// What moderators and players type: a name, and a duration with a reason that may mention it.
#include "server/host/names.h"
#include "server/host/dates.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static void try_name(const char *typed, char *sentence) {
    Redaction redaction = {.player_id = 1, .count = 1};
    char *name = redaction.names[0];
    if (!names_clean(typed, name, NULL)) {
        return;
    }
    NameSkeletons skeletons = names_skeletons(name);
    names_free_skeletons(&skeletons);
    names_is_reserved(name, sentence);
    names_redact(&redaction, sentence, strlen(sentence) + 1);
}

static int run(const uint8_t *data, size_t size) {
    FuzzBytes rest = {data, size};
    FuzzBytes first = rest;
    fuzz_next_piece(&rest, &first);
    char *name = fuzz_copy_text(first);
    char *sentence = fuzz_copy_text(rest);

    int64_t seconds;
    size_t length;
    if (duration_read(sentence, &seconds, &length, NULL)) {
        FUZZ_REQUIRE(seconds > 0 && seconds <= FOREVER_S);
        FUZZ_REQUIRE(length > 0 ? strchr(" ", sentence[length]) != NULL : seconds == FOREVER_S);
    }
    try_name(name, sentence);
    free(name);
    free(sentence);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    buffer_append_text(fuzz_new_seed(corpus), "Zoë Lee" FUZZ_MARK "1d 12h rude to ZOE\u0308LEE");
    buffer_append_text(fuzz_new_seed(corpus), "[\u0410dmin]" FUZZ_MARK "spam (two weeks)");
    fuzz_add_words(corpus, "forever tomorrow 1.5 min mo M days \u200d \ufdfa \uff17 山田");
}

const FuzzTarget FUZZ_NAMES = {"names", run, sow};
