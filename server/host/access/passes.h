// Ways in that work once: invites, and places on the allow list for those who have not yet joined.
// Using one gives the account its Admission for good.
#pragma once

#include "base/memory.h"
#include "protocol/entropy.h"
#include "server/host/access/limits.h"
#include "server/host/accounts.h"

#define PASS_ID_SIZE 32

typedef enum {
    PASS_INVITE,
    PASS_NAME,
    PASS_KEY
} PassKind;

typedef struct {
    uint8_t id[PASS_ID_SIZE]; // a hash, so that the database gives no invite away
    int64_t kind;
    int64_t until_s;
    char label[sizeof(KeyText)]; // the name, the key, or the first group of the invite's code
    char actor[NAME_LENGTH_MAX + 1];
} Pass;

typedef struct {
    ARRAY(Pass) list; // some may have ended
    Journal *journal;
} Passes;

typedef struct {
    char text[sizeof "XXXX-XXXX-XXXX-XXXX-XXXX"];
} InviteCode;

void passes_load(Passes *passes, Journal *journal, RowSource stored);
void passes_free(Passes *passes);

InviteCode passes_draw_code(Entropy *entropy);

// The pass for this code, name or key in hex, with no end. Case, spaces and a code's dashes do not
// matter.
Pass pass_for(PassKind kind, const char *text);

// Replaces any with the same id, and forgets those that have ended.
bool passes_add(Passes *passes, const Pass *pass, int64_t unix_s, Error *error);
void passes_remove(Passes *passes, const Pass *pass);

// The pass in force, or NULL. It lasts until the next change.
const Pass *passes_find(const Passes *passes, PassKind kind, const char *text, int64_t unix_s);
