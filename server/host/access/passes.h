// Ways in that work once: invites, and places on the allow list for those who have not yet joined.
// Using one gives the account its Admission for good. As with bans, the wall clock deletes none.
#pragma once

#include "base/memory.h"
#include "protocol/cipher.h"
#include "server/host/accounts.h"
#include "server/host/names.h"
#include "server/journal/query.h"

enum {
    PASSES_MAX = 10000, // in force; as many again are kept that seem to have ended
    PASS_ID_SIZE = 32
};

typedef enum {
    PASS_INVITE,
    PASS_NAME,
    PASS_KEY
} PassKind;

typedef struct {
    uint8_t id[PASS_ID_SIZE]; // a hash, so that the database gives no invite away
    int64_t kind;
    int64_t since_s;
    int64_t until_s;
    char label[sizeof(KeyText)]; // the name, the key, or the first group of the invite's code
    char actor[NAME_LENGTH_MAX + 1];

    uint64_t served_us; // not stored: see term_served_us
} Pass;

typedef struct {
    ARRAY(Pass) list;
    Journal *journal;
    uint64_t next_served_us; // none is served sooner
} Passes;

typedef struct {
    char text[sizeof "XXXX-XXXX-XXXX-XXXX-XXXX"];
} InviteCode;

extern const Table PASSES_TABLE;

void passes_load(Passes *passes, Journal *journal, RowSource stored, uint64_t now_us);
void passes_free(Passes *passes);

// Another world has changed those that match the select, which has been read.
void passes_replace(Passes *passes, const Select *stored, uint64_t now_us);

// Deletes those that are served, and returns when the next will be.
uint64_t passes_update(Passes *passes, uint64_t now_us);

InviteCode passes_draw_code(Entropy *entropy);

// The pass for this code, name or key in hex, with no end. Case, spaces and a code's dashes do not
// matter.
Pass pass_for(PassKind kind, const char *text);

// The pass starts now, and replaces any with the same id.
bool passes_add(Passes *passes, Pass pass, uint64_t now_us, Error *error);

// `pass` is one of the list.
void passes_remove(Passes *passes, const Pass *pass);

// Takes an account's names out of the passes that it made, and deletes any that were made for it.
void passes_erase_account(Passes *passes, const AccountRow *account, const Redaction *redaction);

// The pass in force, or NULL. It lasts until the next change.
const Pass *passes_find(const Passes *passes, PassKind kind, const char *text, int64_t unix_s);
