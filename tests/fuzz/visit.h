// One player's visit to the small world, beside an honest bystander: the input of the server's
// targets, and the source of the seeds of the client's.
#pragma once

#include "tests/fuzz/steps.h"
#include "tests/server/host/connection/raw_peer.h"
#include "tests/sim/player.h"

// Joins first, so that the visitor is always player 2.
SimPlayer *visit_add_bystander(Sim *sim);

// Fails if the bystander was dropped, or is shown a number that is not finite.
void visit_require_unharmed(SimPlayer *bystander);

// Sends each step of the input. The bystander may be NULL.
void visit_play(RawPeer *visitor, SimPlayer *bystander, FuzzBytes input);

// Seeds that between them send every kind of record that a client has.
void visit_sow(FuzzCorpus *corpus);
