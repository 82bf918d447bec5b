#include "server/host/access.h"

#include "base/text.h"
#include "server/host/access/addresses.h"
#include "server/host/names.h"
#include "server/host/players.h"

#include <sodium.h>
#include <stdlib.h>

struct Access {
    Bans bans;
    Passes passes;
    Addresses addresses;
};

// One login, as it passes through the checks.
typedef struct {
    Host *host;
    const LoginMessage *login;
    const uint8_t *key;
    Address from;
    Account *account;               // NULL while the key is new
    char name[NAME_LENGTH_MAX + 1]; // of the account that there is or will be
    const Pass *pass;               // that it would use up, or NULL
    Admission admission;            // with that pass
    Error *why;
} Attempt;

static const RateLimit GUESS_LIMIT = {GUESS_INTERVAL_S * US_PER_S, GUESS_BURST};

Access *access_create(Journal *journal, RowSource stored) {
    Access *access = memory_alloc(1, sizeof *access);
    bans_load(&access->bans, journal, stored);
    passes_load(&access->passes, journal, stored);
    return access;
}

void access_destroy(Access *access) {
    bans_free(&access->bans);
    passes_free(&access->passes);
    free(access);
}

Bans *access_bans(Access *access) {
    return &access->bans;
}

Passes *access_passes(Access *access) {
    return &access->passes;
}

static DisconnectReason refuse(Error *why, DisconnectReason reason, const char *sentence) {
    error_set(why, "%s", sentence);
    return reason;
}

static DisconnectReason check_ban(const Ban *ban, Error *why) {
    if (!ban) {
        return DISCONNECT_NONE;
    }
    ban_explain(ban, why);
    return DISCONNECT_BANNED;
}

static bool reaches(uint32_t count, uint32_t limit) {
    return limit != 0 && count >= limit;
}

static DisconnectReason check_address_limits(const Host *host, Address from, Error *why) {
    AddressUse use = addresses_use(&host->access->addresses, from);
    if (reaches(use.connections, host->settings->connections_per_address)) {
        return refuse(why, DISCONNECT_ADDRESS_LIMIT,
                      "Too many players are connected from your address.");
    }
    if (reaches(use.half_open, host->settings->half_open_per_address)) {
        return refuse(why, DISCONNECT_ADDRESS_LIMIT,
                      "Too many players are joining from your address. Try again in a moment.");
    }
    return DISCONNECT_NONE;
}

Verdict access_connect(Host *host, uint16_t slot, Address from) {
    Access *access = host->access;
    Verdict verdict = {0};
    verdict.refusal = check_ban(bans_of_address(&access->bans, from, host->unix_s), &verdict.why);
    if (!verdict.refusal && !address_is_loopback(from)) {
        verdict.refusal = check_address_limits(host, from, &verdict.why);
    }
    access->addresses.visitors[slot] =
        (Visitor){from, verdict.refusal ? VISIT_NONE : VISIT_HALF_OPEN};
    return verdict;
}

void access_leave(Host *host, uint16_t slot) {
    host->access->addresses.visitors[slot].stage = VISIT_NONE;
}

static AddressRates *rates_of(const Attempt *attempt) {
    return addresses_rates(&attempt->host->access->addresses, attempt->from);
}

// A client that has only a field for the password can give its invite there.
static void find_admission(Attempt *attempt) {
    const Passes *passes = &attempt->host->access->passes;
    const LoginMessage *login = attempt->login;
    int64_t unix_s = attempt->host->unix_s;
    attempt->admission = attempt->account ? (Admission)attempt->account->row.admission : 0;
    if (attempt->admission != ADMISSION_INVITED) {
        const char *code = login->invite[0] ? login->invite : login->password;
        attempt->pass = passes_find(passes, PASS_INVITE, code, unix_s);
    }
    if (!attempt->pass && !attempt->account) {
        attempt->pass = passes_find(passes, PASS_KEY, accounts_key_text(attempt->key).text, unix_s);
    }
    if (!attempt->pass && !attempt->account) {
        attempt->pass = passes_find(passes, PASS_NAME, login->name, unix_s);
    }
    if (attempt->pass) {
        attempt->admission =
            attempt->pass->kind == PASS_INVITE ? ADMISSION_INVITED : ADMISSION_ALLOWED;
    }
}

static DisconnectReason check_bans(Attempt *attempt) {
    const Bans *bans = &attempt->host->access->bans;
    int64_t unix_s = attempt->host->unix_s;
    const Ban *ban = bans_of_address(bans, attempt->from, unix_s);
    if (!ban && attempt->account) {
        ban = bans_of_player(bans, (uint32_t)attempt->account->row.player_id, unix_s);
    }
    return check_ban(ban, attempt->why);
}

// Both are padded to one length, so the time taken says nothing of the password.
static bool same_password(const char *a, const char *b) {
    char padded_a[PASSWORD_LENGTH_MAX + 1] = {0};
    char padded_b[PASSWORD_LENGTH_MAX + 1] = {0};
    text_copy(padded_a, sizeof padded_a, a);
    text_copy(padded_b, sizeof padded_b, b);
    return sodium_memcmp(padded_a, padded_b, sizeof padded_a) == 0;
}

static const char *spent_invite_note(const Attempt *attempt) {
    return attempt->login->invite[0] ? " Your invite is wrong, used or out of date." : "";
}

static DisconnectReason check_password(Attempt *attempt) {
    const Host *host = attempt->host;
    const char *given = attempt->login->password;
    if (!host->settings->password[0] || attempt->admission == ADMISSION_INVITED) {
        return DISCONNECT_NONE;
    }
    if (!given[0]) {
        error_set(attempt->why, "This server needs a password.%s", spent_invite_note(attempt));
        return DISCONNECT_PASSWORD;
    }
    // Past the limit even the right one is refused, or the answer would still tell them apart.
    Rate *guesses = &rates_of(attempt)->guesses;
    bool is_limited = !address_is_loopback(attempt->from);
    if (is_limited && rate_ready_us(guesses, GUESS_LIMIT) > host->now_us) {
        error_set(attempt->why, "Too many wrong passwords from your address. Wait %d seconds.",
                  GUESS_INTERVAL_S);
        return DISCONNECT_PASSWORD;
    }
    if (same_password(given, host->settings->password)) {
        return DISCONNECT_NONE;
    }
    if (is_limited) {
        rate_allow(guesses, GUESS_LIMIT, host->now_us);
    }
    return refuse(attempt->why, DISCONNECT_PASSWORD, "The password is wrong.");
}

static DisconnectReason check_allow_list(Attempt *attempt) {
    bool is_staff = attempt->account && attempt->account->row.role != ROLE_PLAYER;
    if (!attempt->host->settings->allow_list_only || attempt->admission || is_staff) {
        return DISCONNECT_NONE;
    }
    error_set(attempt->why, "You are not on this server's allow list.%s Your key is %s.",
              spent_invite_note(attempt), accounts_key_text(attempt->key).text);
    return DISCONNECT_NOT_ALLOWED;
}

static DisconnectReason check_name(Attempt *attempt) {
    if (attempt->account) {
        return DISCONNECT_NONE;
    }
    if (!names_clean(attempt->login->name, attempt->name, attempt->why)) {
        return DISCONNECT_BAD_NAME;
    }
    if (accounts_by_name(attempt->host->accounts, attempt->name)) {
        error_set(attempt->why,
                  "The name %s is taken. If it is yours and you have lost its key, ask the "
                  "operator to move it to this one: %s.",
                  attempt->name, accounts_key_text(attempt->key).text);
        return DISCONNECT_NAME_TAKEN;
    }
    return DISCONNECT_NONE;
}

static DisconnectReason check_room(Attempt *attempt) {
    const Host *host = attempt->host;
    OnlinePlayer old_session;
    if (host_player_count(host) < host->settings->max_player_count ||
        (attempt->account &&
         players_find(host, (uint32_t)attempt->account->row.player_id, &old_session))) {
        return DISCONNECT_NONE;
    }
    error_set(attempt->why, "The server is full: its limit is %u.",
              host->settings->max_player_count);
    return DISCONNECT_FULL;
}

static DisconnectReason check_storage(Attempt *attempt) {
    const Journal *journal = &attempt->host->journal;
    bool needs_commit =
        !attempt->account || attempt->pass || attempt->account->last_change > journal->committed;
    if (journal->failing && needs_commit) {
        return refuse(attempt->why, DISCONNECT_STORAGE,
                      "The server cannot save just now, so it takes no new players. Try again "
                      "later.");
    }
    return DISCONNECT_NONE;
}

// Counts one against the address, which may have twice as many at once as it may have connections.
static bool is_within_rate(const Attempt *attempt, Rate *rate, uint64_t interval_s) {
    const Host *host = attempt->host;
    RateLimit limit = {interval_s * US_PER_S, 2 * host->settings->connections_per_address};
    return limit.burst == 0 || address_is_loopback(attempt->from) ||
           rate_allow(rate, limit, host->now_us);
}

static DisconnectReason check_new_account_rate(Attempt *attempt) {
    if (attempt->account ||
        is_within_rate(attempt, &rates_of(attempt)->new_accounts, NEW_ACCOUNT_INTERVAL_S)) {
        return DISCONNECT_NONE;
    }
    return refuse(attempt->why, DISCONNECT_ADDRESS_LIMIT,
                  "Too many new players have come from your address. Try again in a minute.");
}

// Each login is news to everyone in range, and so is its end.
static DisconnectReason check_login_rate(Attempt *attempt) {
    if (is_within_rate(attempt, &rates_of(attempt)->logins, LOGIN_INTERVAL_S)) {
        return DISCONNECT_NONE;
    }
    return refuse(attempt->why, DISCONNECT_ADDRESS_LIMIT,
                  "Your address has logged in too often. Try again in a moment.");
}

static Account *admit(const Attempt *attempt) {
    Host *host = attempt->host;
    Account *account = attempt->account;
    if (!account) {
        account = accounts_add(host->accounts, attempt->key, attempt->name, host->unix_s);
    }
    if (attempt->pass) {
        account->row.admission = attempt->admission;
        accounts_store(host->accounts, account);
        passes_remove(&host->access->passes, attempt->pass);
    }
    accounts_note_login(host->accounts, account, attempt->from, host->unix_s);
    return account;
}

Verdict access_login(Host *host, uint16_t slot, const uint8_t key[ACCOUNT_KEY_SIZE],
                     const LoginMessage *login) {
    // A stranger learns nothing of names or numbers before the password.
    static DisconnectReason (*const CHECKS[])(Attempt *) = {
        check_bans, check_password, check_allow_list,       check_name,
        check_room, check_storage,  check_new_account_rate, check_login_rate};

    Visitor *visitor = &host->access->addresses.visitors[slot];
    Verdict verdict = {0};
    Attempt attempt = {.host = host,
                       .login = login,
                       .key = key,
                       .from = visitor->from,
                       .account = accounts_by_key(host->accounts, key),
                       .why = &verdict.why};
    find_admission(&attempt);
    for (size_t i = 0; i < COUNT_OF(CHECKS) && !verdict.refusal; i++) {
        verdict.refusal = CHECKS[i](&attempt);
    }
    if (!verdict.refusal) {
        const Account *account = admit(&attempt);
        verdict.player_id = (uint32_t)account->row.player_id;
        verdict.after = account->last_change;
        visitor->stage = VISIT_LOGGED_IN;
    }
    return verdict;
}
