#include "server/host/connection/outbox.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// An empty outbox keeps this much memory for records, and gives back what a burst took beyond it.
#define KEPT_CAPACITY 1024

static void free_held(Outbox *outbox) {
    buffer_free(&outbox->held);
    free(outbox->runs.items);
    *outbox = (Outbox){.ready = outbox->ready};
}

void outbox_free(Outbox *outbox) {
    buffer_free(&outbox->ready);
    free_held(outbox);
}

static bool is_about_player(Topic topic, uint32_t slot) {
    return topic.kind >= TOPIC_LIVE && topic.kind <= TOPIC_LEFT && topic.id == slot;
}

static bool depends_on(Topic later, Topic earlier) {
    if (later.kind == TOPIC_LIVE) {
        return earlier.kind == TOPIC_WELCOME ||
               (earlier.kind == TOPIC_ENTERED && earlier.id == later.id);
    }
    if (earlier.kind == TOPIC_WELCOME || earlier.kind == TOPIC_CONTEXT) {
        return true;
    }
    switch (later.kind) {
    case TOPIC_OWN:
    case TOPIC_CONTEXT:
        return earlier.kind == TOPIC_OWN;
    case TOPIC_ENTERED:
    case TOPIC_PLAYER:
        return is_about_player(earlier, later.id);
    case TOPIC_LEFT:
        return false;
    default:
        return earlier.kind == later.kind && earlier.id == later.id;
    }
}

static bool must_wait(const Outbox *outbox, const Journal *journal, Ordering ordering) {
    if (ordering.after > journal->committed) {
        return true;
    }
    for (size_t i = 0; i < outbox->runs.count; i++) {
        if (!journal->failing || depends_on(ordering.topic, outbox->runs.items[i].ordering.topic)) {
            return true;
        }
    }
    return false;
}

// Drops what is held about a player who has left, since the slot may be another's by the time it
// is sent. Returns whether the receiver had been told that they entered.
static bool forget_player(Outbox *outbox, uint32_t slot) {
    bool has_entered = true;
    size_t kept_count = 0;
    size_t kept_size = 0;
    for (size_t i = 0, at = 0; i < outbox->runs.count; i++) {
        HeldRecords run = outbox->runs.items[i];
        if (is_about_player(run.ordering.topic, slot)) {
            has_entered &= run.ordering.topic.kind != TOPIC_ENTERED;
        } else {
            memmove(outbox->held.data + kept_size, outbox->held.data + at, run.size);
            outbox->runs.items[kept_count++] = run;
            kept_size += run.size;
        }
        at += run.size;
    }
    outbox->runs.count = kept_count;
    outbox->held.size = kept_size;
    return has_entered;
}

void outbox_append(Outbox *outbox, const Journal *journal, Ordering ordering,
                   const uint8_t *records, size_t size) {
    if (must_wait(outbox, journal, ordering)) {
        ARRAY_PUSH(&outbox->runs, (HeldRecords){ordering, size});
        buffer_append(&outbox->held, records, size);
    } else if (ordering.topic.kind != TOPIC_LEFT || forget_player(outbox, ordering.topic.id)) {
        buffer_append(&outbox->ready, records, size);
    }
}

void outbox_release(Outbox *outbox, const Journal *journal) {
    HeldRecords *runs = outbox->runs.items;
    size_t count = 0;
    size_t size = 0;
    while (count < outbox->runs.count && runs[count].ordering.after <= journal->committed) {
        size += runs[count++].size;
    }
    if (count == 0) {
        return;
    }
    assert(size <= outbox->held.size);
    buffer_append(&outbox->ready, outbox->held.data, size);
    buffer_consume(&outbox->held, size);
    outbox->runs.count -= count;
    memmove(runs, runs + count, outbox->runs.count * sizeof *runs);
    if (outbox->runs.count == 0 && outbox->held.capacity > KEPT_CAPACITY) {
        free_held(outbox);
    }
}

void outbox_bypass_stuck(Outbox *outbox, const Journal *journal) {
    assert(journal->failing);
    Outbox before = *outbox;
    *outbox = (Outbox){.ready = before.ready};
    const uint8_t *records = before.held.data;
    for (size_t i = 0; i < before.runs.count; i++) {
        HeldRecords run = before.runs.items[i];
        outbox_append(outbox, journal, run.ordering, records, run.size);
        records += run.size;
    }
    free_held(&before);
}

void outbox_clear_ready(Outbox *outbox) {
    if (outbox->ready.capacity > KEPT_CAPACITY) {
        buffer_free(&outbox->ready);
    }
    buffer_clear(&outbox->ready);
}
