#include "server/host/accounts.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum {
    IDS_PER_REQUEST = 32 // to a shared database
};

struct Accounts {
    Journal *journal;
    const Services *services;
    ARRAY(Account *) list;
    Map by_id; // to an index into the list
    size_t stored_count;
    int64_t last_id;
    int64_t id_max; // that this world may give out
    bool is_taking_ids;
};

static const Column COLUMNS[] = {COLUMN(AccountRow, player_id, COLUMN_INTEGER),
                                 COLUMN(AccountRow, key, COLUMN_BLOB),
                                 COLUMN(AccountRow, name, COLUMN_TEXT),
                                 COLUMN(AccountRow, role, COLUMN_INTEGER),
                                 COLUMN(AccountRow, admission, COLUMN_INTEGER),
                                 COLUMN(AccountRow, created_s, COLUMN_INTEGER),
                                 COLUMN(AccountRow, last_login_s, COLUMN_INTEGER),
                                 COLUMN(AccountRow, last_address, COLUMN_TEXT),
                                 COLUMN(AccountRow, subject, COLUMN_TEXT),
                                 COLUMN(AccountRow, folded_name, COLUMN_TEXT),
                                 COLUMN(AccountRow, look_written, COLUMN_INTEGER),
                                 COLUMN(AccountRow, look_small, COLUMN_INTEGER),
                                 COLUMN(AccountRow, look_capitals, COLUMN_INTEGER)};
const Table ACCOUNTS_TABLE = {"accounts", sizeof(AccountRow), COLUMNS, COUNT_OF(COLUMNS), 1};

// The one row that remembers the highest id, even once its account is erased.
typedef struct {
    int64_t only_row;
    int64_t last_id;
} IdsRow;

static const Column IDS_COLUMNS[] = {COLUMN(IdsRow, only_row, COLUMN_INTEGER),
                                     COLUMN(IdsRow, last_id, COLUMN_INTEGER)};
static const Table IDS_TABLE = {"account_ids", sizeof(IdsRow), IDS_COLUMNS, COUNT_OF(IDS_COLUMNS),
                                1};

// --- Life. ---

static bool load_ids(void *context, const void *stored, Error *error) {
    Accounts *accounts = context;
    const IdsRow *row = stored;
    if (row->last_id > UINT32_MAX) {
        return error_set(error, "its id is out of range");
    }
    accounts->last_id = MAX_OF(accounts->last_id, row->last_id);
    return true;
}

Accounts *accounts_create(Journal *journal, RowSource stored, const Services *services) {
    Accounts *accounts = memory_alloc(1, sizeof *accounts);
    *accounts = (Accounts){journal, services, .id_max = services->take_ids ? 0 : UINT32_MAX};
    Query query = {0};
    ARRAY_PUSH(&query.selects, (Select){&ACCOUNTS_TABLE, .only_counts = true});
    ARRAY_PUSH(&query.selects,
               (Select){&ACCOUNTS_TABLE,
                        .all = {{"player_id", COMPARE_BELOW, UINT32_MAX + INT64_C(1)}},
                        .descending = true, .limit = 1});
    stored.query(stored.source, &query);
    accounts->stored_count = (size_t)query.selects.items[0].count;
    if (select_row_count(&query.selects.items[1]) > 0) {
        const AccountRow *newest = select_row(&query.selects.items[1], 0);
        accounts->last_id = MAX_OF(newest->player_id, 0);
    }
    query_free(&query);
    stored.read(stored.source, &IDS_TABLE, load_ids, accounts);
    return accounts;
}

void accounts_destroy(Accounts *accounts) {
    for (size_t i = 0; i < accounts->list.count; i++) {
        free(accounts->list.items[i]);
    }
    free(accounts->list.items);
    map_free(&accounts->by_id);
    free(accounts);
}

// --- Those in memory. ---

static void index_name(AccountRow *row) {
    NameLooks looks = names_looks(row->name);
    row->folded_name = names_fold_to_store(row->name);
    row->look_written = looks.of[0];
    row->look_small = looks.of[1];
    row->look_capitals = looks.of[2];
}

static Account *append(Accounts *accounts, const AccountRow *row) {
    Account *account = memory_alloc(1, sizeof *account);
    account->row = *row;
    index_name(&account->row); // afresh, since a newer Unicode may see it differently
    map_put(&accounts->by_id, &row->player_id, sizeof row->player_id, accounts->list.count);
    ARRAY_PUSH(&accounts->list, account);
    return account;
}

bool accounts_mend_row(AccountRow *row, Error *error) {
    if (row->player_id < 1 || row->player_id > UINT32_MAX) {
        return error_set(error, "its id is out of range");
    }
    if (row->role < ROLE_PLAYER || row->role > ROLE_ADMIN) {
        row->role = ROLE_PLAYER;
    }
    // It goes by its number until it is renamed, so that nobody is locked out.
    if (!text_is_plain(row->name)) {
        text_format(row->name, sizeof row->name, "#%u", (unsigned)row->player_id);
    }
    return true;
}

static bool load_account(void *accounts, const void *stored, Error *error) {
    AccountRow row = *(const AccountRow *)stored;
    return accounts_mend_row(&row, error) && append(accounts, &row);
}

void accounts_load(Accounts *accounts, RowSource rows) {
    rows.read(rows.source, &ACCOUNTS_TABLE, load_account, accounts);
}

void accounts_unload(Accounts *accounts, Account *account) {
    int64_t id = account->row.player_id;
    size_t index = 0;
    map_get(&accounts->by_id, &id, sizeof id, &index);
    Account *last = accounts->list.items[--accounts->list.count];
    accounts->list.items[index] = last;
    map_put(&accounts->by_id, &last->row.player_id, sizeof id, index);
    map_remove(&accounts->by_id, &id, sizeof id);
    free(account);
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

Account *accounts_at(const Accounts *accounts, size_t index) {
    return index < accounts->list.count ? accounts->list.items[index] : NULL;
}

size_t accounts_count(const Accounts *accounts) {
    return accounts->stored_count;
}

void accounts_set_count(Accounts *accounts, size_t count) {
    accounts->stored_count = count;
}

// --- Changing. ---

static void on_ids_taken(void *request, int64_t first, const char *failure) {
    Accounts *accounts = request;
    accounts->is_taking_ids = false;
    if (!failure) {
        accounts->last_id = first - 1;
        accounts->id_max = MIN_OF(accounts->last_id + IDS_PER_REQUEST, UINT32_MAX);
    }
}

const bool *accounts_need_id(Accounts *accounts) {
    const Services *services = accounts->services;
    if (accounts->last_id >= accounts->id_max && services->take_ids && !accounts->is_taking_ids) {
        accounts->is_taking_ids = true;
        services->take_ids(services->context, SHARED_IDS_PLAYERS, IDS_PER_REQUEST, on_ids_taken,
                           accounts);
    }
    return accounts->last_id < accounts->id_max ? NULL : &accounts->is_taking_ids;
}

uint32_t accounts_take_id(Accounts *accounts) {
    assert(accounts->last_id < accounts->id_max);
    return (uint32_t)++accounts->last_id;
}

Account *accounts_add(Accounts *accounts, uint32_t player_id, const uint8_t key[ACCOUNT_KEY_SIZE],
                      const char *subject, const char *name, int64_t unix_s) {
    AccountRow row = {.player_id = player_id, .created_s = unix_s};
    memcpy(row.key, key, sizeof row.key);
    text_copy(row.subject, sizeof row.subject, subject);
    text_copy(row.name, sizeof row.name, name);
    Account *account = append(accounts, &row);
    accounts->stored_count++;
    if (!accounts->services->take_ids) {
        journal_put(accounts->journal, &IDS_TABLE, &(IdsRow){1, accounts->last_id});
    }
    accounts_store(accounts, account);
    return account;
}

void accounts_rename(Accounts *accounts, Account *account, const char *name) {
    text_copy(account->row.name, sizeof account->row.name, name);
    index_name(&account->row);
    accounts_store(accounts, account);
}

void accounts_rekey(Accounts *accounts, Account *account, const uint8_t key[ACCOUNT_KEY_SIZE],
                    const char *subject) {
    memcpy(account->row.key, key, ACCOUNT_KEY_SIZE);
    text_copy(account->row.subject, sizeof account->row.subject, subject);
    accounts_store(accounts, account);
}

void accounts_store(Accounts *accounts, Account *account) {
    account->last_change = journal_put(accounts->journal, &ACCOUNTS_TABLE, &account->row);
}

void accounts_note_login(Accounts *accounts, Account *account, Address from, int64_t unix_s) {
    from.port = 0;
    account->row.last_login_s = unix_s;
    text_copy(account->row.last_address, sizeof account->row.last_address, address_text(from).text);
    if (!accounts->journal->failing) {
        journal_put(accounts->journal, &ACCOUNTS_TABLE, &account->row);
    }
}

void accounts_erase(Accounts *accounts, Account *account) {
    journal_delete(accounts->journal, &ACCOUNTS_TABLE, &account->row, 1);
    accounts->stored_count -= MIN_OF(accounts->stored_count, 1);
    accounts_unload(accounts, account);
}

// --- Words. ---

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
