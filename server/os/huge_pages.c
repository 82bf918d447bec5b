#include "server/os/huge_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 // glibc names it from 2.37
#endif

#define BLOCK_SIZE ((ptrdiff_t)2 * 1024 * 1024)
#define PLAYERS_MIN 250
#define INTERVAL_US (50 * US_PER_MS) // a block takes about a millisecond

HugePages huge_pages_start(void) {
    char *end = sbrk(0);
    return (HugePages){.next = end + (-(uintptr_t)end % BLOCK_SIZE)};
}

void huge_pages_update(HugePages *pages, uint32_t player_count, uint64_t now_us) {
    if (player_count >= PLAYERS_MIN && now_us >= pages->due_us &&
        (char *)sbrk(0) - pages->next >= BLOCK_SIZE) {
        madvise(pages->next, BLOCK_SIZE, MADV_COLLAPSE);
        pages->next += BLOCK_SIZE;
        pages->due_us = now_us + INTERVAL_US;
    }
}
