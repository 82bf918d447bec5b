#include "server/host/accounts.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/host/names.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

struct Accounts {
    Journal *journal;
    ARRAY(Account *) list;
    // Each gives an index into the list.
    Map by_id;
    Map by_key;
    Map by_name; // folded
    // How many accounts have each skeleton. Those from before look-alikes were refused may share
    // one.
    Map skeletons[NAME_SKELETON_COUNT];
    int64_t last_id;
};

static const Column COLUMNS[] = {COLUMN(AccountRow, player_id, COLUMN_INTEGER),
                                 COLUMN(AccountRow, key, COLUMN_BLOB),
                                 COLUMN(AccountRow, name, COLUMN_TEXT),
                                 COLUMN(AccountRow, role, COLUMN_INTEGER),
                                 COLUMN(AccountRow, admission, COLUMN_INTEGER),
                                 COLUMN(AccountRow, created_s, COLUMN_INTEGER),
                                 COLUMN(AccountRow, last_login_s, COLUMN_INTEGER),
                                 COLUMN(AccountRow, last_address, COLUMN_TEXT),
                                 COLUMN(AccountRow, subject, COLUMN_TEXT)};
static const Table TABLE = {"accounts", sizeof(AccountRow), COLUMNS, COUNT_OF(COLUMNS), 1};

// The one row that remembers the highest id, even once its account is erased.
typedef struct {
    int64_t only_row;
    int64_t last_id;
} IdsRow;

static const Column IDS_COLUMNS[] = {COLUMN(IdsRow, only_row, COLUMN_INTEGER),
                                     COLUMN(IdsRow, last_id, COLUMN_INTEGER)};
static const Table IDS_TABLE = {"account_ids", sizeof(IdsRow), IDS_COLUMNS, COUNT_OF(IDS_COLUMNS),
                                1};

static void count_skeletons(Accounts *accounts, const char *name, bool is_added) {
    NameSkeletons skeletons = names_skeletons(name);
    for (size_t i = 0; i < NAME_SKELETON_COUNT; i++) {
        size_t count = 0;
        map_get_text(&accounts->skeletons[i], skeletons.of[i], &count);
        assert(is_added || count > 0);
        count = is_added ? count + 1 : count - 1;
        if (count > 0) {
            map_put_text(&accounts->skeletons[i], skeletons.of[i], count);
        } else {
            map_remove_text(&accounts->skeletons[i], skeletons.of[i]);
        }
    }
    names_free_skeletons(&skeletons);
}

static void index_account(Accounts *accounts, size_t index) {
    const AccountRow *row = &accounts->list.items[index]->row;
    char *folded = names_fold(row->name);
    map_put(&accounts->by_id, &row->player_id, sizeof row->player_id, index);
    map_put(&accounts->by_key, row->key, sizeof row->key, index);
    map_put_text(&accounts->by_name, folded, index);
    free(folded);
}

// Returns where it is in the list.
static size_t unindex_account(Accounts *accounts, const Account *account) {
    const AccountRow *row = &account->row;
    size_t index = 0;
    char *folded = names_fold(row->name);
    map_get(&accounts->by_id, &row->player_id, sizeof row->player_id, &index);
    map_remove(&accounts->by_id, &row->player_id, sizeof row->player_id);
    map_remove(&accounts->by_key, row->key, sizeof row->key);
    map_remove_text(&accounts->by_name, folded);
    free(folded);
    return index;
}

static Account *append(Accounts *accounts, const AccountRow *row) {
    Account *account = memory_alloc(1, sizeof *account);
    account->row = *row;
    ARRAY_PUSH(&accounts->list, account);
    index_account(accounts, accounts->list.count - 1);
    count_skeletons(accounts, row->name, true);
    return account;
}

static bool load_account(void *context, const void *stored, Error *error) {
    Accounts *accounts = context;
    AccountRow row = *(const AccountRow *)stored;
    if (row.player_id < 1 || row.player_id > UINT32_MAX) {
        return error_set(error, "its id is out of range");
    }
    accounts->last_id = MAX_OF(accounts->last_id, row.player_id);
    if (row.role < ROLE_PLAYER || row.role > ROLE_ADMIN) {
        return error_set(error, "its role is unknown");
    }
    if (accounts_by_key(accounts, row.key)) {
        return error_set(error, "another account has its key");
    }
    // A newer Unicode can make two names the same. The later one goes by its number until it is
    // renamed, so that nobody is locked out.
    if (!text_is_plain(row.name) || accounts_by_name(accounts, row.name)) {
        text_format(row.name, sizeof row.name, "#%u", (unsigned)row.player_id);
    }
    append(accounts, &row);
    return true;
}

static bool load_ids(void *context, const void *stored, Error *error) {
    Accounts *accounts = context;
    const IdsRow *row = stored;
    if (row->last_id > UINT32_MAX) {
        return error_set(error, "its id is out of range");
    }
    accounts->last_id = MAX_OF(accounts->last_id, row->last_id);
    return true;
}

Accounts *accounts_create(Journal *journal, RowSource stored) {
    Accounts *accounts = memory_alloc(1, sizeof *accounts);
    accounts->journal = journal;
    stored.read(stored.source, &TABLE, load_account, accounts);
    stored.read(stored.source, &IDS_TABLE, load_ids, accounts);
    return accounts;
}

void accounts_destroy(Accounts *accounts) {
    for (size_t i = 0; i < accounts->list.count; i++) {
        free(accounts->list.items[i]);
    }
    free(accounts->list.items);
    map_free(&accounts->by_id);
    map_free(&accounts->by_key);
    map_free(&accounts->by_name);
    for (size_t i = 0; i < NAME_SKELETON_COUNT; i++) {
        map_free(&accounts->skeletons[i]);
    }
    free(accounts);
}

const char *accounts_name(const Accounts *accounts, uint32_t player_id) {
    const Account *account = accounts_by_id(accounts, player_id);
    return account ? account->row.name : "";
}

Account *accounts_by_id(const Accounts *accounts, uint32_t player_id) {
    int64_t id = player_id;
    size_t index;
    return map_get(&accounts->by_id, &id, sizeof id, &index) ? accounts->list.items[index] : NULL;
}

Account *accounts_by_key(const Accounts *accounts, const uint8_t key[ACCOUNT_KEY_SIZE]) {
    size_t index;
    bool found = map_get(&accounts->by_key, key, ACCOUNT_KEY_SIZE, &index);
    return found ? accounts->list.items[index] : NULL;
}

Account *accounts_by_name(const Accounts *accounts, const char *name) {
    size_t index;
    char *folded = names_fold(name);
    bool found = map_get_text(&accounts->by_name, folded, &index);
    free(folded);
    return found ? accounts->list.items[index] : NULL;
}

bool accounts_name_is_taken(const Accounts *accounts, const char *name, const Account *own) {
    NameSkeletons wanted = names_skeletons(name);
    NameSkeletons had = names_skeletons(own ? own->row.name : "");
    bool is_taken = false;
    for (size_t i = 0; i < NAME_SKELETON_COUNT; i++) {
        size_t count = 0;
        map_get_text(&accounts->skeletons[i], wanted.of[i], &count);
        is_taken |= count > (strcmp(wanted.of[i], had.of[i]) == 0 ? 1 : 0);
    }
    names_free_skeletons(&wanted);
    names_free_skeletons(&had);
    return is_taken;
}

size_t accounts_count(const Accounts *accounts) {
    return accounts->list.count;
}

Account *accounts_at(const Accounts *accounts, size_t index) {
    return accounts->list.items[index];
}

Account *accounts_add(Accounts *accounts, const uint8_t key[ACCOUNT_KEY_SIZE], const char *subject,
                      const char *name, int64_t unix_s) {
    assert(!accounts_by_key(accounts, key) && !accounts_by_name(accounts, name));
    AccountRow row = {.player_id = ++accounts->last_id, .created_s = unix_s};
    memcpy(row.key, key, sizeof row.key);
    text_copy(row.subject, sizeof row.subject, subject);
    text_copy(row.name, sizeof row.name, name);
    Account *account = append(accounts, &row);
    journal_put(accounts->journal, &IDS_TABLE, &(IdsRow){1, accounts->last_id});
    accounts_store(accounts, account);
    return account;
}

void accounts_rename(Accounts *accounts, Account *account, const char *name) {
    size_t index = unindex_account(accounts, account);
    count_skeletons(accounts, account->row.name, false);
    text_copy(account->row.name, sizeof account->row.name, name);
    count_skeletons(accounts, account->row.name, true);
    index_account(accounts, index);
    accounts_store(accounts, account);
}

void accounts_rekey(Accounts *accounts, Account *account, const uint8_t key[ACCOUNT_KEY_SIZE],
                    const char *subject) {
    size_t index = unindex_account(accounts, account);
    memcpy(account->row.key, key, ACCOUNT_KEY_SIZE);
    text_copy(account->row.subject, sizeof account->row.subject, subject);
    index_account(accounts, index);
    accounts_store(accounts, account);
}

void accounts_store(Accounts *accounts, Account *account) {
    account->last_change = journal_put(accounts->journal, &TABLE, &account->row);
}

void accounts_note_login(Accounts *accounts, Account *account, Address from, int64_t unix_s) {
    from.port = 0;
    account->row.last_login_s = unix_s;
    text_copy(account->row.last_address, sizeof account->row.last_address, address_text(from).text);
    if (!accounts->journal->failing) {
        journal_put(accounts->journal, &TABLE, &account->row);
    }
}

void accounts_erase(Accounts *accounts, Account *account) {
    journal_delete(accounts->journal, &TABLE, &account->row, 1);
    count_skeletons(accounts, account->row.name, false);
    size_t index = unindex_account(accounts, account);
    accounts->list.items[index] = accounts->list.items[--accounts->list.count];
    if (index < accounts->list.count) {
        index_account(accounts, index);
    }
    free(account);
}

const char *accounts_role_word(Role role) {
    static const char *const WORDS[] = {[ROLE_PLAYER] = "player",
                                        [ROLE_MODERATOR] = "moderator",
                                        [ROLE_ADMIN] = "admin",
                                        [ROLE_OPERATOR] = "operator"};
    return WORDS[role];
}

KeyText accounts_key_text(const uint8_t key[ACCOUNT_KEY_SIZE]) {
    KeyText out;
    sodium_bin2hex(out.text, sizeof out.text, key, ACCOUNT_KEY_SIZE);
    return out;
}

bool accounts_parse_key(const char *text, uint8_t key[ACCOUNT_KEY_SIZE]) {
    size_t size = 0;
    return sodium_hex2bin(key, ACCOUNT_KEY_SIZE, text, strlen(text), NULL, &size, NULL) == 0 &&
           size == ACCOUNT_KEY_SIZE;
}
