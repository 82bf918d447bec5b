// Inputs that are a conversation: each piece is one step, and its first byte says of what kind.
#pragma once

#include "libgather/unstable.h"
#include "tests/fuzz/fuzz.h"

// What the targets have room for, once it is sealed.
#define STEP_SIZE_MAX 8192

typedef enum {
    STEP_RECORD,  // a type and a body, which are framed and sealed
    STEP_RECORDS, // framing included; they are sealed
    STEP_PLAIN,   // a packet that goes as it is
    STEP_WAIT,
    STEP_KIND_COUNT
} StepKind;

typedef struct {
    StepKind kind; // never STEP_RECORD, which step_next has framed
    ClientRoute route;
    uint64_t wait_us;
    size_t size;
    uint8_t bytes[STEP_SIZE_MAX];
} Step;

bool step_next(FuzzBytes *input, Step *step);

void step_append(Buffer *seed, StepKind kind, ClientRoute route, const void *bytes, size_t size);
void step_append_wait(Buffer *seed, uint8_t centiseconds);

// Appends a step for each record, so that the fuzzer can change their lengths.
void step_append_records(Buffer *seed, ClientRoute route, const uint8_t *records, size_t size);
void step_append_message(Buffer *seed, ClientRoute route, Message message);
