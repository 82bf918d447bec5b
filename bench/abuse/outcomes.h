// How the server dealt with a run's misbehaving bots. A zeroed Outcomes is empty.
#pragma once

#include "gather/gather.h"
#include "protocol/limits.h"

#include <stddef.h>

// By the server's word for the reason. Words past the last row are not counted.
typedef struct {
    struct {
        char word[WORD_LENGTH_MAX + 1];
        uint64_t count;
    } rows[32];
    size_t count;
} Reasons;

typedef struct {
    uint64_t connections;
    uint64_t joins;
    uint64_t packets_sent;
    uint64_t corrections;
    Reasons disconnects;
    Reasons refusals;
} Outcomes;

void outcomes_count(Outcomes *outcomes, const GatherEvent *event);

void outcomes_print_json(const Outcomes *outcomes, const char *scenario, uint32_t bots,
                         double seconds);
void outcomes_print_text(const Outcomes *outcomes, const char *scenario, uint32_t bots,
                         double seconds);
