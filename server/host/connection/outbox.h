// A connection's reliable records, kept in order behind the commits that they report.
#pragma once

#include "base/memory.h"
#include "server/journal/journal.h"

// Nothing from `offset` on may leave before `commit` is on disk.
typedef struct {
    size_t offset;
    CommitNumber commit;
} OutboxBarrier;

// A zeroed one is empty.
typedef struct {
    Buffer records;
    ARRAY(OutboxBarrier) barriers; // both members rise
} Outbox;

void outbox_free(Outbox *outbox);

// Appends whole records.
void outbox_append(Outbox *outbox, const uint8_t *records, size_t size, CommitNumber after);

// How many bytes at the front may leave.
size_t outbox_ready(const Outbox *outbox, CommitNumber committed);

// Removes what outbox_ready allowed.
void outbox_consume(Outbox *outbox, size_t size);
