// A script, as gatherd, gatherctl and `gatherbot repl` cut it into lines. Each piece is one read.
#include "platform/lines.h"
#include "tests/fuzz/fuzz.h"

#include <inttypes.h>
#include <string.h>

static void take_lines(Lines *lines, Buffer *transcript) {
    for (;;) {
        const char *line;
        Error error;
        LinesResult result = lines_next(lines, &line, &error);
        if (result == LINES_WAITING || result == LINES_END) {
            FUZZ_REQUIRE(lines->ended == (result == LINES_END));
            FUZZ_REQUIRE(lines->bytes.size - lines->taken <= lines->length_max);
            return;
        }
        FUZZ_REQUIRE(result == LINES_BAD || strlen(line) <= lines->length_max);
        buffer_printf(transcript, "%" PRIu64 " %d %s\n", lines->number, result,
                      result == LINES_BAD     ? error.message
                      : lines_is_remark(line) ? "remark"
                                              : line);
    }
}

static uint64_t count_lines(const Buffer *script) {
    uint64_t count = 0;
    for (size_t at = 0; at < script->size; at++) {
        uint8_t byte = script->data[at];
        count += byte == '\n' || (byte == '\r' && script->data[at + 1] != '\n') ||
                 at == script->size - 1;
    }
    return count;
}

// The first byte is the limit. Where the reads happen to end must change nothing.
static int run(const uint8_t *data, size_t size) {
    FuzzBytes input = {data, size};
    Lines in_pieces = {.length_max = fuzz_take_byte(&input)};
    Lines at_once = in_pieces;
    Buffer script = {0};
    Buffer transcripts[2] = {0};
    for (FuzzBytes piece; fuzz_next_piece(&input, &piece);) {
        buffer_append(&script, piece.data, piece.size);
        lines_add(&in_pieces, piece.data, piece.size);
        take_lines(&in_pieces, &transcripts[0]);
    }
    lines_end(&in_pieces);
    take_lines(&in_pieces, &transcripts[0]);

    lines_add(&at_once, script.data, script.size);
    lines_end(&at_once);
    take_lines(&at_once, &transcripts[1]);

    FUZZ_REQUIRE(strcmp(buffer_text(&transcripts[0]), buffer_text(&transcripts[1])) == 0);
    FUZZ_REQUIRE(in_pieces.number == count_lines(&script));
    lines_free(&in_pieces);
    lines_free(&at_once);
    buffer_free(&script);
    buffer_free(&transcripts[0]);
    buffer_free(&transcripts[1]);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    static const char SCRIPT[] = "\x08\xEF\xBB\xBF# a\r\n/Say" FUZZ_MARK " all\r" FUZZ_MARK
                                 "\n\n/\0S\0\nfar too long" FUZZ_MARK " for that\rlast";
    buffer_append(fuzz_new_seed(corpus), SCRIPT, sizeof SCRIPT - 1);
    fuzz_add_words(corpus, "\xEF\xBB\xBF \r\n");
}

const FuzzTarget FUZZ_LINES = {"lines", run, sow};
