// Listens to one client. What it is told must be on disk at that moment, and no older than what it
// knew or than its connection; and whatever enters or shows must leave or hide, once.
#pragma once

#include "gather/gather.h"
#include "tests/soak/model/books.h"

typedef struct {
    Books *books;
    const GatherClient *client;
    unsigned number; // for messages
    bool joined;
    uint32_t player_id; // once joined
    FactReader reader;
    Map present; // what has entered or been shown
    uint64_t facts_checked;
    Map last_messages; // by sender: the number of the newest reliable one
    Map unstored;      // the facts of which it last heard a value that the disk never had, and when
} Witness;

void witness_begin(Witness *witness, Books *books, const GatherClient *client, unsigned number);
void witness_end(Witness *witness);
void witness_hear(Witness *witness, const GatherEvent *event);

// 0 if it has had no reliable message from that player.
size_t witness_last_message(const Witness *witness, uint32_t player_id);

// Calls `visit` with each stored fact that the client now shows, the empty ones included.
typedef void FactVisitor(void *context, const char *name, const char *value);
void witness_visit_view(const Witness *witness, FactVisitor *visit, void *context);
