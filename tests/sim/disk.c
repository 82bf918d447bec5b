#include "tests/sim/disk.h"

#define RETRY_US (250 * US_PER_MS)

static void end_batch(SimDisk *disk, bool lands) {
    if (lands) {
        memory_store_apply(disk->store, &disk->batch);
    }
    if (lands && disk->watch) {
        disk->watch(disk->watcher, &disk->batch);
    }
    buffer_free(&disk->batch.changes);
    disk->batch.number = 0;
}

static uint64_t update_commit(SimDisk *disk, Host *host, uint64_t now_us) {
    CommitNumber number = disk->batch.number;
    if (number == 0) {
        disk->due_us = host_take_batch(host, &disk->batch) ? now_us + disk->commit_us : NEVER_US;
    } else if (now_us >= disk->due_us && disk->failing) {
        host_commit_failed(host, "the disk is full");
        disk->due_us = now_us + RETRY_US;
        return now_us;
    } else if (now_us >= disk->due_us) {
        end_batch(disk, true);
        host_committed(host, number);
        return now_us;
    }
    return disk->due_us;
}

void sim_disk_query(SimDisk *disk, Query *query, SimQuery answer) {
    memory_store_query(disk->store, query);
    ARRAY_PUSH(&disk->queries, answer);
}

uint64_t sim_disk_update(SimDisk *disk, Host *host, uint64_t now_us) {
    uint64_t next_us = update_commit(disk, host, now_us);
    for (size_t i = disk->queries.count; i-- > 0;) {
        SimQuery query = disk->queries.items[i];
        next_us = MIN_OF(next_us, MAX_OF(query.due_us, now_us));
        if (query.due_us <= now_us) {
            disk->queries.items[i] = disk->queries.items[--disk->queries.count];
            query.done(query.request, disk->is_unreadable ? "disk I/O error" : NULL);
        }
    }
    return next_us;
}

void sim_disk_interrupt(SimDisk *disk, bool lands) {
    disk->queries.count = 0;
    end_batch(disk, lands && !disk->failing);
}
