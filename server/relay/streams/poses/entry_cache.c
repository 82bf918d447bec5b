#include "server/relay/streams/poses/entry_cache.h"

void entry_cache_encode(EntryCache *cache, const PoseSenders *senders, EntryKey key,
                        CachedEntry *entry) {
    EntryChoice choice = entry_choice(key);
    const PoseFrame *frame = sender_frame(senders, choice.slot, choice.number, UINT32_MAX);
    PoseBaseline baseline = {.level = choice.baseline_level, .age = choice.baseline_age};
    if (baseline.age > 0) {
        baseline.frame = sender_frame(senders, choice.slot, choice.number - baseline.age,
                                      POSE_BASELINE_AGE_MAX_MS);
    }
    // An entry that begins near the end of the ring runs on into the room after it.
    uint8_t *bytes = cache->bytes + cache->written % ENTRY_CACHE_SIZE;
    entry->key = key;
    entry->position = cache->written;
    entry->size = (uint16_t)pose_entry_write(bytes, choice.number, frame, choice.level, baseline);
    entry->has_pose = frame->shape.kind != POSE_KIND_NONE;
    cache->written += entry->size;
}
