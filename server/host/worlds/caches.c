#include "server/host/worlds/caches.h"

#include "server/host/access.h"
#include "server/host/api.h"
#include "server/host/host_state.h"
#include "server/host/loading/fetch.h"
#include "server/host/safety/reports.h"
#include "server/host/voice.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUP_SIZE_MAX = 40,
    RETRY_MS = 500
};

// Rows are read again in groups: all that agree in one column.
typedef struct {
    const Table *table;
    const char *column;
    void (*replace)(Host *host, const Select *answer);
} Cache;

static void enforce_bans(Host *host) {
    const Bans *bans = access_bans(host->access);
    for (uint16_t slot = 0; slot < PEERS_MAX; slot++) {
        OnlinePlayer player;
        const Ban *ban = players_at(host->players, slot, &player)
                             ? bans_of_address(bans, player.address, host->unix_s)
                             : NULL;
        if (ban) {
            Error sentence;
            ban_explain(ban, &sentence);
            players_disconnect(host->players, slot, DISCONNECT_BANNED, sentence.message);
        }
    }
}

// A player is banned by the world that they are in, unless they were between two just then.
static void replace_bans(Host *host, const Select *answer) {
    Bans *bans = access_bans(host->access);
    bans_replace(bans, answer, host->now_us);
    uint32_t player_id = (uint32_t)answer->all[0].integer;
    const Ban *ban = bans_of_player(bans, BAN_JOINING, player_id, host->unix_s);
    OnlinePlayer player;
    if (player_id == 0) {
        enforce_bans(host);
    } else if (ban && players_find(host->players, player_id, &player)) {
        Error sentence;
        ban_explain(ban, &sentence);
        players_disconnect(host->players, player.slot, DISCONNECT_BANNED, sentence.message);
    } else {
        voice_refresh(host, player_id);
    }
}

static void replace_passes(Host *host, const Select *answer) {
    passes_replace(access_passes(host->access), answer, host->now_us);
}

static void replace_tokens(Host *host, const Select *answer) {
    api_tokens_replace(api_tokens(host->api), answer);
}

static void replace_report(Host *host, const Select *answer) {
    reports_replace(host->reports, answer);
}

static const Cache CACHES[] = {
    {&BANS_TABLE, "player_id", replace_bans},
    {&PASSES_TABLE, "id", replace_passes},
    {&API_TOKENS_TABLE, "name", replace_tokens},
    {&REPORTS_TABLE, "report_id", replace_report},
};

typedef struct {
    size_t cache;
    uint8_t value[GROUP_SIZE_MAX]; // of the column
} Group;

struct Caches {
    Host *host;
    CommitNumber changed_in[COUNT_OF(CACHES)]; // this world's last batch that changed each
    ARRAY(Group) stale;                        // oldest first
    // The first so many are being read, by a fetch that began when this batch was the last on disk.
    size_t reading;
    CommitNumber read_after;
    Fetch fetch;
    uint64_t retry_us;
};

Caches *caches_create(Host *host) {
    Caches *caches = memory_alloc(1, sizeof *caches);
    caches->host = host;
    return caches;
}

void caches_destroy(Caches *caches) {
    fetch_clear(&caches->fetch);
    free(caches->stale.items);
    free(caches);
}

// --- This world's changes. ---

// Start with `*cursor` at 0.
static bool next_changed_group(const Journal *journal, size_t *cursor, Group *group) {
    Change change;
    while (journal_next_change(&(Batch){.changes = journal->open}, cursor, &change)) {
        for (size_t i = 0; i < COUNT_OF(CACHES); i++) {
            if (change.table == CACHES[i].table) {
                const Column *column = query_column(change.table, CACHES[i].column);
                assert(!change.edit && column->size <= GROUP_SIZE_MAX);
                *group = (Group){.cache = i};
                memcpy(group->value, (const char *)change.row + column->offset, column->size);
                return true;
            }
        }
    }
    return false;
}

static void note_own_changes(Caches *caches) {
    const Journal *journal = &caches->host->journal;
    Group group;
    for (size_t cursor = 0; next_changed_group(journal, &cursor, &group);) {
        caches->changed_in[group.cache] = journal_latest(journal);
    }
}

void caches_announce(Caches *caches) {
    Host *host = caches->host;
    Group last = {.cache = COUNT_OF(CACHES)};
    Group group;
    for (size_t cursor = 0; next_changed_group(&host->journal, &cursor, &group); last = group) {
        if (group.cache != last.cache || memcmp(group.value, last.value, GROUP_SIZE_MAX) != 0) {
            caches->changed_in[group.cache] = journal_latest(&host->journal);
            cJSON *body = cJSON_CreateObject();
            mail_add_bytes(body, CACHES[group.cache].table->name, group.value, GROUP_SIZE_MAX);
            mail_send(host, ALL_WORLDS, MAIL_CHANGED, 0, body);
        }
    }
}

// --- The others'. ---

void caches_hear(Caches *caches, const Mail *mail) {
    for (Group group = {0}; group.cache < COUNT_OF(CACHES); group.cache++) {
        if (mail_bytes(mail, CACHES[group.cache].table->name, group.value, GROUP_SIZE_MAX)) {
            group.value[GROUP_SIZE_MAX - 1] = '\0'; // it may be a text
            ARRAY_PUSH(&caches->stale, group);
        }
    }
}

static const Select *fetch_group(Fetch *fetch, const Group *group) {
    const Cache *cache = &CACHES[group->cache];
    Select select = {cache->table, .all = {{.column = cache->column}}};
    if (query_column(select.table, cache->column)->type == COLUMN_INTEGER) {
        memcpy(&select.all[0].integer, group->value, sizeof(int64_t));
    } else {
        select.all[0].data = group->value;
    }
    return fetch_select(fetch, &select);
}

// What was read may lack a change of our own, and is then read again.
static void apply_answers(Caches *caches) {
    note_own_changes(caches);
    size_t kept = 0;
    for (size_t i = 0; i < caches->stale.count; i++) {
        Group group = caches->stale.items[i];
        if (i < caches->reading && caches->changed_in[group.cache] <= caches->read_after) {
            CACHES[group.cache].replace(caches->host, fetch_group(&caches->fetch, &group));
        } else {
            caches->stale.items[kept++] = group;
        }
    }
    caches->stale.count = kept;
}

uint64_t caches_update(Caches *caches) {
    Host *host = caches->host;
    if (caches->stale.count == 0 || !fetch_is_ready(&caches->fetch)) {
        return NEVER_US;
    }
    if (host->now_us < caches->retry_us) {
        return caches->retry_us;
    }
    if (caches->reading == 0) {
        caches->reading = MIN_OF(caches->stale.count, READS_PER_QUERY_MAX);
        caches->read_after = host->journal.committed;
    }
    fetch_begin(&caches->fetch, host);
    for (size_t i = 0; i < caches->reading; i++) {
        fetch_group(&caches->fetch, &caches->stale.items[i]);
    }
    if (caches->fetch.status == FETCH_WAITING) {
        return NEVER_US;
    }
    if (caches->fetch.status == FETCH_OK) {
        apply_answers(caches);
    }
    if (caches->fetch.status != FETCH_OK || host->journal.failing) {
        caches->retry_us = host->now_us + RETRY_MS * US_PER_MS;
    }
    fetch_clear(&caches->fetch);
    caches->reading = 0;
    return host->now_us;
}
