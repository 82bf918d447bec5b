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

uint64_t sim_disk_update(SimDisk *disk, Host *host, uint64_t now_us) {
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

void sim_disk_interrupt(SimDisk *disk, bool lands) {
    end_batch(disk, lands && !disk->failing);
}
