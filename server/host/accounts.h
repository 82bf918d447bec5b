// Who the players are: each account's id, key, name and standing.
//
// An id is never reused, and outlives a change of key or name. Only the accounts of the residents
// are here; loading/fetch.h finds any. A pointer to one lasts until it is unloaded or erased.
#pragma once

#include "base/rate.h"
#include "protocol/address.h"
#include "protocol/limits.h"
#include "server/host/names.h"
#include "server/host/services.h"

#define ACCOUNT_KEY_SIZE 32

typedef struct Accounts Accounts;

// Each may do all that those before it may.
typedef enum {
    ROLE_PLAYER,
    ROLE_MODERATOR,
    ROLE_ADMIN,
    ROLE_OPERATOR // at the terminal or the socket; no account has it
} Role;

typedef enum {
    ADMISSION_NONE,
    ADMISSION_ALLOWED, // on the allow list
    ADMISSION_INVITED  // on it, and asked for no password
} Admission;

// Times are Unix seconds.
typedef struct {
    int64_t player_id;
    uint8_t key[ACCOUNT_KEY_SIZE];
    char name[NAME_LENGTH_MAX + 1];
    int64_t role;
    int64_t admission;
    int64_t created_s;
    int64_t last_login_s;
    char last_address[ADDRESS_TEXT_SIZE];
    char subject[SUBJECT_LENGTH_MAX + 1]; // of their tickets, which `key` then stands for; or empty

    // These follow from the name.
    FoldedName folded_name;
    int64_t look_written, look_small, look_capitals;
} AccountRow;

extern const Table ACCOUNTS_TABLE;

typedef struct {
    AccountRow row; // after changing it, call accounts_store; but see accounts_rename and _rekey
    CommitNumber last_change;
    Rate chat;
} Account;

typedef struct {
    char text[2 * ACCOUNT_KEY_SIZE + 1];
} KeyText;

// It borrows the services.
Accounts *accounts_create(Journal *journal, RowSource stored, const Services *services);
void accounts_destroy(Accounts *accounts);

// Takes in every account that `rows` has.
void accounts_load(Accounts *accounts, RowSource rows);
void accounts_unload(Accounts *accounts, Account *account);

// Makes a row from the database fit to be shown, or refuses it.
bool accounts_mend_row(AccountRow *row, Error *error);

// Of those in memory. The name is empty, and the account NULL, for any other.
const char *accounts_name(const Accounts *accounts, uint32_t player_id);
Account *accounts_by_id(const Accounts *accounts, uint32_t player_id);

// In no particular order; NULL past the last.
Account *accounts_at(const Accounts *accounts, size_t index);

// How many are stored. Those that other worlds make and erase count from the next recount.
size_t accounts_count(const Accounts *accounts);
void accounts_set_count(Accounts *accounts, size_t count);

// NULL if there is an id for a new account. Otherwise more are on their way, while this is true.
const bool *accounts_need_id(Accounts *accounts);

// There must be one. If it goes unused, it is skipped.
uint32_t accounts_take_id(Accounts *accounts);

// The caller holds the id, and has claimed the key and the name (fetch_claim), as for the two
// below. It has checked that they are free and that the name is a good one.
Account *accounts_add(Accounts *accounts, uint32_t player_id, const uint8_t key[ACCOUNT_KEY_SIZE],
                      const char *subject, const char *name, int64_t unix_s);
void accounts_rename(Accounts *accounts, Account *account, const char *name);
void accounts_rekey(Accounts *accounts, Account *account, const uint8_t key[ACCOUNT_KEY_SIZE],
                    const char *subject);

void accounts_store(Accounts *accounts, Account *account);

// Nothing waits for this to be stored, so it is not the account's last change.
void accounts_note_login(Accounts *accounts, Account *account, Address from, int64_t unix_s);

void accounts_erase(Accounts *accounts, Account *account);

// "player", "moderator" and so on.
const char *accounts_role_word(Role role);

// A key in hexadecimal.
KeyText accounts_key_text(const uint8_t key[ACCOUNT_KEY_SIZE]);
bool accounts_parse_key(const char *text, uint8_t key[ACCOUNT_KEY_SIZE]);
