#include "tests/soak/model/places.h"

#include "server/game/tables.h"
#include "server/host/host_state.h"

#include <inttypes.h>
#include <string.h>

void places_free(Places *places) {
    map_free(&places->loaders);
}

static size_t process_of(const SimSession *session) {
    return (size_t)(session->process_fence << 8 | (uint8_t)session->name[0]);
}

// One that is fenced may read what it likes, since that must never have any effect.
void places_watch_select(void *places, const SimSession *session, const Select *select) {
    if (select->table == &CHARACTERS_TABLE && !sim_session_is_fenced(session)) {
        map_put(&((Places *)places)->loaders, &select->all[0].integer, sizeof(int64_t),
                process_of(session));
    }
}

static bool is_of_a_player(const Table *table) {
    bool is_one = table == &ACCOUNTS_TABLE;
    for (size_t i = 0; i < CHARACTER_TABLE_COUNT; i++) {
        is_one |= table == CHARACTER_TABLES[i];
    }
    return is_one;
}

void places_watch_batch(void *watcher, const SimSession *session, const Batch *batch) {
    Places *places = watcher;
    books_watch(places->books, batch);
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        if (!is_of_a_player(change.table)) {
            continue;
        }
        int64_t player_id = facts_integer(&change, "player_id");
        size_t loader = process_of(session);
        if (!map_get(&places->loaders, &player_id, sizeof player_id, &loader)) {
            map_put(&places->loaders, &player_id, sizeof player_id, loader); // it has made them
        }
        if (loader != process_of(session)) {
            trace_fail(places->books->trace,
                       "two places: %s wrote %s of player %" PRId64 ", whom %c has loaded since",
                       session->name, change.table->name, player_id, (char)(loader & 0xff));
        }
    }
}

static bool can_commit(const Sim *world) {
    return world->host && !sim_session_is_fenced(world->session);
}

static void check_pair(const Places *places, const Sim *one, const Sim *other) {
    const Account *account;
    for (size_t i = 0; (account = accounts_at(one->host->accounts, i)); i++) {
        if (accounts_by_id(other->host->accounts, (uint32_t)account->row.player_id)) {
            trace_fail(places->books->trace, "two places: %s is in both %s and %s",
                       account->row.name, one->session->name, other->session->name);
        }
    }
}

void places_check_memory(const Places *places, const SimCluster *cluster) {
    for (size_t a = 0; a < cluster->count; a++) {
        for (size_t b = 0; b < a && can_commit(cluster->worlds[a]); b++) {
            if (can_commit(cluster->worlds[b])) {
                check_pair(places, cluster->worlds[a], cluster->worlds[b]);
            }
        }
    }
}

void places_check_accounts(const Places *places, const SimCluster *cluster) {
    const MemoryStore *store = cluster->database.rows;
    for (size_t i = 0; i < memory_store_count(store, "accounts"); i++) {
        const AccountRow *a = memory_store_row(store, "accounts", i);
        for (size_t j = 0; j < i; j++) {
            const AccountRow *b = memory_store_row(store, "accounts", j);
            if (memcmp(a->key, b->key, sizeof a->key) == 0 || a->look_written == b->look_written ||
                a->look_small == b->look_small || a->look_capitals == b->look_capitals) {
                trace_fail(places->books->trace, "two accounts: %s and %s", a->name, b->name);
            }
        }
    }
}
