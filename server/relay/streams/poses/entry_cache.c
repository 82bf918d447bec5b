#include "server/relay/streams/poses/entry_cache.h"

#include "base/prefetch.h"

#define USUAL_FRAME_SIZE offsetof(PoseFrame, channels[POSE_CHANNEL_LEFT_FINGERS])

void entry_cache_encode(EntryCache *cache, const PoseSenders *senders, EntryKey key,
                        CachedEntry *entry) {
    EntryChoice choice = entry_choice(key);
    const PoseFrame *frame = sender_frame(senders, choice.slot, choice.number, UINT32_MAX);
    PoseBaseline baseline = {.level = choice.baseline_level, .age = choice.baseline_age};
    if (baseline.age > 0) {
        baseline.frame = sender_frame(senders, choice.slot, choice.number - baseline.age,
                                      POSE_BASELINE_AGE_MAX_MS);
    }
    // Both have left the processor's cache, and are fetched together.
    prefetch_bytes(frame, USUAL_FRAME_SIZE);
    prefetch_bytes(baseline.frame ? baseline.frame : frame, USUAL_FRAME_SIZE);
    // An entry that begins near the end of the ring runs on into the room after it.
    uint8_t *bytes = cache->bytes + cache->written % ENTRY_CACHE_SIZE;
    entry->key = key;
    entry->position = cache->written;
    entry->size = (uint16_t)pose_entry_write(bytes, choice.number, frame, choice.level, baseline);
    entry->has_pose = frame->shape.kind != POSE_KIND_NONE;
    cache->written += entry->size;
}
