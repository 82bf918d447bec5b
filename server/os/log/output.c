#include "server/os/log/output.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "server/os/limits.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct Output {
    OutputWrite *write;
    pthread_t thread;

    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t changed;
    Buffer queue; // records, each with its zero byte
    bool closing;
    bool drained;
};

static void *run(void *argument) {
    Output *output = argument;
    pthread_mutex_lock(&output->mutex);
    while (output->queue.size > 0 || !output->closing) {
        if (output->queue.size == 0) {
            pthread_cond_wait(&output->changed, &output->mutex);
            continue;
        }
        Buffer records = output->queue;
        output->queue = (Buffer){0};
        pthread_mutex_unlock(&output->mutex);
        for (size_t at = 0, size; at < records.size; at += size + 1) {
            size = strlen((const char *)records.data + at);
            output->write((const char *)records.data + at, size);
        }
        buffer_free(&records);
        pthread_mutex_lock(&output->mutex);
    }
    output->drained = true;
    pthread_cond_signal(&output->changed);
    pthread_mutex_unlock(&output->mutex);
    return NULL;
}

Output *output_open(OutputWrite *write) {
    Output *output = memory_alloc(1, sizeof *output);
    output->write = write;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&output->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&output->mutex, NULL);
    memory_require(pthread_create(&output->thread, NULL, run, output) == 0);
    return output;
}

void output_close(Output *output) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += LOG_DRAIN_S;

    pthread_mutex_lock(&output->mutex);
    output->closing = true;
    pthread_cond_signal(&output->changed);
    for (int status = 0; !output->drained && status == 0;) {
        status = pthread_cond_timedwait(&output->changed, &output->mutex, &deadline);
    }
    bool drained = output->drained;
    pthread_mutex_unlock(&output->mutex);

    if (!drained) {
        pthread_detach(output->thread); // it keeps `output` until the process ends
        return;
    }
    pthread_join(output->thread, NULL);
    pthread_cond_destroy(&output->changed);
    pthread_mutex_destroy(&output->mutex);
    free(output);
}

bool output_push(Output *output, const char *record) {
    size_t size = strlen(record) + 1;
    pthread_mutex_lock(&output->mutex);
    bool fits = output->queue.size + size <= LOG_QUEUE_SIZE;
    if (fits) {
        buffer_append(&output->queue, record, size);
        pthread_cond_signal(&output->changed);
    }
    pthread_mutex_unlock(&output->mutex);
    return fits;
}
