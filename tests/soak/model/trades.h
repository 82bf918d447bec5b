// Trades: each one that reaches the disk is, whole and in one commit, just what both of its players
// saw when they accepted; and nobody hears `done` of one that is not there.
//
// An offer is known by a sum of hashes of its stacks, in which their order does not count.
#pragma once

#include "gather/gather.h"
#include "tests/soak/model/books.h"

// Call it as the player accepts the trade that their client shows.
void trades_consent(Books *books, const GatherClient *client);

// For each changed row of a commit, in order, and then for its end.
void trades_read(Books *books, const Change *change);
void trades_end_commit(const Books *books);

void trades_hear_done(Books *books, uint32_t player_id);
