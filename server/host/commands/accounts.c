// Accounts: finding them, and their roles, keys and end.

#include "base/text.h"
#include "server/game/admin.h"
#include "server/host/access.h"
#include "server/host/api/receipts.h"
#include "server/host/console/audit.h"
#include "server/host/console/call.h"
#include "server/host/names.h"
#include "server/host/safety.h"

#include <stdlib.h>
#include <string.h>

static bool matches(const AccountRow *row, const char *folded_part) {
    if (!folded_part[0] || strcmp(accounts_role_word((Role)row->role), folded_part) == 0 ||
        strcmp(row->last_address, folded_part) == 0) {
        return true;
    }
    char *folded = names_fold(row->name);
    bool has_part = strstr(folded, folded_part) != NULL;
    free(folded);
    return has_part;
}

static bool list_accounts(Call *call) {
    const Accounts *accounts = call->host->accounts;
    char *part = names_fold(argument_rest(call));
    cJSON *array = json_array(call->json, "accounts");
    size_t count = 0;
    for (size_t i = 0; i < accounts_count(accounts); i++) {
        const AccountRow *row = &accounts_at(accounts, i)->row;
        if (!matches(row, part) || count++ >= CONSOLE_ROWS_MAX) {
            continue;
        }
        cJSON *entry = json_object(array, NULL);
        json_integer(entry, "playerId", row->player_id);
        json_text(entry, "name", row->name);
        json_text(entry, "role", accounts_role_word((Role)row->role));
        json_integer(entry, "lastLogin", row->last_login_s);
    }
    free(part);
    call_add_total(call, count);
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
    const Account *holder = accounts_by_key(accounts, key);
    if (holder) {
        return call_fail(call, "that is already the key of %s%s", holder->row.name,
                         holder == call->account ? "" : "; /Erase that account to free it");
    }
    accounts_rekey(accounts, call->account, key, "");
    call_disconnect(call, DISCONNECT_KICKED, "This character has been moved to another key.");
    json_text(call->json, "key", accounts_key_text(key).text);
    return true;
}

// A name that has since gone to another player is theirs.
static void add_name(Redaction *redaction, const Accounts *accounts, const char *name) {
    const Account *holder = accounts_by_name(accounts, name);
    bool is_new = *name && (!holder || holder->row.player_id == redaction->player_id);
    for (size_t i = 0; i < redaction->count; i++) {
        is_new &= strcmp(redaction->names[i], name) != 0;
    }
    if (is_new && redaction->count < REDACTION_NAMES_MAX) {
        text_copy(redaction->names[redaction->count++], sizeof redaction->names[0], name);
    }
}

// The audit log is all that remembers former names: as who acted, and as who was renamed.
static void add_former_names(Redaction *redaction, const Accounts *accounts, const AuditRow *row) {
    if (row->actor_id == redaction->player_id) {
        add_name(redaction, accounts, row->actor);
    }
    if (row->player_id == redaction->player_id && strncmp(row->command, "/Rename ", 8) == 0) {
        Words words = words_split(row->command);
        add_name(redaction, accounts, words.list.count > 1 ? words.list.items[1].text : "");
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
    add_name(redaction, host->accounts, account->row.name); // they may have been renamed meanwhile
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
        add_former_names(&erasure->redaction, call->host->accounts, &rows[i]);
    }
    erasure->query.cursor = page->cursor;
    if (page->cursor.left > 0) {
        call_yield(call, read_audit_page);
    } else {
        call_finish(call, erase_now(call, &erasure->redaction));
    }
}

static bool erase(Call *call) {
    if (!text_equal_nocase(argument_word(call), "confirm")) {
        return call_fail_usage(call);
    }
    Erasure *erasure = memory_alloc(1, sizeof *erasure);
    *erasure = (Erasure){{&AUDIT_TABLE, call->player_id, "actor_id", .limit = INT32_MAX},
                         {.player_id = call->player_id}};
    add_name(&erasure->redaction, call->host->accounts, call->account->row.name);
    call->work = erasure;
    call->free_work = free;
    read_audit_page(call);
    return true;
}

static const Command COMMANDS[] = {
    {"Accounts", "[TEXT...]", ROLE_ADMIN, EFFECT_READS, list_accounts,
     .help = "Lists the accounts, or those with this role, last address or part of a name.",
     .text = "{#accounts}{playerId:6}  {name:-20} {role:-9}  last login "
             "{lastLogin:date}\n{/}" TOTAL_TEXT},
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
