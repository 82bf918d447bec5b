// Asks for memory ahead of its use. In a crowd every player's state has left the cache by the time
// it is next wanted, and lines that are fetched together cost little more than one.
#pragma once

#include "base/common.h"

#define CACHE_LINE_SIZE 64

static inline void prefetch_bytes(const void *start, size_t size) {
    size_t lead = (uintptr_t)start % CACHE_LINE_SIZE;
    // Without this, gcc drops calls to a function that does nothing but prefetch.
    __asm__ volatile("");
    __builtin_prefetch(start);
    for (size_t at = CACHE_LINE_SIZE - lead; at < size; at += CACHE_LINE_SIZE) {
        __builtin_prefetch((const char *)start + at);
    }
}
