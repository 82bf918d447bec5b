#include "server/host/loading/reads.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// One query at a time.
typedef struct {
    ARRAY(Read *) queue; // oldest first, starting with those of the query
    Query query;
    bool has_failed;
} ReadQueue;

struct Reads {
    const Services *services;
    ReadQueue quick;
    ReadQueue slow;
};

Reads *reads_create(const Services *services) {
    Reads *reads = memory_alloc(1, sizeof *reads);
    reads->services = services;
    return reads;
}

static void free_read(Read *read) {
    for (size_t i = 0; i < COUNT_OF(read->data); i++) {
        buffer_free(&read->data[i]);
    }
    buffer_free(&read->select.rows);
    free(read->failure);
    free(read);
}

static void free_queue(ReadQueue *own) {
    for (size_t i = 0; i < own->queue.count; i++) {
        assert(own->queue.items[i]->is_dropped);
        free_read(own->queue.items[i]);
    }
    free(own->queue.items);
    query_free(&own->query);
}

void reads_destroy(Reads *reads) {
    free_queue(&reads->quick);
    free_queue(&reads->slow);
    free(reads);
}

static void copy_data(const Table *table, Condition *conditions, Buffer *copies) {
    for (size_t i = 0; i < QUERY_CONDITIONS_MAX && conditions[i].column; i++) {
        buffer_append(&copies[i], conditions[i].data, query_data_size(table, &conditions[i]));
        conditions[i].data = copies[i].data;
    }
}

Read *reads_start(Reads *reads, const Select *select, bool is_slow) {
    Read *read = memory_alloc(1, sizeof *read);
    read->select = *select;
    copy_data(select->table, read->select.all, read->data);
    copy_data(select->table, read->select.any, read->data + QUERY_CONDITIONS_MAX);
    ReadQueue *own = is_slow ? &reads->slow : &reads->quick;
    ARRAY_PUSH(&own->queue, read);
    return read;
}

void read_add_choice(Read *read, int64_t choice) {
    Condition *condition = &read->select.all[0];
    assert(read->stage == READ_UNSENT && condition->comparison == COMPARE_ONE_OF);
    buffer_append(&read->data[0], &choice, sizeof choice);
    condition->data = read->data[0].data;
    condition->count++;
}

bool read_is_over(const Read *read) {
    return read->stage >= READ_ANSWERED;
}

void read_drop(Read *read) {
    if (read && read_is_over(read)) {
        free_read(read);
    } else if (read) {
        read->is_dropped = true;
    }
}

static void on_answer(void *request, const char *failure) {
    ReadQueue *own = request;
    size_t count = own->query.selects.count;
    for (size_t i = 0; i < count; i++) {
        Read *read = own->queue.items[i];
        read->select = own->query.selects.items[i];
        read->stage = failure ? READ_FAILED : READ_ANSWERED;
        read->failure = failure ? memory_copy_text(failure) : NULL;
        if (read->is_dropped) {
            free_read(read);
        }
    }
    own->has_failed |= failure != NULL;
    own->query.selects.count = 0;
    own->queue.count -= count;
    memmove(own->queue.items, own->queue.items + count, own->queue.count * sizeof(Read *));
}

// Nobody wants these, and while the database is slow they could pile up without end.
static void purge_unsent(ReadQueue *own) {
    size_t kept = own->query.selects.count;
    for (size_t i = kept; i < own->queue.count; i++) {
        Read *read = own->queue.items[i];
        if (read->is_dropped) {
            free_read(read);
        } else {
            own->queue.items[kept++] = read;
        }
    }
    own->queue.count = kept;
}

static bool send(const Services *services, ReadQueue *own, bool is_slow) {
    purge_unsent(own);
    if (own->query.selects.count > 0 || own->queue.count == 0) {
        return false;
    }
    for (size_t i = 0; i < MIN_OF(own->queue.count, is_slow ? 1 : READS_PER_QUERY_MAX); i++) {
        own->queue.items[i]->stage = READ_SENT;
        ARRAY_PUSH(&own->query.selects, own->queue.items[i]->select);
    }
    own->query.is_slow = is_slow;
    services->query(services->context, &own->query, on_answer, own);
    return own->query.selects.count == 0;
}

bool reads_send(Reads *reads) {
    bool has_answer = send(reads->services, &reads->quick, false);
    return send(reads->services, &reads->slow, true) || has_answer;
}

bool reads_take_failure(Reads *reads) {
    bool has_failed = reads->quick.has_failed || reads->slow.has_failed;
    reads->quick.has_failed = reads->slow.has_failed = false;
    return has_failed;
}

bool reads_are_idle(const Reads *reads) {
    return reads->quick.queue.count + reads->slow.queue.count == 0;
}
