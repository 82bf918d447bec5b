#include "server/host/access/bans.h"

#include "server/host/dates.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static const Column COLUMNS[] = {
    COLUMN(Ban, scope, COLUMN_INTEGER),   COLUMN(Ban, player_id, COLUMN_INTEGER),
    COLUMN(Ban, network, COLUMN_INTEGER), COLUMN(Ban, prefix_bits, COLUMN_INTEGER),
    COLUMN(Ban, since_s, COLUMN_INTEGER), COLUMN(Ban, actor_role, COLUMN_INTEGER),
    COLUMN(Ban, until_s, COLUMN_INTEGER), COLUMN(Ban, actor, COLUMN_TEXT),
    COLUMN(Ban, reason, COLUMN_TEXT),     COLUMN(Ban, key_hash, COLUMN_BLOB)};
const Table BANS_TABLE = {"bans", sizeof(Ban), COLUMNS, COUNT_OF(COLUMNS), 6};

static bool load_row(void *context, const void *row, Error *error) {
    Bans *bans = context;
    const Ban *ban = row;
    if (ban->player_id == 0 &&
        (ban->prefix_bits < BAN_PREFIX_BITS_MIN || ban->prefix_bits > IPV6_SUBNET_BITS)) {
        return error_set(error, "it bans neither an account nor a network");
    }
    ARRAY_PUSH(&bans->list, *ban);
    return true;
}

void bans_load(Bans *bans, Journal *journal, RowSource stored, uint64_t now_us) {
    *bans = (Bans){.journal = journal};
    stored.read(stored.source, &BANS_TABLE, load_row, bans);
    for (size_t i = 0; i < bans->list.count; i++) {
        Ban *ban = &bans->list.items[i];
        ban->served_us = term_served_us(ban->since_s, ban->until_s, now_us);
    }
    if (bans->list.count > 0) { // the room that growing left over can be megabytes
        bans->list.capacity = bans->list.count;
        bans->list.items = realloc(bans->list.items, bans->list.capacity * sizeof(Ban));
        memory_require(bans->list.items);
    }
}

void bans_replace(Bans *bans, const Select *stored, uint64_t now_us) {
    size_t kept = 0;
    for (size_t i = 0; i < bans->list.count; i++) {
        if (!query_matches(stored, &bans->list.items[i])) {
            bans->list.items[kept++] = bans->list.items[i];
        }
    }
    bans->list.count = kept;
    for (size_t i = 0; i < select_row_count(stored); i++) {
        Ban *ban = select_row(stored, i);
        ban->served_us = term_served_us(ban->since_s, ban->until_s, now_us);
        load_row(bans, ban, &(Error){0});
    }
    bans->next_served_us = 0;
}

void bans_free(Bans *bans) {
    free(bans->list.items);
}

// Callers walk the list backwards, since this moves what follows.
static void remove_at(Bans *bans, size_t index) {
    Ban *ban = &bans->list.items[index];
    journal_delete(bans->journal, &BANS_TABLE, ban, BANS_TABLE.key_count);
    memmove(ban, ban + 1, (--bans->list.count - index) * sizeof *ban);
}

uint64_t bans_update(Bans *bans, uint64_t now_us) {
    if (bans->journal->failing) {
        return NEVER_US;
    }
    if (now_us >= bans->next_served_us) {
        bans->next_served_us = NEVER_US;
        for (size_t i = bans->list.count; i-- > 0;) {
            if (bans->list.items[i].served_us <= now_us) {
                remove_at(bans, i);
            } else {
                bans->next_served_us = MIN_OF(bans->next_served_us, bans->list.items[i].served_us);
            }
        }
    }
    return bans->next_served_us;
}

static bool has_target(const Ban *ban, const void *wanted) {
    const Ban *target = wanted;
    return ban->scope == target->scope && ban->player_id == target->player_id &&
           ban->network == target->network && ban->prefix_bits == target->prefix_bits;
}

// An admin is as good as the operator here, as everywhere.
static bool may_lift(int64_t role, const Ban *ban) {
    return role >= MIN_OF(ban->actor_role, ROLE_ADMIN);
}

static const char *participle_of(const Ban *ban) {
    return ban->scope == BAN_CHAT ? "muted" : "banned";
}

// With at most BANS_MAX in force, the first to end of twice as many has ended by any clock.
static bool make_room(Bans *bans, int64_t unix_s, Error *error) {
    size_t in_force = 0;
    size_t first = 0;
    for (size_t i = 0; i < bans->list.count; i++) {
        in_force += bans->list.items[i].until_s > unix_s ? 1 : 0;
        first = bans->list.items[i].until_s < bans->list.items[first].until_s ? i : first;
    }
    if (in_force >= BANS_MAX) {
        return error_set(error, "%d bans and mutes are in force, which is the limit", BANS_MAX);
    }
    if (bans->list.count >= (size_t)2 * BANS_MAX) {
        remove_at(bans, first);
    }
    return true;
}

bool bans_add(Bans *bans, Ban ban, uint64_t now_us, Error *error) {
    assert((ban.player_id == 0) != (ban.prefix_bits == 0));
    const Ban *longest = bans_of_target(bans, &ban, ban.since_s);
    if (longest && longest->until_s > ban.until_s && ban.actor_role < ROLE_ADMIN) {
        return error_set(error, "they are already %s%s, by %s, which is longer",
                         participle_of(longest), date_until(longest->until_s).text, longest->actor);
    }
    if (!(longest && may_lift(ban.actor_role, longest)) && !make_room(bans, ban.since_s, error)) {
        return false;
    }
    for (size_t i = bans->list.count; i-- > 0;) {
        const Ban *old = &bans->list.items[i];
        // One that started in this second has this one's primary key, if it has the same role.
        if (has_target(old, &ban) && may_lift(ban.actor_role, old) &&
            (old->until_s > ban.since_s || old->since_s == ban.since_s)) {
            remove_at(bans, i);
        }
    }
    ban.served_us = term_served_us(ban.since_s, ban.until_s, now_us);
    bans->next_served_us = MIN_OF(bans->next_served_us, ban.served_us);
    ARRAY_PUSH(&bans->list, ban);
    journal_put(bans->journal, &BANS_TABLE, &ban);
    return true;
}

bool bans_lift(Bans *bans, const Ban *target, Role role, int64_t unix_s, Error *error) {
    for (size_t i = 0; i < bans->list.count; i++) {
        const Ban *ban = &bans->list.items[i];
        if (has_target(ban, target) && ban->until_s > unix_s && !may_lift(role, ban)) {
            return error_set(error, "was %s by %s, and only an admin can lift that",
                             participle_of(ban), ban->actor);
        }
    }
    size_t count = bans->list.count;
    for (size_t i = count; i-- > 0;) {
        if (has_target(&bans->list.items[i], target) && may_lift(role, &bans->list.items[i])) {
            remove_at(bans, i);
        }
    }
    return bans->list.count < count || error_set(error, "is not %s", participle_of(target));
}

void bans_erase_account(Bans *bans, const AccountRow *account, const Redaction *redaction) {
    for (size_t i = bans->list.count; i-- > 0;) {
        Ban *ban = &bans->list.items[i];
        bool is_own = ban->player_id == account->player_id;
        if (is_own && ban->scope == BAN_CHAT) {
            remove_at(bans, i);
            continue;
        }
        if (is_own) {
            crypto_hash_sha256(ban->key_hash, account->key, sizeof account->key);
        }
        bool was_actor = names_redact_actor(redaction, ban->actor);
        if (names_redact(redaction, ban->reason, sizeof ban->reason) || was_actor || is_own) {
            journal_put(bans->journal, &BANS_TABLE, ban);
        }
    }
}

static const Ban *find_longest(const Bans *bans, bool (*matches)(const Ban *, const void *),
                               const void *wanted, int64_t unix_s) {
    const Ban *longest = NULL;
    for (size_t i = 0; i < bans->list.count; i++) {
        const Ban *ban = &bans->list.items[i];
        if (ban->until_s > (longest ? longest->until_s : unix_s) && matches(ban, wanted)) {
            longest = ban;
        }
    }
    return longest;
}

const Ban *bans_of_target(const Bans *bans, const Ban *target, int64_t unix_s) {
    return find_longest(bans, has_target, target, unix_s);
}

const Ban *bans_of_player(const Bans *bans, BanScope scope, uint32_t player_id, int64_t unix_s) {
    return bans_of_target(bans, &(Ban){.scope = scope, .player_id = player_id}, unix_s);
}

static bool has_key_hash(const Ban *ban, const void *hash) {
    return memcmp(ban->key_hash, hash, sizeof ban->key_hash) == 0;
}

const Ban *bans_of_erased_key(const Bans *bans, const uint8_t key[ACCOUNT_KEY_SIZE],
                              int64_t unix_s) {
    uint8_t hash[BAN_KEY_HASH_SIZE];
    crypto_hash_sha256(hash, key, ACCOUNT_KEY_SIZE);
    return find_longest(bans, has_key_hash, hash, unix_s);
}

static bool covers(const Ban *ban, const void *address) {
    return ban->player_id == 0 && network_contains(ban_network(ban), *(const Address *)address);
}

const Ban *bans_of_address(const Bans *bans, Address address, int64_t unix_s) {
    return find_longest(bans, covers, &address, unix_s);
}

Network ban_network(const Ban *ban) {
    return (Network){(uint64_t)ban->network, (uint32_t)ban->prefix_bits};
}

void ban_explain(const Ban *ban, Error *sentence) {
    error_set(sentence, "%s %s%s%s%s", ban->player_id ? "You are" : "Your address is",
              ban->scope == BAN_CHAT ? "muted" : "banned from this server",
              date_until(ban->until_s).text, ban->reason[0] ? ": " : ".", ban->reason);
}
