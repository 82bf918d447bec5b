#include "server/relay/streams/poses/entry_cache.h"

void entry_cache_encode(EntryCache *cache, const PoseSenders *senders, EntryKey key,
                        CachedEntry *entry) {
    const PoseFrame *frame = sender_frame(senders, key.slot, key.number, UINT32_MAX);
    PoseBaseline baseline = {.level = key.baseline_level, .age = key.baseline_age};
    if (baseline.age > 0) {
        baseline.frame =
            sender_frame(senders, key.slot, key.number - baseline.age, POSE_BASELINE_AGE_MAX_MS);
    }
    // An entry that begins near the end of the ring runs on into the room after it.
    uint8_t *bytes = cache->bytes + cache->written % ENTRY_CACHE_SIZE;
    entry->position = cache->written;
    entry->size = (uint16_t)pose_entry_write(bytes, key.number, frame, key.level, baseline);
    entry->has_pose = frame->shape.kind != POSE_KIND_NONE;
    cache->written += entry->size;
}
