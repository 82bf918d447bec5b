#include "server/host/access/bans.h"

#include "server/host/dates.h"

#include <stdlib.h>

static const Column COLUMNS[] = {
    COLUMN(Ban, player_id, COLUMN_INTEGER),   COLUMN(Ban, network, COLUMN_INTEGER),
    COLUMN(Ban, prefix_bits, COLUMN_INTEGER), COLUMN(Ban, since_s, COLUMN_INTEGER),
    COLUMN(Ban, until_s, COLUMN_INTEGER),     COLUMN(Ban, actor, COLUMN_TEXT),
    COLUMN(Ban, reason, COLUMN_TEXT)};
static const Table TABLE = {"bans", sizeof(Ban), COLUMNS, COUNT_OF(COLUMNS), 3};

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

void bans_load(Bans *bans, Journal *journal, RowSource stored) {
    *bans = (Bans){.journal = journal};
    stored.read(stored.source, &TABLE, load_row, bans);
}

void bans_free(Bans *bans) {
    free(bans->list.items);
}

static bool same_target(const Ban *a, const Ban *b) {
    return a->player_id == b->player_id && a->network == b->network &&
           a->prefix_bits == b->prefix_bits;
}

// Removes the target's ban, and all that end by `ended_s`.
static void sweep(Bans *bans, const Ban *target, int64_t ended_s) {
    size_t kept = 0;
    for (size_t i = 0; i < bans->list.count; i++) {
        const Ban *ban = &bans->list.items[i];
        if (same_target(ban, target) || ban->until_s <= ended_s) {
            journal_delete(bans->journal, &TABLE, ban, TABLE.key_count);
        } else {
            bans->list.items[kept++] = *ban;
        }
    }
    bans->list.count = kept;
}

bool bans_add(Bans *bans, const Ban *ban, Error *error) {
    sweep(bans, ban, ban->since_s);
    if (bans->list.count >= BANS_MAX) {
        return error_set(error, "there are already %d bans, which is the limit", BANS_MAX);
    }
    ARRAY_PUSH(&bans->list, *ban);
    journal_put(bans->journal, &TABLE, ban);
    return true;
}

bool bans_remove(Bans *bans, const Ban *target) {
    size_t before = bans->list.count;
    sweep(bans, target, INT64_MIN);
    return bans->list.count < before;
}

const Ban *bans_of_player(const Bans *bans, uint32_t player_id, int64_t unix_s) {
    for (size_t i = 0; i < bans->list.count; i++) {
        const Ban *ban = &bans->list.items[i];
        if (ban->player_id == player_id && ban->until_s > unix_s) {
            return ban;
        }
    }
    return NULL;
}

const Ban *bans_of_address(const Bans *bans, Address address, int64_t unix_s) {
    for (size_t i = 0; i < bans->list.count; i++) {
        const Ban *ban = &bans->list.items[i];
        if (ban->player_id == 0 && ban->until_s > unix_s &&
            network_contains(ban_network(ban), address)) {
            return ban;
        }
    }
    return NULL;
}

Network ban_network(const Ban *ban) {
    return (Network){(uint64_t)ban->network, (uint32_t)ban->prefix_bits};
}

void ban_explain(const Ban *ban, Error *sentence) {
    error_set(sentence, "%s banned from this server%s%s%s",
              ban->player_id ? "You are" : "Your address is", date_until(ban->until_s).text,
              ban->reason[0] ? ": " : ".", ban->reason);
}
