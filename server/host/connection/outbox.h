// A connection's reliable records, held until the commits that they report are on disk.
//
// They leave in the order that they came, so one that is held holds all that follow. A commit that
// fails may be stuck for hours, though. For that long, a record goes ahead of those that it does
// not depend on, which its topic tells.
#pragma once

#include "base/memory.h"
#include "server/journal/journal.h"

typedef enum {
    TOPIC_OWN,     // the receiver's own affairs, which stay in order among themselves
    TOPIC_WELCOME, // nothing passes it
    TOPIC_CONTEXT, // the catalog or the receiver's place, by which all but live news is read
    // The id of these four is a player's slot.
    TOPIC_LIVE, // chat, notices and pose state: it needs only that its player, if any, has entered
    TOPIC_ENTERED,
    TOPIC_PLAYER,
    TOPIC_LEFT, // it makes whatever is held about that player moot
    // The id of these is the thing's own.
    TOPIC_RESOURCE,
    TOPIC_GROUND_ITEM,
    TOPIC_OBJECT,
    TOPIC_FIXTURE
} TopicKind;

typedef struct {
    TopicKind kind;
    uint32_t id;
} Topic;

// What a run of records waits for.
typedef struct {
    Topic topic;
    CommitNumber after;
} Ordering;

typedef struct {
    Ordering ordering;
    size_t size;
} HeldRecords;

// A zeroed one is empty.
typedef struct {
    Buffer ready; // free to leave
    Buffer held;
    ARRAY(HeldRecords) runs; // that make up `held`
} Outbox;

void outbox_free(Outbox *outbox);

// Appends whole records.
void outbox_append(Outbox *outbox, const Journal *journal, Ordering ordering,
                   const uint8_t *records, size_t size);

// Makes ready what is now on disk.
void outbox_release(Outbox *outbox, const Journal *journal);

// Commits have begun to fail: makes ready whatever may pass the records that are stuck.
void outbox_bypass_stuck(Outbox *outbox, const Journal *journal);

// The ready records have been sent.
void outbox_clear_ready(Outbox *outbox);

static inline size_t outbox_size(const Outbox *outbox) {
    return outbox->ready.size + outbox->held.size;
}
