#include "libgather/core/event_queue.h"

#include "base/text.h"

#include <assert.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 8192
};

void event_queue_free(EventQueue *queue) {
    for (size_t i = 0; i < queue->blocks.count; i++) {
        free(queue->blocks.items[i]);
    }
    free(queue->blocks.items);
    free(queue->events.items);
}

void event_queue_clear(EventQueue *queue) {
    queue->events.count = 0;
    queue->blocks_used = 0;
    queue->block_left = 0;
    queue->out_of_memory = false;
    queue->ending.size = 0;
}

static bool start_block(EventQueue *queue) {
    if (queue->blocks_used == queue->blocks.count) {
        uint8_t *block = NULL;
        if (ARRAY_TRY_RESERVE(&queue->blocks, queue->blocks.count + 1)) {
            block = malloc(BLOCK_SIZE);
        }
        if (!block) {
            return false;
        }
        queue->blocks.items[queue->blocks.count++] = block;
    }
    queue->blocks_used++;
    queue->block_left = BLOCK_SIZE;
    return true;
}

const void *event_queue_keep(EventQueue *queue, const void *data, size_t size) {
    assert(size <= BLOCK_SIZE);
    if (size == 0) {
        return NULL;
    }
    size_t padded = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (padded > queue->block_left && !start_block(queue)) {
        queue->out_of_memory = true;
        return NULL;
    }
    uint8_t *copy = queue->blocks.items[queue->blocks_used - 1] + BLOCK_SIZE - queue->block_left;
    queue->block_left -= padded;
    return memcpy(copy, data, size);
}

const char *event_queue_keep_text(EventQueue *queue, const char *text) {
    return text && *text ? event_queue_keep(queue, text, strlen(text) + 1) : "";
}

void event_queue_push(EventQueue *queue, const GatherEvent *event) {
    GatherEvent copy = *event;
    copy.size = sizeof copy;
    copy.request = event_queue_keep_text(queue, event->request);
    copy.reason = event_queue_keep_text(queue, event->reason);
    copy.text = event_queue_keep_text(queue, event->text);
    copy.json = event->json ? event_queue_keep_text(queue, event->json) : NULL;
    copy.request_id = queue->request_id;
    if (queue->out_of_memory || !ARRAY_TRY_RESERVE(&queue->events, queue->events.count + 1)) {
        queue->out_of_memory = true;
        return;
    }
    queue->events.items[queue->events.count++] = (QueuedEvent){.event = copy};
}

void event_queue_set_cause(EventQueue *queue, const Record *record) {
    assert(queue->events.count > 0);
    // A later release may add to a message. What this one reads of it always fits.
    size_t size = MIN_OF(record->size, RECORD_SIZE_MAX);
    const uint8_t *body = event_queue_keep(queue, record->body, size);
    if (body || size == 0) {
        queue->events.items[queue->events.count - 1].cause = (Record){record->type, body, size};
    }
}

const Record *event_queue_cause(const EventQueue *queue, const GatherEvent *event) {
    if (event == &queue->ending) {
        return NULL;
    }
    const QueuedEvent *queued = (const QueuedEvent *)event;
    assert(queued >= queue->events.items && queued < queue->events.items + queue->events.count);
    return queued->cause.type != 0 ? &queued->cause : NULL;
}

void event_queue_end(EventQueue *queue, const char *reason, const char *text, uint32_t retry_ms) {
    text_copy(queue->ending_reason, sizeof queue->ending_reason, reason);
    text_copy(queue->ending_text, sizeof queue->ending_text, text);
    queue->ending = (GatherEvent){.size = sizeof queue->ending,
                                  .type = GATHER_EVENT_DISCONNECTED,
                                  .retry_ms = retry_ms,
                                  .request = "",
                                  .reason = queue->ending_reason,
                                  .text = queue->ending_text};
}

uint32_t event_queue_count(const EventQueue *queue) {
    return (uint32_t)queue->events.count + (queue->ending.size != 0);
}

const GatherEvent *event_queue_at(const EventQueue *queue, uint32_t index) {
    if (index < queue->events.count) {
        return &queue->events.items[index].event;
    }
    return index < event_queue_count(queue) ? &queue->ending : NULL;
}
