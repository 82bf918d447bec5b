#include "server/host/access.h"

#include "base/text.h"
#include "server/host/access/password.h"
#include "server/host/access/tickets.h"
#include "server/host/host_state.h"
#include "server/host/names.h"
#include "server/host/worlds/travel.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

// Rates are kept for this many buckets of addresses in each family, and of accounts, so their
// memory is fixed.
enum {
    ADDRESS_BUCKET_BITS = 12,
    ACCOUNT_BUCKETS = 4096
};

typedef struct {
    Rate guesses;
    Rate new_accounts;
    Rate logins;
} AddressRates;

typedef enum {
    VISIT_NONE,
    VISIT_HALF_OPEN,
    VISIT_PENDING, // half open, with a login in the queue
    VISIT_LOGGED_IN
} VisitStage;

typedef struct {
    Address from;
    bool is_local; // known to be on this machine
    VisitStage stage;
    uint64_t gives_up_us; // 0 until its login has had to wait
    bool was_throttled;
    // So that a login which has to wait for the database pays for neither twice.
    bool has_given_password;
    bool is_counted;
    uint32_t new_id;    // for the account that it is to make; or 0
    Ticket *ticket;     // until it has logged in; NULL for a guest
    uint32_t player_id; // from then on
} Visitor;

// A LoginMessage borrows its text from a packet, so one that waits needs a copy.
typedef struct {
    uint16_t slot;
    LoginMessage login;
    char name[NAME_LENGTH_MAX + 1];
    char password[PASSWORD_LENGTH_MAX + 1];
    char invite[PASSWORD_LENGTH_MAX + 1];
    char avatar[AVATAR_LENGTH_MAX + 1];
} PendingLogin;

typedef ARRAY(PendingLogin) LoginQueue;

struct Access {
    Bans bans;
    Passes passes;
    PasswordChecker checker;
    bool has_ticket_news;
    LoginQueue pending;          // oldest first, and at most one for each slot
    uint64_t retry_us;           // none of those can go further sooner, unless there is news
    Visitor visitors[PEERS_MAX]; // by slot
    AddressRates ipv4_rates[1 << ADDRESS_BUCKET_BITS];
    AddressRates ipv6_rates[1 << ADDRESS_BUCKET_BITS];
    AddressRates loopback_rates;
    Rate own_guesses[ACCOUNT_BUCKETS];
};

// One login, as it passes through the checks.
typedef struct {
    Host *host;
    const LoginMessage *login;
    const uint8_t *device_key;
    uint8_t key[ACCOUNT_KEY_SIZE]; // of the account: the device's, or the one for the subject
    char subject[SUBJECT_LENGTH_MAX + 1]; // empty for a guest
    uint32_t vouched_id; // of a traveller, whose session outlasts their ticket; or 0
    Visitor *visitor;
    Fetch *fetch;
    const AccountRow *account;      // NULL while the key is new
    char name[NAME_LENGTH_MAX + 1]; // of the account that there is or will be
    const Pass *pass;               // that it would use up, or NULL
    Admission admission;            // with that pass
    uint64_t retry_us;              // if it has to wait; or else 0
    Error *why;
} Attempt;

Access *access_create(Journal *journal, RowSource stored, uint64_t now_us) {
    Access *access = memory_alloc(1, sizeof *access);
    bans_load(&access->bans, journal, stored, now_us);
    passes_load(&access->passes, journal, stored, now_us);
    access->retry_us = NEVER_US;
    return access;
}

void access_destroy(Access *access) {
    for (size_t slot = 0; slot < PEERS_MAX; slot++) {
        ticket_release(access->visitors[slot].ticket);
    }
    bans_free(&access->bans);
    passes_free(&access->passes);
    free(access->pending.items);
    sodium_memzero(&access->checker, sizeof access->checker);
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

static bool is_same_site(Address a, Address b) {
    return !address_is_ipv4(a) && !address_is_ipv4(b) && memcmp(a.ip, b.ip, 48 / 8) == 0;
}

static DisconnectReason check_address_limits(const Host *host, Address from, Error *why) {
    uint32_t connections = 0;
    uint32_t half_open = 0;
    uint32_t from_site = 0;
    for (size_t slot = 0; slot < PEERS_MAX; slot++) {
        const Visitor *visitor = &host->access->visitors[slot];
        if (visitor->stage == VISIT_NONE || visitor->is_local) {
            continue;
        }
        from_site += is_same_site(visitor->from, from) ? 1 : 0;
        if (address_same_subscriber(visitor->from, from)) {
            connections++;
            half_open += visitor->stage != VISIT_LOGGED_IN ? 1 : 0;
        }
    }
    if (reaches(connections, host->settings->connections_per_address) ||
        reaches(from_site / ADDRESSES_PER_SITE, host->settings->connections_per_address)) {
        return refuse(why, DISCONNECT_ADDRESS_LIMIT,
                      "Too many players are connected from your address.");
    }
    if (reaches(half_open, host->settings->half_open_per_address)) {
        return refuse(why, DISCONNECT_ADDRESS_LIMIT,
                      "Too many players are joining from your address. Try again in a moment.");
    }
    return DISCONNECT_NONE;
}

Verdict access_connect(Host *host, uint16_t slot, const TransportPeer *peer) {
    Access *access = host->access;
    Address from = peer->address;
    bool is_local = address_is_loopback(from) && !peer->may_be_proxied;
    Verdict verdict = {0};
    verdict.refusal = check_ban(bans_of_address(&access->bans, from, host->unix_s), &verdict.why);
    if (!verdict.refusal && !is_local) {
        verdict.refusal = check_address_limits(host, from, &verdict.why);
    }
    access->visitors[slot] = (Visitor){.from = from,
                                       .is_local = is_local,
                                       .stage = verdict.refusal ? VISIT_NONE : VISIT_HALF_OPEN};
    return verdict;
}

void access_add_ticket_part(Host *host, uint16_t slot, const Record *part) {
    Visitor *visitor = &host->access->visitors[slot];
    if (visitor->stage == VISIT_HALF_OPEN) {
        visitor->ticket =
            visitor->ticket ? visitor->ticket : ticket_create(&host->access->has_ticket_news);
        ticket_append(visitor->ticket, part->body, part->size);
    }
}

uint32_t access_leave(Host *host, uint16_t slot) {
    LoginQueue *queue = &host->access->pending;
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++) {
        if (queue->items[i].slot != slot) {
            queue->items[kept++] = queue->items[i];
        }
    }
    queue->count = kept;
    Visitor left = host->access->visitors[slot];
    host->access->visitors[slot] = (Visitor){.stage = VISIT_NONE};
    ticket_release(left.ticket);
    if (left.player_id != 0) {
        residents_unpin(host->residents, left.player_id, PIN_PLAIN);
    }
    return left.player_id;
}

// Other addresses may share them.
static AddressRates *rates_of(const Attempt *attempt) {
    Access *access = attempt->host->access;
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15; // spreads neighbours over the buckets
    Address from = attempt->visitor->from;
    uint64_t hash = network_bucket_key(from) * golden_ratio;
    AddressRates *buckets = address_is_ipv4(from) ? access->ipv4_rates : access->ipv6_rates;
    return attempt->visitor->is_local ? &access->loopback_rates
                                      : &buckets[hash >> (64 - ADDRESS_BUCKET_BITS)];
}

// A client that has only a field for the password can give its invite there.
static void find_admission(Attempt *attempt) {
    const Passes *passes = &attempt->host->access->passes;
    const LoginMessage *login = attempt->login;
    int64_t unix_s = attempt->host->unix_s;
    attempt->admission = attempt->account ? (Admission)attempt->account->admission : 0;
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
    const Ban *ban = bans_of_address(bans, attempt->visitor->from, unix_s);
    if (!ban && attempt->account) {
        ban = bans_of_player(bans, BAN_JOINING, (uint32_t)attempt->account->player_id, unix_s);
    } else if (!ban) {
        ban = bans_of_erased_key(bans, attempt->key, unix_s);
        ban = ban ? ban : bans_of_erased_key(bans, attempt->device_key, unix_s);
    }
    return check_ban(ban, attempt->why);
}

static const char *spent_invite_note(const Attempt *attempt) {
    return attempt->login->invite[0] ? " Your invite is wrong, used or out of date." : "";
}

// Puts the login off, unless it has waited long enough. Either way its caller must refuse it,
// which ends the checks.
static void put_off(Attempt *attempt, uint64_t retry_us) {
    uint64_t now_us = attempt->host->now_us;
    Visitor *visitor = attempt->visitor;
    if (visitor->gives_up_us == 0) {
        visitor->gives_up_us = now_us + LOGIN_WAIT_MAX_S * US_PER_S;
    }
    if (now_us < visitor->gives_up_us) {
        attempt->retry_us = MIN_OF(retry_us, visitor->gives_up_us);
    }
}

static DisconnectReason wait_until(Attempt *attempt, uint64_t retry_us) {
    put_off(attempt, retry_us);
    return refuse(attempt->why, DISCONNECT_PASSWORD,
                  "Too many passwords are being tried on this server. Try again in a moment.");
}

static DisconnectReason check_ticket(Attempt *attempt) {
    const Host *host = attempt->host;
    const Settings *settings = host->settings;
    Ticket *ticket = attempt->visitor->ticket;
    bool takes_tickets = settings->ticket_keys[0] != '\0';
    if (!ticket) {
        return !takes_tickets || settings->allow_guests
                   ? DISCONNECT_NONE
                   : refuse(attempt->why, DISCONNECT_TICKET,
                            "This server needs a login ticket. Sign in to the game first.");
    }
    if (!takes_tickets) {
        return refuse(attempt->why, DISCONNECT_TICKET,
                      "This server is not set up for login tickets.");
    }
    if (!ticket_is_ready(ticket, &host->services)) {
        put_off(attempt, NEVER_US);
        return refuse(attempt->why, DISCONNECT_TIMEOUT,
                      "The server is too busy to check your ticket. Try again in a moment.");
    }
    DisconnectReason refusal =
        ticket_judge(ticket, settings, host->unix_s, attempt->subject, attempt->why);
    if (refusal == DISCONNECT_TICKET_EXPIRED) {
        attempt->vouched_id =
            reservations_player_of(travel_reservations(host->travel), attempt->device_key);
    }
    return attempt->vouched_id ? DISCONNECT_NONE : refusal;
}

// A subject with no account yet takes over that of the guest who has played on this device.
static DisconnectReason find_account(Attempt *attempt) {
    const Host *host = attempt->host;
    memcpy(attempt->key, attempt->device_key, sizeof attempt->key);
    if (attempt->subject[0]) {
        ticket_account_key(host->settings, attempt->subject, attempt->key);
    }
    if (attempt->vouched_id) {
        attempt->account = fetch_row_by_id(attempt->fetch, attempt->vouched_id);
        find_admission(attempt);
        return attempt->account ? DISCONNECT_NONE : DISCONNECT_TICKET_EXPIRED;
    }
    const AccountRow *by_subject = fetch_row_by_key(attempt->fetch, attempt->key);
    attempt->account =
        by_subject ? by_subject : fetch_row_by_key(attempt->fetch, attempt->device_key);
    find_admission(attempt);
    return DISCONNECT_NONE;
}

static bool links_guest(const Attempt *attempt) {
    return attempt->account && attempt->subject[0] && !attempt->account->subject[0];
}

static DisconnectReason check_password(Attempt *attempt) {
    static const RateLimit ACCOUNT_LIMIT = {ACCOUNT_GUESS_INTERVAL_S * US_PER_S,
                                            ACCOUNT_GUESS_BURST};
    const Host *host = attempt->host;
    const char *given = attempt->login->password;
    if (!host->settings->password[0] || attempt->admission == ADMISSION_INVITED ||
        attempt->visitor->has_given_password) {
        return DISCONNECT_NONE;
    }
    if (!given[0]) {
        error_set(attempt->why, "This server needs a password.%s", spent_invite_note(attempt));
        return DISCONNECT_PASSWORD;
    }

    // Past the limit not even the right one is looked at, or the answer would tell them apart.
    bool is_loopback = attempt->visitor->is_local;
    uint64_t interval_s = is_loopback ? LOOPBACK_GUESS_INTERVAL_S : GUESS_INTERVAL_S;
    RateLimit limit = {interval_s * US_PER_S, GUESS_BURST};
    Rate *guesses = &rates_of(attempt)->guesses;
    Rate *own = attempt->account
                    ? &host->access->own_guesses[attempt->account->player_id % ACCOUNT_BUCKETS]
                    : NULL;
    bool has_own_try = own && rate_ready_us(own, ACCOUNT_LIMIT) <= host->now_us;
    if (!has_own_try && rate_ready_us(guesses, limit) > host->now_us) {
        if (is_loopback) {
            attempt->visitor->was_throttled = true;
            return wait_until(attempt, rate_ready_us(guesses, limit));
        }
        error_set(attempt->why, "Too many wrong passwords from your address. Wait %d seconds.",
                  GUESS_INTERVAL_S);
        return DISCONNECT_PASSWORD;
    }

    GuessResult result =
        password_check(&host->access->checker, host->settings, &host->services, given);
    attempt->visitor->has_given_password = result == GUESS_RIGHT;
    if (result != GUESS_WRONG) {
        return result == GUESS_RIGHT ? DISCONNECT_NONE : wait_until(attempt, NEVER_US);
    }
    rate_allow(guesses, limit, host->now_us);
    if (own) {
        rate_allow(own, ACCOUNT_LIMIT, host->now_us);
    }
    error_set(attempt->why, "The password is wrong.%s",
              attempt->visitor->was_throttled
                  ? " Too many wrong passwords have come from your address, so each has to wait."
                  : "");
    return DISCONNECT_PASSWORD;
}

static DisconnectReason check_allow_list(Attempt *attempt) {
    bool is_staff = attempt->account && attempt->account->role != ROLE_PLAYER;
    if (!attempt->host->settings->allow_list_only || attempt->admission || is_staff) {
        return DISCONNECT_NONE;
    }
    error_set(attempt->why, "You are not on this server's allow list.%s Your key is %s.",
              spent_invite_note(attempt), accounts_key_text(attempt->key).text);
    return DISCONNECT_NOT_ALLOWED;
}

DisconnectReason access_check_name(Fetch *fetch, const char *typed, uint32_t own_id,
                                   char name[NAME_LENGTH_MAX + 1], Error *why) {
    if (!names_clean(typed, name, why)) {
        return DISCONNECT_BAD_NAME;
    }
    const AccountRow *holder = fetch_row_by_name(fetch, name);
    const AccountRow *alike = fetch_row_alike(fetch, name, own_id);
    if (fetch->status != FETCH_OK) {
        return DISCONNECT_STORAGE;
    }
    if (holder && holder->player_id != own_id) {
        error_set(why, "The name %s is taken.", holder->name);
        return DISCONNECT_NAME_TAKEN;
    }
    if (names_is_reserved(name, fetch->host->settings->server_name) ||
        strncmp(name, SUBJECT_PREFIX, strlen(SUBJECT_PREFIX)) == 0) {
        error_set(why, "The name %s could be taken for the server or its staff.", name);
        return DISCONNECT_BAD_NAME;
    }
    if (alike) {
        error_set(why, "The name %s looks too much like another player's.", name);
        return DISCONNECT_NAME_TAKEN;
    }
    return DISCONNECT_NONE;
}

// An account keeps its name, even one that a newcomer would now be refused.
static DisconnectReason check_name(Attempt *attempt) {
    if (attempt->account) {
        return DISCONNECT_NONE;
    }
    DisconnectReason refusal =
        access_check_name(attempt->fetch, attempt->login->name, 0, attempt->name, attempt->why);
    if (refusal == DISCONNECT_NAME_TAKEN && !attempt->subject[0] &&
        fetch_row_by_name(attempt->fetch, attempt->name)) {
        error_set(attempt->why,
                  "%s If it is yours and you have lost its key, ask the operator to move it to "
                  "this one: %s.",
                  attempt->why->message, accounts_key_text(attempt->key).text);
    }
    return refusal;
}

static DisconnectReason check_room(Attempt *attempt) {
    const Host *host = attempt->host;
    OnlinePlayer already_online;
    uint32_t player_id = attempt->account ? (uint32_t)attempt->account->player_id : 0;
    if (reservations_leave_room(travel_reservations(host->travel), host, player_id) ||
        players_find(host->players, player_id, &already_online)) {
        return DISCONNECT_NONE;
    }
    error_set(attempt->why, "The server is full: its limit is %u.",
              host->settings->max_player_count);
    return DISCONNECT_FULL;
}

static DisconnectReason check_storage(Attempt *attempt) {
    const Journal *journal = &attempt->host->journal;
    const Account *resident =
        attempt->account
            ? accounts_by_id(attempt->host->accounts, (uint32_t)attempt->account->player_id)
            : NULL;
    bool needs_commit = host_is_shared(attempt->host) || !attempt->account || attempt->pass ||
                        links_guest(attempt) ||
                        (resident && resident->last_change > journal->committed);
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
    return limit.burst == 0 || attempt->visitor->is_local || attempt->visitor->is_counted ||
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
        attempt->visitor->is_counted = true;
        return DISCONNECT_NONE;
    }
    return refuse(attempt->why, DISCONNECT_ADDRESS_LIMIT,
                  "Your address has logged in too often. Try again in a moment.");
}

// The last two steps come only for a login that nothing else refuses, since they may cost other
// worlds something.

static DisconnectReason claim_identity(Attempt *attempt) {
    if (attempt->account) {
        if (links_guest(attempt)) {
            fetch_claim(attempt->fetch, NULL, attempt->key);
        }
        return DISCONNECT_NONE;
    }
    Accounts *accounts = attempt->host->accounts;
    Visitor *visitor = attempt->visitor;
    const bool *awaited = visitor->new_id == 0 ? accounts_need_id(accounts) : NULL;
    if (awaited) {
        fetch_await(attempt->fetch, awaited);
        return DISCONNECT_NONE;
    }
    visitor->new_id = visitor->new_id != 0 ? visitor->new_id : accounts_take_id(accounts);
    fetch_player(attempt->fetch, &(AccountRow){.player_id = visitor->new_id});
    fetch_claim(attempt->fetch, attempt->name, attempt->key);
    return DISCONNECT_NONE;
}

static DisconnectReason load_player(Attempt *attempt) {
    const Account *account = fetch_player(attempt->fetch, attempt->account);
    const PlayerBlocks *blocks =
        blocks_of(attempt->host->blocks, account ? (uint32_t)account->row.player_id : 0);
    for (size_t i = 0; i < blocks->blocked.count; i++) {
        fetch_row_by_id(attempt->fetch, blocks->blocked.items[i]);
    }
    return DISCONNECT_NONE;
}

static Account *admit(const Attempt *attempt) {
    Host *host = attempt->host;
    Account *account = fetch_player(attempt->fetch, attempt->account);
    if (!account) {
        account = accounts_add(host->accounts, attempt->visitor->new_id, attempt->key,
                               attempt->subject, attempt->name, host->unix_s);
        feed_add(&host->journal, host->unix_s, "playerCreated", (uint32_t)account->row.player_id,
                 NULL);
    } else if (links_guest(attempt)) {
        accounts_rekey(host->accounts, account, attempt->key, attempt->subject);
        feed_add(&host->journal, host->unix_s, "playerLinked", (uint32_t)account->row.player_id,
                 NULL);
    }
    if (attempt->pass) {
        account->row.admission = attempt->admission;
        accounts_store(host->accounts, account);
        passes_remove(&host->access->passes, attempt->pass);
    }
    residents_pin(host->residents, (uint32_t)account->row.player_id, PIN_PLAIN);
    accounts_note_login(host->accounts, account, attempt->visitor->from, host->unix_s);
    return account;
}

static void enqueue(const Attempt *attempt, uint16_t slot) {
    Access *access = attempt->host->access;
    PendingLogin pending = {.slot = slot, .login = *attempt->login};
    text_copy(pending.name, sizeof pending.name, attempt->login->name);
    text_copy(pending.password, sizeof pending.password, attempt->login->password);
    text_copy(pending.invite, sizeof pending.invite, attempt->login->invite);
    text_copy(pending.avatar, sizeof pending.avatar, attempt->login->appearance.avatar);
    ARRAY_PUSH(&access->pending, pending);
    if (attempt->retry_us != 0) {
        access->retry_us = MIN_OF(access->retry_us, attempt->retry_us);
    }
    attempt->visitor->stage = VISIT_PENDING;
}

Verdict access_login(Host *host, uint16_t slot, const uint8_t key[ACCOUNT_KEY_SIZE],
                     const LoginMessage *login) {
    // A stranger learns nothing of names or numbers before the password.
    static DisconnectReason (*const CHECKS[])(Attempt *) = {
        check_ticket,           find_account,     check_bans,     check_password,
        check_allow_list,       check_name,       check_room,     check_storage,
        check_new_account_rate, check_login_rate, claim_identity, load_player};

    Visitor *visitor = &host->access->visitors[slot];
    assert(visitor->stage == VISIT_HALF_OPEN || visitor->stage == VISIT_PENDING);
    if (visitor->stage == VISIT_PENDING) {
        return (Verdict){.refusal = DISCONNECT_PROTOCOL, .why = {"Your game logged in twice."}};
    }
    Verdict verdict = {0};
    Fetch *fetch = &host->fetches[slot];
    fetch_begin(fetch, host);
    fetch->pin_kind = PIN_TAKING_OVER;
    Attempt attempt = {host, login, key, .visitor = visitor, .fetch = fetch, .why = &verdict.why};
    for (size_t i = 0; i < COUNT_OF(CHECKS) && !verdict.refusal && fetch->status == FETCH_OK; i++) {
        verdict.refusal = CHECKS[i](&attempt);
    }
    if (attempt.retry_us != 0 || fetch->status == FETCH_WAITING) {
        enqueue(&attempt, slot);
        return (Verdict){.is_pending = true};
    }
    if (fetch->status == FETCH_FAILED) {
        log_event(&host->log, LOG_LEVEL_WARNING, (LogFields){.event = "storage"},
                  "cannot load a player who logs in: %s", fetch->failure.message);
        verdict.refusal =
            refuse(&verdict.why, DISCONNECT_STORAGE,
                   "The server cannot load your character just now. Try again later.");
    }
    if (!verdict.refusal) {
        const Account *account = admit(&attempt);
        verdict.player_id = (uint32_t)account->row.player_id;
        // Only a commit shows that this world has not been fenced since it loaded them.
        verdict.after =
            host_is_shared(host) ? journal_latest(&host->journal) : account->last_change;
        visitor->stage = VISIT_LOGGED_IN;
        visitor->player_id = verdict.player_id;
        ticket_release(visitor->ticket);
        visitor->ticket = NULL;
    }
    return verdict;
}

// Those that must wait on go back into the queue, in the same order.
static void retry_pending(Host *host, LoginRetry *retry) {
    Access *access = host->access;
    LoginQueue queue = access->pending;
    access->pending = (LoginQueue){0};
    access->retry_us = NEVER_US;
    access->checker.has_news = access->has_ticket_news = false;
    for (size_t i = 0; i < queue.count; i++) {
        PendingLogin *pending = &queue.items[i];
        Visitor *visitor = &access->visitors[pending->slot];
        if (visitor->stage == VISIT_PENDING && !fetch_is_ready(&host->fetches[pending->slot])) {
            ARRAY_PUSH(&access->pending, *pending);
        } else if (visitor->stage == VISIT_PENDING) {
            visitor->stage = VISIT_HALF_OPEN;
            pending->login.name = pending->name;
            pending->login.password = pending->password;
            pending->login.invite = pending->invite;
            pending->login.appearance.avatar = pending->avatar;
            retry(host, pending->slot, &pending->login);
        }
    }
    free(queue.items);
}

static bool has_fetched_any(const Host *host) {
    const LoginQueue *queue = &host->access->pending;
    for (size_t i = 0; i < queue->count; i++) {
        const Fetch *fetch = &host->fetches[queue->items[i].slot];
        if (fetch->status == FETCH_WAITING && fetch_is_ready(fetch)) {
            return true;
        }
    }
    return false;
}

uint64_t access_update(Host *host, LoginRetry *retry) {
    Access *access = host->access;
    if (access->checker.has_news || access->has_ticket_news || host->now_us >= access->retry_us ||
        has_fetched_any(host)) {
        retry_pending(host, retry);
    }
    uint64_t next_us =
        access->checker.has_news || has_fetched_any(host) ? host->now_us : access->retry_us;
    if (host->stopping) {
        return next_us;
    }
    uint64_t bans_us = bans_update(&access->bans, host->now_us);
    uint64_t passes_us = passes_update(&access->passes, host->now_us);
    return MIN_OF(next_us, MIN_OF(bans_us, passes_us));
}
