// A world with one of everything, all within reach of the spawn. It loads in a fraction of the time
// that the built-in one takes, and most targets load it for every input.
#pragma once

#include "server/game/content/content.h"
#include "tests/fuzz/fuzz.h"
#include "tests/sim/sim.h"

// Appends each file as a piece: its path, a line end and its JSON.
void small_world_append(Buffer *seed);

// Loads such pieces, as content_load does.
Content *small_world_load_pieces(FuzzBytes input, Report *report);

// A server on this world, with short ticks and a link without delay.
Sim *small_world_start(void);

// Fails unless all that the server has logged is printable, and frees it.
void small_world_end(Sim *sim);
