// Conservation: after every commit, each holder has what the ledger says came in and did not go
// out, and each row of the ledger does only what its cause allows. The ledger leaves out what a
// player moves between their own bag, equipment and bank, so each such move must add up to nothing,
// and answer a request that they sent.
#pragma once

#include "tests/soak/model/facts.h"
#include "tests/soak/trace.h"

typedef struct {
    char *name;
    int64_t amount;
} Total;

// Sums by name. A zeroed one is empty.
typedef struct {
    ARRAY(Total) all;
    Map by_name;
} Totals;

// Returns the new sum.
int64_t books_add(Totals *totals, const char *name, int64_t amount);
int64_t books_total(const Totals *totals, const char *name);
void books_free_totals(Totals *totals);

// A zeroed one, with its trace, is an empty disk.
typedef struct {
    Trace *trace;
    Facts facts;
    Totals caused;   // by "give logs", and by "gained 3 logs" for what came into a player's bag
    Totals ordered;  // by "give logs": what the operator has asked for
    Totals reported; // by the names of `caused`: what anyone was told of
    Totals asked;    // by "3 into bank": the own moves and trades that were asked for, and not made
    Totals traded;   // within a commit, by "3 to 4": the stacks of a trade, until it is judged
    Totals owed;     // within a commit: the rows that makings, purchases and sales still lack
    Totals scripted; // within a commit: what the runs of scripts still lack
    Totals unexplained; // within a commit, by holder and item
} Books;

void books_free(Books *books);

// For SimDisk.watch.
void books_watch(void *watcher, const Batch *batch);

// The player has sent a request that may move items this way: "into bank", "out of equipment".
void books_ask(Books *books, uint32_t player_id, const char *way);

// Someone was told of this much more, which the ledger must already hold.
void books_report(Books *books, const char *name, int64_t amount);
