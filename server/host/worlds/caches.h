// The shared tables that every world keeps in memory: bans, passes, API tokens and reports.
//
// A batch that changes one also tells the other worlds which rows, and they read those again. The
// message is part of the batch, so it cannot be lost; and it has no values, so two worlds that
// change one row at once still end up agreeing with the database.
#pragma once

#include "server/host/worlds/mail.h"

#define MAIL_CHANGED "changed"

typedef struct Caches Caches;

Caches *caches_create(Host *host);
void caches_destroy(Caches *caches);

// Call it just before the open batch is taken.
void caches_announce(Caches *caches);

void caches_hear(Caches *caches, const Mail *mail);

// Returns when it next has work.
uint64_t caches_update(Caches *caches);
