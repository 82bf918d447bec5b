// Selects that wait for the database. Those of one turn go as one query, so that a thousand logins
// cost few round trips. Nothing calls back: whoever started a read looks at it in a later turn.
#pragma once

#include "server/host/services.h"

enum {
    READS_PER_QUERY_MAX = 128 // which bounds what one turn of the loop has to take in
};

typedef enum {
    READ_UNSENT,
    READ_SENT,
    READ_ANSWERED,
    READ_FAILED
} ReadStage;

typedef struct {
    Select select; // with its answer
    ReadStage stage;
    char *failure;

    Buffer data[2 * QUERY_CONDITIONS_MAX]; // of its conditions
    bool is_dropped;
} Read;

typedef struct Reads Reads;

// It borrows the services.
Reads *reads_create(const Services *services);
void reads_destroy(Reads *reads);

// Copies the select and what it points to. A slow one may walk a whole table.
Read *reads_start(Reads *reads, const Select *select, bool is_slow);

// For an unsent read whose first condition is COMPARE_ONE_OF.
void read_add_choice(Read *read, int64_t choice);

bool read_is_over(const Read *read);

// At any stage. NULL is harmless.
void read_drop(Read *read);

// Sends what it can. Returns whether an answer came at once.
bool reads_send(Reads *reads);

// Whether a query has failed since the last call.
bool reads_take_failure(Reads *reads);

bool reads_are_idle(const Reads *reads);
