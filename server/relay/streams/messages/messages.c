#include "server/relay/streams/messages/messages.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "server/relay/scheduler/scheduler.h"

#include <assert.h>
#include <stdlib.h>

#define QUEUE_SIZE_MAX 4096

typedef struct {
    Scheduler *scheduler;
    SlotSet waiting; // whose queues hold something; a crowd's turns read nothing else
    Buffer queues[SLOT_SET_SIZE];
} MessageStream;

static void *create(const StreamDef *def) {
    MessageStream *stream = memory_alloc(1, sizeof *stream);
    stream->scheduler = def->scheduler;
    return stream;
}

static void leave(void *state, uint16_t slot) {
    MessageStream *stream = state;
    buffer_free(&stream->queues[slot]);
    slot_set_remove(&stream->waiting, slot);
}

static void destroy(void *state) {
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        leave(state, slot);
    }
    free(state);
}

void message_stream_post(void *state, uint16_t viewer, const uint8_t *record, size_t size) {
    assert(size <= UNRELIABLE_MESSAGE_SIZE_MAX);
    MessageStream *stream = state;
    if (stream->queues[viewer].size + size <= QUEUE_SIZE_MAX) {
        buffer_append(&stream->queues[viewer], record, size);
        slot_set_add(&stream->waiting, viewer);
        scheduler_wake(stream->scheduler, viewer);
    }
}

static bool fill(void *state, const StreamTurn *turn, Burst *burst) {
    MessageStream *stream = state;
    if (!slot_set_has(&stream->waiting, turn->slot)) {
        return true;
    }
    Buffer *queue = &stream->queues[turn->slot];
    Stream records = stream_reader(queue->data, queue->size, NULL, 0);
    size_t sent = 0;
    Record record;
    while (record_next(&records, &record) &&
           burst_add(burst, queue->data + sent, records.at - sent)) {
        sent = records.at;
    }
    buffer_consume(queue, sent);
    if (queue->size == 0) {
        slot_set_remove(&stream->waiting, turn->slot);
    }
    return queue->size == 0;
}

const StreamKind MESSAGE_STREAM = {
    .share_max = 0.25f, .create = create, .destroy = destroy, .fill = fill, .leave = leave};
