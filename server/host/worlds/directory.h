// The list of the worlds that share a database: what this one says of itself there, and reading
// what the others say. The list is read when it is needed, and never kept.
#pragma once

#include "server/host/loading/fetch.h"
#include "server/host/worlds/mail.h"

#define MAIL_STARTED "started"

// A zeroed one has not been started.
typedef struct {
    WorldRow own;     // as it was last stored
    bool lacks_pages; // of the worlds that were running when this one started
    Fetch earlier_worlds;
    uint64_t retry_us;
} Directory;

// Call it once the ports are bound.
void directory_start(Directory *directory, Host *host);
void directory_free(Directory *directory);

// Keeps this world's row true, and admits the pages of the others. Returns when it next has work.
uint64_t directory_update(Directory *directory, Host *host, bool is_closed);

// The running worlds, as WorldRow in the order of their names; or NULL.
const Select *directory_fetch(Fetch *fetch);
