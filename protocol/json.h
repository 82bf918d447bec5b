// Checks the JSON that a game puts into its own messages, without building anything.
//
// One player's JSON reaches the parser of another's engine, so only what every parser reads alike
// may pass: RFC 8259, without \u0000, halves of surrogate pairs, or very long numbers. cJSON lets
// more through, and libgather does not link it.
#pragma once

typedef enum {
    JSON_VALID,
    JSON_INVALID,
    JSON_TOO_DEEP // more than JSON_DEPTH_MAX arrays and objects, one inside the other
} JsonVerdict;

// `text` is UTF-8.
JsonVerdict json_check(const char *text);
