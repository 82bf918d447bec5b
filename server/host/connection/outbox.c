#include "server/host/connection/outbox.h"

#include <stdlib.h>

// An empty outbox keeps this much memory, and gives back what a burst took beyond it.
#define KEPT_CAPACITY 1024

void outbox_free(Outbox *outbox) {
    buffer_free(&outbox->records);
    free(outbox->barriers.items);
    *outbox = (Outbox){0};
}

void outbox_append(Outbox *outbox, const uint8_t *records, size_t size, CommitNumber after) {
    size_t count = outbox->barriers.count;
    if (after > (count > 0 ? outbox->barriers.items[count - 1].commit : 0)) {
        ARRAY_PUSH(&outbox->barriers, (OutboxBarrier){outbox->records.size, after});
    }
    buffer_append(&outbox->records, records, size);
}

size_t outbox_ready(const Outbox *outbox, CommitNumber committed) {
    for (size_t i = 0; i < outbox->barriers.count; i++) {
        if (outbox->barriers.items[i].commit > committed) {
            return outbox->barriers.items[i].offset;
        }
    }
    return outbox->records.size;
}

void outbox_consume(Outbox *outbox, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < outbox->barriers.count; i++) {
        OutboxBarrier barrier = outbox->barriers.items[i];
        if (barrier.offset >= size) {
            barrier.offset -= size;
            outbox->barriers.items[kept++] = barrier;
        }
    }
    outbox->barriers.count = kept;
    buffer_consume(&outbox->records, size);
    if (outbox->records.size == 0 && outbox->records.capacity > KEPT_CAPACITY) {
        buffer_free(&outbox->records);
    }
}
