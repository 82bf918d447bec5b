// Who the players are: each account's id, key, name and standing.
//
// An id is never reused, and outlives a change of key or name. A pointer to an account lasts until
// that account is erased.
#pragma once

#include "base/rate.h"
#include "protocol/address.h"
#include "protocol/limits.h"
#include "server/journal/journal.h"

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
} AccountRow;

typedef struct {
    AccountRow row; // after changing it, call accounts_store; but see accounts_rename and _rekey
    CommitNumber last_change;
    Rate chat;
    Rate wrong_passwords;
} Account;

typedef struct {
    char text[2 * ACCOUNT_KEY_SIZE + 1];
} KeyText;

Accounts *accounts_create(Journal *journal, RowSource stored);
void accounts_destroy(Accounts *accounts);

// Never NULL: empty if there is no such account.
const char *accounts_name(const Accounts *accounts, uint32_t player_id);

// These return NULL if there is none. Names are compared as names.h says.
Account *accounts_by_id(const Accounts *accounts, uint32_t player_id);
Account *accounts_by_key(const Accounts *accounts, const uint8_t key[ACCOUNT_KEY_SIZE]);
Account *accounts_by_name(const Accounts *accounts, const char *name);

// Whether another account than `own`, which may be NULL, has this name or one that looks like it.
bool accounts_name_is_taken(const Accounts *accounts, const char *name, const Account *own);

// In no particular order.
size_t accounts_count(const Accounts *accounts);
Account *accounts_at(const Accounts *accounts, size_t index);

// The caller has checked that the key and the name are free, and that the name is a good one.
Account *accounts_add(Accounts *accounts, const uint8_t key[ACCOUNT_KEY_SIZE], const char *subject,
                      const char *name, int64_t unix_s);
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
