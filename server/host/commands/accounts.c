// Accounts: finding them, and their roles, keys and end.

#include "base/text.h"
#include "server/game/admin.h"
#include "server/host/access.h"
#include "server/host/api/receipts.h"
#include "server/host/console/audit.h"
#include "server/host/console/listing.h"
#include "server/host/names.h"
#include "server/host/safety.h"

#include <stdlib.h>
#include <string.h>

static void describe_account(const AccountRow *row, cJSON *json) {
    json_integer(json, "playerId", row->player_id);
    json_text(json, "name", row->name);
    json_text(json, "role", accounts_role_word((Role)row->role));
    json_integer(json, "lastLogin", row->last_login_s);
}

static void finish_accounts(Call *call, size_t total) {
    call_end_array(call);
    call_add_total(call, total);
    call_finish(call, true);
}

static bool list_accounts(Call *call) {
    AccountListing listing = {
        "accounts", .text = names_fold_to_store(argument_rest(call)), describe_account,
        "{playerId:6}  {name:-20} {role:-9}  last login {lastLogin:date}", finish_accounts};
    if (listing.text.text[0]) {
        listing.any[0] = (Condition){"folded_name", .comparison = COMPARE_CONTAINS};
        listing.any[1] = (Condition){"last_address", .comparison = COMPARE_EQUAL};
    }
    for (Role role = ROLE_PLAYER; role <= ROLE_ADMIN; role++) {
        if (strcmp(listing.text.text, accounts_role_word(role)) == 0) {
            listing.any[2] = (Condition){"role", .integer = role};
        }
    }
    listing_start(call, &listing);
    return true;
}

static bool set_role(Call *call) {
    const char *word = argument_word(call);
    for (Role role = ROLE_PLAYER; role <= ROLE_ADMIN; role++) {
        if (text_equal_nocase(word, accounts_role_word(role))) {
            Error sentence;
            error_set(&sentence, "Your role is now %s.%s", accounts_role_word(role),
                      role == ROLE_PLAYER ? "" : " Type /Help for your commands.");
            call->account->row.role = role;
            accounts_store(call->host->accounts, call->account);
            cJSON *fields = cJSON_CreateObject();
            json_text(fields, "role", accounts_role_word(role));
            feed_add(&call->host->journal, call->host->unix_s, "roleChanged", call->player_id,
                     fields);
            call_notify(call, "role", sentence.message);
            json_text(call->json, "role", accounts_role_word(role));
            return true;
        }
    }
    return call_fail_usage(call);
}

static bool rekey(Call *call) {
    Accounts *accounts = call->host->accounts;
    uint8_t key[ACCOUNT_KEY_SIZE];
    if (!accounts_parse_key(argument_word(call), key)) {
        return call_fail(call,
                         "KEY is %d hexadecimal digits; a player reads theirs in the refusal when "
                         "they try to join under their old name",
                         2 * ACCOUNT_KEY_SIZE);
    }
    const AccountRow *holder =
        fetch_claim(&call->fetch, NULL, key) ? fetch_row_by_key(&call->fetch, key) : NULL;
    if (!call_has_all(call)) {
        return false;
    }
    if (holder) {
        return call_fail(call, "that is already the key of %s%s", holder->name,
                         holder->player_id == call->player_id ? ""
                                                              : "; /Erase that account to free it");
    }
    accounts_rekey(accounts, call->account, key, "");
    call_disconnect(call, DISCONNECT_KICKED, "This character has been moved to another key.");
    json_text(call->json, "key", accounts_key_text(key).text);
    return true;
}

static void add_name(Redaction *redaction, const char *name) {
    bool is_new = *name;
    for (size_t i = 0; i < redaction->count; i++) {
        is_new &= strcmp(redaction->names[i], name) != 0;
    }
    if (is_new && redaction->count < REDACTION_NAMES_MAX) {
        text_copy(redaction->names[redaction->count++], sizeof redaction->names[0], name);
    }
}

// The audit log is all that remembers former names: as who acted, and as who was renamed.
static void add_former_names(Redaction *redaction, const AuditRow *row) {
    if (row->actor_id == redaction->player_id) {
        add_name(redaction, row->actor);
    }
    if (row->player_id == redaction->player_id && strncmp(row->command, "/Rename ", 8) == 0) {
        Words words = words_split(row->command);
        add_name(redaction, words.list.count > 1 ? words.list.items[1].text : "");
        words_free(&words);
    }
}

// The names are gathered from the audit log, a page at a time, before anything is erased.
typedef struct {
    LogQuery query;
    Redaction redaction;
} Erasure;

static bool erase_now(Call *call, Redaction *redaction) {
    Host *host = call->host;
    Account *account = accounts_by_id(host->accounts, call->player_id);
    if (!account) {
        return call_fail(call, "they are erased already");
    }
    call_disconnect(call, DISCONNECT_KICKED, "Your account has been erased.");
    if (!admin_erase(host->game, call->player_id, &call->error)) {
        return false;
    }
    add_name(redaction, account->row.name); // they may have been renamed meanwhile
    Bans *bans = access_bans(host->access);
    const Ban *ban = bans_of_player(bans, BAN_JOINING, call->player_id, host->unix_s);
    json_bool(call->json, "banned", ban != NULL);
    if (ban) {
        json_until(call->json, "until", ban->until_s);
    }
    bans_erase_account(bans, &account->row, redaction);
    passes_erase_account(access_passes(host->access), &account->row, redaction);
    safety_erase_player(host, redaction);
    audit_erase(&host->journal, redaction);
    receipts_erase_player(&host->journal, redaction);
    feed_erase_player(&host->journal, host->unix_s, call->player_id);
    accounts_erase(host->accounts, account);
    journal_scrub(&host->journal);
    names_redact_actor(redaction, call->actor.name); // an admin may erase themselves
    text_format(call->audited, sizeof call->audited, "#%u", call->player_id);
    return true;
}

// A name that has since gone to another player is theirs.
static void erase_unclaimed_names(Call *call) {
    const Redaction *had = &((const Erasure *)call->work)->redaction;
    Redaction redaction = {.player_id = call->player_id};
    for (size_t i = 0; i < had->count; i++) {
        const AccountRow *holder = fetch_row_by_name(&call->fetch, had->names[i]);
        if (!holder || holder->player_id == call->player_id) {
            add_name(&redaction, had->names[i]);
        }
    }
    if (call->fetch.status != FETCH_WAITING) {
        call_finish(call, call_has_all(call) && erase_now(call, &redaction));
    }
}

static void gather_names(void *request, const LogPage *page, const char *failure);

static void read_audit_page(Call *call) {
    const Services *services = &call->host->services;
    const Erasure *erasure = call->work;
    call_defer(call);
    services->read_log(services->context, &erasure->query, gather_names, call);
}

static void gather_names(void *request, const LogPage *page, const char *failure) {
    Call *call = request;
    Erasure *erasure = call->work;
    if (failure) {
        call_finish(
            call, call_fail_as(call, FAILURE_UNAVAILABLE, "cannot read the database: %s", failure));
        return;
    }
    const AuditRow *rows = (const void *)page->rows.data;
    for (size_t i = 0; i < page->rows.size / sizeof *rows; i++) {
        add_former_names(&erasure->redaction, &rows[i]);
    }
    erasure->query.cursor = page->cursor;
    call_yield(call, page->cursor.left > 0 ? read_audit_page : erase_unclaimed_names);
}

static bool erase(Call *call) {
    if (!text_equal_nocase(argument_word(call), "confirm")) {
        return call_fail_usage(call);
    }
    Erasure *erasure = memory_alloc(1, sizeof *erasure);
    *erasure = (Erasure){{&AUDIT_TABLE, call->player_id, "actor_id", .limit = INT32_MAX},
                         {.player_id = call->player_id}};
    add_name(&erasure->redaction, call->account->row.name);
    call->work = erasure;
    call->free_work = free;
    fetch_renew(&call->fetch);
    read_audit_page(call);
    return true;
}

static const Command COMMANDS[] = {
    {"Accounts", "[TEXT...]", ROLE_ADMIN, EFFECT_READS, list_accounts,
     .help = "Lists the accounts, or those with this role, last address or part of a name.",
     .text = TOTAL_TEXT, .uses_database = true},
    {"Role", "NAME player|moderator|admin", ROLE_ADMIN, EFFECT_CHANGES, set_role,
     .help = "Says which commands a player may type in chat.",
     .text = "The role of {$player} is now {role}."},
    {"Rekey", "NAME KEY", ROLE_ADMIN, EFFECT_CHANGES, rekey,
     .help = "Moves a character to a new key, when the old one is lost.",
     .text = "{$player} now logs in with that key, and the old one no longer works."},
    {"Erase", "NAME confirm", ROLE_ADMIN, EFFECT_CHANGES, erase,
     .help = "Deletes an account, its character and its history, for good. A ban stays.",
     .text = "Erased {$player}. Older backups and logs still hold their data."
             "{?banned}\nTheir key stays banned" UNTIL_TEXT "; /Unban #{playerId} lifts that.{/}",
     .uses_database = true},
};

const CommandGroup ACCOUNT_COMMANDS = {"Accounts", COMMANDS, COUNT_OF(COMMANDS)};
