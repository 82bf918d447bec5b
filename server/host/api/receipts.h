// Receipts: the log of commands that were carried out under an idempotency key, with their answers.
// They are looked up in the database, and take no memory.
#pragma once

#include "server/host/console/command.h"
#include "server/host/loading/fetch.h"
#include "server/host/names.h"

enum {
    IDEMPOTENCY_KEY_LENGTH_MAX = 255,
    RECEIPT_HASH_SIZE = 16,
    RECEIPT_ANSWER_LENGTH_MAX = 2047
};

struct Receipt {
    int64_t player_id; // whom the command was about; or 0
    int64_t unix_s;
    char key_hash[2 * RECEIPT_HASH_SIZE + 1];
    // Of the words and the key. The key is not kept, so a password among the words cannot be found
    // by trying passwords alone.
    uint8_t fingerprint[RECEIPT_HASH_SIZE];
    int64_t role; // the least that may run the command
    char answer[RECEIPT_ANSWER_LENGTH_MAX + 1];
};

// The part of it that the request settles.
Receipt receipt_for(const char *key, const char *const *words, size_t word_count);

// For the stored one with the same key. It borrows the receipt.
LogQuery receipt_query(const Receipt *receipt);

// The same, or NULL. No other fetch of any world gets past this until this one is cleared.
const Receipt *receipt_fetch(Fetch *fetch, const Receipt *receipt);

bool receipt_is_for_same_command(const Receipt *a, const Receipt *b);

// Completes it from a call that has just taken effect, and puts it in the same batch.
CommitNumber receipt_store(Receipt *receipt, const Call *call);

// Empties the answers that are about a player, or that name them. The receipts stay: a late retry
// would otherwise reach whoever has the name next.
void receipts_erase_player(Journal *journal, const Redaction *redaction);
