#include "server/relay/streams/poses/entry_cache.h"

void entry_cache_encode(EntryCache *cache, const PoseSenders *senders, EntryKey key,
                        CachedEntry *entry) {
    EntryChoice choice = entry_choice(key);
    // An entry that begins near the end of the ring runs on into the room after it.
    uint8_t *bytes = cache->bytes + cache->written % ENTRY_CACHE_SIZE;
    entry->key = key;
    entry->position = cache->written;
    entry->size = (uint16_t)sender_write_entry(senders, choice, bytes);
    entry->has_pose = sender_had_pose(senders, choice.slot, choice.number);
    cache->written += entry->size;
}
