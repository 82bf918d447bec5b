#include "tests/sim/database.h"

#include "base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define LEASE_US (WORLD_LEASE_S * US_PER_S)
#define RENEWAL_US US_PER_S
#define RETRY_US (250 * US_PER_MS)
#define NO_CONNECTION "no connection to the database"

SimSession *sim_database_add_world(SimDatabase *database, const char *name) {
    assert(database->session_count < SIM_WORLDS_MAX);
    SimSession *session = &database->sessions[database->session_count++];
    *session = (SimSession){2000, 300, .database = database, .own_rows = memory_store_create()};
    text_copy(session->name, sizeof session->name, name);
    return session;
}

void sim_database_free(SimDatabase *database) {
    for (size_t i = 0; i < database->session_count; i++) {
        memory_store_destroy(database->sessions[i].own_rows);
        free(database->sessions[i].mailbox.items);
        free(database->sessions[i].requests.items);
    }
}

static uint64_t now_of(const SimSession *session) {
    return *session->database->now_us;
}

static SimSession *find_world(SimDatabase *database, const char *name) {
    size_t i = 0;
    while (strcmp(database->sessions[i].name, name) != 0) {
        i++;
    }
    return &database->sessions[i];
}

static MemoryStore *store_of(const SimSession *session, const Table *table) {
    return worlds_table_is_own(table->name) ? session->own_rows : session->database->rows;
}

// --- Leases and holds. ---

static void fence(SimSession *victim) {
    MemoryStore *rows = victim->database->rows;
    victim->fence++;
    victim->last_batch = 0;
    victim->lease_until_us = 0;
    victim->mailbox.count = 0;
    WorldRow listing = {0};
    text_copy(listing.name, sizeof listing.name, victim->name);
    memory_store_change(rows, &(Change){&WORLDS_TABLE, .delete_by = 1, .row = &listing});
    for (size_t i = memory_store_count(rows, HOLDS_TABLE.name); i-- > 0;) {
        HoldRow hold = *(const HoldRow *)memory_store_row(rows, HOLDS_TABLE.name, i);
        if (strcmp(hold.world, victim->name) == 0) {
            memory_store_change(rows, &(Change){&HOLDS_TABLE, .delete_by = 1, .row = &hold});
        }
    }
}

bool sim_session_is_fenced(const SimSession *session) {
    return session->process_fence != session->fence;
}

bool sim_session_is_connected(const SimSession *session) {
    return now_of(session) >= MAX_OF(session->cut_off_until_us, session->database->down_until_us);
}

static void renew(SimSession *session) {
    uint64_t now_us = now_of(session);
    if (sim_session_is_fenced(session)) {
        session->knows_it_is_fenced = true;
        return;
    }
    if (session->lease_until_us <= now_us + LEASE_US / 2) {
        session->steady_since_us = now_us;
    }
    session->lease_until_us = now_us + LEASE_US;
}

// After the database has been away, nobody is judged until they have had their chance.
static bool fence_if_ended(const SimSession *judge, SimSession *holder) {
    uint64_t now_us = now_of(judge);
    if (holder->lease_until_us >= now_us || judge->lease_until_us <= now_us + LEASE_US / 2 ||
        judge->steady_since_us + LEASE_US / 2 >= now_us) {
        return false;
    }
    judge->database->fencings++;
    fence(holder);
    return true;
}

static void claim(const SimSession *session, const Change *change) {
    SimDatabase *database = session->database;
    const HoldRow *wanted = change->row;
    if (random_below(database->random, 50) == 0) {
        return; // it has met another claim
    }
    for (size_t i = 0; i < memory_store_count(database->rows, HOLDS_TABLE.name); i++) {
        const HoldRow *hold = memory_store_row(database->rows, HOLDS_TABLE.name, i);
        if (hold->thing == wanted->thing) {
            SimSession *holder = find_world(database, hold->world);
            if (holder == session || !fence_if_ended(session, holder)) {
                return;
            }
            break;
        }
    }
    memory_store_change(database->rows, change);
}

// --- Batches. ---

static void post(SimDatabase *database, const WorldMessage *message) {
    for (size_t i = 0; i < database->session_count; i++) {
        SimSession *world = &database->sessions[i];
        bool is_addressee = message->recipient[0] ? strcmp(world->name, message->recipient) == 0
                                                  : strcmp(world->name, message->sender) != 0;
        if (is_addressee && world->lease_until_us != 0) {
            ARRAY_PUSH(&world->mailbox, *message);
        }
    }
}

// Returns whether the batch is there, now or from an earlier attempt.
static bool land(SimSession *session) {
    SimDatabase *database = session->database;
    const Batch *batch = &session->batch;
    if (sim_session_is_fenced(session)) { // the fencing check
        return false;
    }
    if (batch->number == session->last_batch) {
        return true;
    }
    session->last_batch = batch->number;
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        if (change.table == &WORLD_MESSAGES_TABLE) {
            post(database, change.row);
        } else if (change.table == &HOLDS_TABLE && change.delete_by == 0) {
            claim(session, &change);
        } else {
            memory_store_change(store_of(session, change.table), &change);
        }
    }
    if (database->watch_batch) {
        database->watch_batch(database->watcher, session, batch);
    }
    return true;
}

static void drop_batch(SimSession *session) {
    buffer_free(&session->batch.changes);
    session->batch.number = 0;
}

static uint64_t update_commit(SimSession *session, Host *host) {
    uint64_t now_us = now_of(session);
    CommitNumber number = session->batch.number;
    if (number == 0) {
        bool has_batch = host_take_batch(host, &session->batch);
        return session->batch_due_us = has_batch ? now_us + session->commit_us : NEVER_US;
    }
    if (now_us < session->batch_due_us) {
        return session->batch_due_us;
    }
    if (!sim_session_is_connected(session)) {
        // The connection may have broken only after the commit, or the commit may be on its way.
        if (random_below(session->database->random, 16) == 0) {
            land(session);
        }
        session->batch_due_us = now_us + RETRY_US;
        host_commit_failed(host, NO_CONNECTION);
    } else if (land(session)) {
        drop_batch(session);
        host_committed(host, number);
    } else {
        session->knows_it_is_fenced = true;
        session->batch_due_us = NEVER_US;
    }
    return now_us;
}

// --- Queries. ---

static void keep_live_worlds(const SimSession *session, Select *select) {
    select->count = 0;
    for (size_t i = 0; i < select_row_count(select); i++) {
        const WorldRow *row = select_row(select, i);
        if (find_world(session->database, row->name)->lease_until_us > now_of(session)) {
            memmove(select_row(select, (size_t)select->count++), row, sizeof *row);
        }
    }
    select->rows.size = (size_t)select->count * sizeof(WorldRow);
}

static void answer_query(void *source, Query *query) {
    const SimSession *session = source;
    const SimDatabase *database = session->database;
    for (size_t i = 0; i < query->selects.count; i++) {
        Select *select = &query->selects.items[i];
        memory_store_query(store_of(session, select->table), &(Query){.selects = {select, 1, 1}});
        if (select->table == &WORLDS_TABLE) {
            keep_live_worlds(session, select);
        }
        if (database->watch_select) {
            database->watch_select(database->watcher, session, select);
        }
    }
}

void sim_session_request(SimSession *session, SimRequest request) {
    request.due_us = now_of(session) + session->query_us;
    request.is_read = sim_session_is_connected(session);
    if (request.query && request.is_read) { // at once, so that the answer is as stale as it may be
        answer_query(session, request.query);
    }
    ARRAY_PUSH(&session->requests, request);
}

static uint64_t update_requests(SimSession *session) {
    uint64_t now_us = now_of(session);
    uint64_t next_us = NEVER_US;
    for (size_t i = session->requests.count; i-- > 0;) {
        SimRequest request = session->requests.items[i];
        next_us = MIN_OF(next_us, MAX_OF(request.due_us, now_us));
        if (request.due_us > now_us) {
            continue;
        }
        session->requests.items[i] = session->requests.items[--session->requests.count];
        const char *failure = request.is_read ? NULL : NO_CONNECTION;
        if (request.query) {
            request.query_done(request.request, failure);
        } else {
            session->database->last_id += request.id_count;
            request.ids_taken(request.request, session->database->last_id - request.id_count + 1,
                              failure);
        }
    }
    return next_us;
}

// --- A process. ---

static void read_table(void *session, const Table *table, RowVisitor *visit, void *context) {
    RowSource rows = memory_store_source(store_of(session, table));
    rows.read(rows.source, table, visit, context);
}

RowSource sim_session_start(SimSession *session) {
    fence(session);
    session->process_fence = session->fence;
    session->knows_it_is_fenced = false;
    renew(session);
    session->renewal_us = now_of(session) + RENEWAL_US;
    return (RowSource){read_table, session, answer_query};
}

void sim_session_end(SimSession *session, bool is_orderly, bool commit_lands) {
    if (session->batch.number != 0 && commit_lands) {
        land(session);
    }
    drop_batch(session);
    session->requests.count = 0;
    if (is_orderly && sim_session_is_connected(session) && !sim_session_is_fenced(session)) {
        fence(session);
    }
}

uint64_t sim_session_update(SimSession *session, Host *host) {
    uint64_t now_us = now_of(session);
    bool is_connected = sim_session_is_connected(session);
    if (now_us > session->renewal_us + RENEWAL_US) {
        // It has been frozen, and any of its threads may be the first to wake.
        session->renewal_us = now_us + random_below(session->database->random, 20 * US_PER_MS);
    }
    if (now_us >= session->renewal_us) {
        session->renewal_us = now_us + RENEWAL_US;
        if (is_connected) {
            renew(session);
        }
    }
    uint64_t next_us = session->renewal_us;
    if (is_connected && session->mailbox.count > 0) {
        for (size_t i = 0; i < session->mailbox.count; i++) {
            host_world_message(host, &session->mailbox.items[i]);
        }
        session->mailbox.count = 0;
        next_us = now_us;
    }
    uint64_t commit_us = update_commit(session, host);
    uint64_t requests_us = update_requests(session);
    return MIN_OF(next_us, MIN_OF(commit_us, requests_us));
}
