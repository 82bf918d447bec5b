#include "server/host/api/receipts.h"

#include "base/json_print.h"
#include "base/text.h"
#include "server/host/console/call.h"

#include <sodium.h>
#include <string.h>

#define NO_ANSWER "{}\n"

static const Column COLUMNS[] = {
    COLUMN(Receipt, player_id, COLUMN_INTEGER), COLUMN(Receipt, unix_s, COLUMN_INTEGER),
    COLUMN(Receipt, key_hash, COLUMN_TEXT),     COLUMN(Receipt, fingerprint, COLUMN_BLOB),
    COLUMN(Receipt, role, COLUMN_INTEGER),      COLUMN(Receipt, answer, COLUMN_TEXT)};
static const Table TABLE = {"receipts", sizeof(Receipt), COLUMNS, COUNT_OF(COLUMNS), 0};

Receipt receipt_for(const char *key, const char *const *words, size_t word_count) {
    Receipt receipt = {0};
    Buffer text = {0};
    buffer_append(&text, key, strlen(key) + 1);
    uint8_t hash[RECEIPT_HASH_SIZE];
    crypto_generichash(hash, sizeof hash, text.data, text.size, NULL, 0);
    sodium_bin2hex(receipt.key_hash, sizeof receipt.key_hash, hash, sizeof hash);
    for (size_t i = 0; i < word_count; i++) {
        buffer_append(&text, words[i], strlen(words[i]) + 1);
    }
    crypto_generichash(receipt.fingerprint, sizeof receipt.fingerprint, text.data, text.size, NULL,
                       0);
    buffer_free(&text);
    return receipt;
}

LogQuery receipt_query(const Receipt *receipt) {
    return (LogQuery){&TABLE, .text_column = "key_hash", .text = receipt->key_hash, .limit = 1};
}

const Receipt *receipt_fetch(Fetch *fetch, const Receipt *receipt) {
    _Static_assert(sizeof receipt->key_hash > ACCOUNT_KEY_SIZE, "it is claimed as a key is");
    Select select = {&TABLE, .all = {{"key_hash", .data = receipt->key_hash}},
                     .order_by = "unix_s"};
    const Select *found = fetch_claim(fetch, NULL, (const uint8_t *)receipt->key_hash)
                              ? fetch_select(fetch, &select)
                              : NULL;
    return found && select_row_count(found) > 0 ? select_row(found, 0) : NULL;
}

bool receipt_is_for_same_command(const Receipt *a, const Receipt *b) {
    return memcmp(a->fingerprint, b->fingerprint, sizeof a->fingerprint) == 0;
}

CommitNumber receipt_store(Receipt *receipt, const Call *call) {
    cJSON *json = cJSON_Duplicate(call->json, true);
    memory_require(json);
    json_drop_text_only(json);
    if (call->command->secret) {
        cJSON_DeleteItemFromObjectCaseSensitive(json, call->command->secret);
    }
    Buffer answer = {0};
    json_print_line(json, &answer);
    if (!text_copy(receipt->answer, sizeof receipt->answer, buffer_text(&answer))) {
        text_copy(receipt->answer, sizeof receipt->answer, NO_ANSWER);
    }
    buffer_free(&answer);
    receipt->player_id = call->player_id;
    receipt->unix_s = call->host->unix_s;
    receipt->role = call->command->least_role;
    return journal_put(&call->host->journal, &TABLE, receipt);
}

static bool empty_answer(void *row, const void *argument) {
    Receipt *receipt = row;
    const Redaction *redaction = argument;
    bool is_theirs = receipt->player_id == redaction->player_id ||
                     names_redact(redaction, receipt->answer, sizeof receipt->answer);
    if (is_theirs) {
        text_copy(receipt->answer, sizeof receipt->answer, NO_ANSWER);
    }
    return is_theirs;
}

void receipts_erase_player(Journal *journal, const Redaction *redaction) {
    journal_edit(journal, &TABLE, empty_answer, redaction, sizeof *redaction);
}
