// Puts the heap on huge pages once there is a crowd. Each datagram touches a different player's
// state, and with small pages much of its cost is finding where that lies.
#pragma once

#include "base/common.h"

typedef struct {
    char *next; // the first block of the heap that is still on small pages
    uint64_t due_us;
} HugePages;

// Only what the heap grows by from now on is moved.
HugePages huge_pages_start(void);

// Moves at most one block. It does nothing before Linux 6.1, or where no huge page is to be had.
void huge_pages_update(HugePages *pages, uint32_t player_count, uint64_t now_us);
