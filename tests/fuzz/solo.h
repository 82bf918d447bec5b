// The small world with one client, which the caller polls. It hides the server's types, some of
// which have the same names as gatherview's.
#pragma once

#include "gather/gather.h"

typedef struct SimPlayer SimPlayer;

// `client` lasts until solo_end.
SimPlayer *solo_start(GatherClient **client);
void solo_run(SimPlayer *solo, uint64_t duration_us);
void solo_end(SimPlayer *solo);
