#include "tests/fuzz/steps.h"

#include <string.h>

enum {
    ROUTE_COUNT = ROUTE_LANE + 1
};

bool step_next(FuzzBytes *input, Step *step) {
    FuzzBytes piece;
    if (!fuzz_next_piece(input, &piece)) {
        return false;
    }
    uint8_t first = fuzz_take_byte(&piece);
    step->route = first % ROUTE_COUNT;
    step->kind = first / ROUTE_COUNT % STEP_KIND_COUNT;
    step->wait_us = US_PER_MS;
    step->size = MIN_OF(piece.size, STEP_SIZE_MAX - RECORD_HEADER_SIZE_MAX);
    piece.size = step->size;
    if (step->kind == STEP_WAIT) {
        step->wait_us = 10 * US_PER_MS * fuzz_take_byte(&piece);
    } else if (step->kind == STEP_RECORD) {
        uint8_t type = fuzz_take_byte(&piece);
        Stream stream = stream_writer(step->bytes, sizeof step->bytes);
        record_write(&stream, &(Record){type, piece.data, piece.size});
        step->kind = STEP_RECORDS;
        step->size = stream.at;
    } else {
        memcpy(step->bytes, piece.data, piece.size);
    }
    return true;
}

static void append_kind(Buffer *seed, StepKind kind, ClientRoute route) {
    buffer_append(seed, &(uint8_t){(uint8_t)(kind * ROUTE_COUNT + route)}, 1);
}

void step_append(Buffer *seed, StepKind kind, ClientRoute route, const void *bytes, size_t size) {
    append_kind(seed, kind, route);
    buffer_append(seed, bytes, size);
    buffer_append_text(seed, FUZZ_MARK);
}

void step_append_wait(Buffer *seed, uint8_t centiseconds) {
    step_append(seed, STEP_WAIT, ROUTE_RELIABLE, &centiseconds, 1);
}

void step_append_records(Buffer *seed, ClientRoute route, const uint8_t *records, size_t size) {
    Stream stream = stream_reader(records, size, NULL, 0);
    for (Record record; record_next(&stream, &record);) {
        append_kind(seed, STEP_RECORD, route);
        buffer_append(seed, &(uint8_t){(uint8_t)record.type}, 1);
        buffer_append(seed, record.body, record.size);
        buffer_append_text(seed, FUZZ_MARK);
    }
}

void step_append_message(Buffer *seed, ClientRoute route, Message message) {
    uint8_t record[RECORD_SIZE_MAX];
    Stream stream = stream_writer(record, sizeof record);
    message_write(&stream, &message);
    FUZZ_REQUIRE(!stream.failed);
    step_append_records(seed, route, record, stream.at);
}
