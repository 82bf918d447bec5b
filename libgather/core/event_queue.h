// The events of one poll, and the memory that they point to. It is all kept for the next poll, so a
// steady stream allocates nothing. A zeroed EventQueue is empty.
#pragma once

#include "base/memory.h"
#include "gather/events.h"
#include "protocol/limits.h"
#include "protocol/record.h"

typedef struct {
    GatherEvent event;
    Record cause; // the message that it reports; the type is 0 if there is none
} QueuedEvent;

typedef struct {
    ARRAY(QueuedEvent) events;
    ARRAY(uint8_t *) blocks;
    size_t blocks_used;
    size_t block_left;
    uint32_t request_id; // of the message that is being handled, for each of its events
    bool out_of_memory;  // an event is missing, and so are all after it
    // A poll ends at most one connection. That event needs no memory, so it is never the missing
    // one.
    GatherEvent ending;
    char ending_reason[WORD_LENGTH_MAX + 1];
    char ending_text[SENTENCE_LENGTH_MAX + 1];
} EventQueue;

void event_queue_free(EventQueue *queue);
void event_queue_clear(EventQueue *queue);

// Copies the event and its strings, which may be NULL. Anything else that it points to must
// come from event_queue_keep.
void event_queue_push(EventQueue *queue, const GatherEvent *event);

// Keeps a copy of the record with the newest event.
void event_queue_set_cause(EventQueue *queue, const Record *record);

// The record that was kept with one of this queue's events, or NULL.
const Record *event_queue_cause(const EventQueue *queue, const GatherEvent *event);

// Adds GATHER_EVENT_DISCONNECTED, as the last of this poll.
void event_queue_end(EventQueue *queue, const char *reason, const char *text, uint32_t retry_ms);

// A copy that lasts until the queue is cleared. NULL if `size` is 0 or memory ran out.
const void *event_queue_keep(EventQueue *queue, const void *data, size_t size);
const char *event_queue_keep_text(EventQueue *queue, const char *text);

uint32_t event_queue_count(const EventQueue *queue);
const GatherEvent *event_queue_at(const EventQueue *queue, uint32_t index);
