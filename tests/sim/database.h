// A database that several worlds share, in simulated time. It keeps to server/journal/worlds.h by
// the rules of migrations/010_worlds.sql, which tests/e2e tries on PostgreSQL itself.
#pragma once

#include "base/random.h"
#include "server/host/host.h"
#include "server/journal/memory_store.h"

enum {
    SIM_WORLDS_MAX = 4
};

typedef struct SimDatabase SimDatabase;

// An answer on its way to the host.
typedef struct {
    Query *query; // NULL for ids
    QueryDone *query_done;
    IdsTaken *ids_taken;
    void *request;
    uint32_t id_count;
    bool is_read;
    uint64_t due_us;
} SimRequest;

// One world: what the database keeps of it, and the connection of its process. A test may change
// the first three members.
typedef struct {
    uint64_t commit_us;
    uint64_t query_us;
    uint64_t cut_off_until_us;

    SimDatabase *database;
    WorldName name;
    MemoryStore *own_rows;
    uint64_t fence;
    CommitNumber last_batch;
    uint64_t lease_until_us; // 0 if it has none
    uint64_t steady_since_us;
    ARRAY(WorldMessage) mailbox;

    uint64_t process_fence; // which is out of date once the process is fenced
    bool knows_it_is_fenced;
    uint64_t renewal_us;
    Batch batch; // under way, if its number is not 0
    uint64_t batch_due_us;
    ARRAY(SimRequest) requests;
} SimSession;

// A zeroed one, with its clock, its generator and its store, is empty.
struct SimDatabase {
    const uint64_t *now_us;
    Random *random;
    MemoryStore *rows;
    uint64_t down_until_us;
    int64_t last_id;
    SimSession sessions[SIM_WORLDS_MAX];
    size_t session_count;
    uint64_t fencings; // of a world whose lease had ended

    // If set, these see each batch as it lands, and each select as it is answered.
    void (*watch_batch)(void *watcher, const SimSession *session, const Batch *batch);
    void (*watch_select)(void *watcher, const SimSession *session, const Select *select);
    void *watcher;
};

SimSession *sim_database_add_world(SimDatabase *database, const char *name);
void sim_database_free(SimDatabase *database);

// A process of this world starts, which fences the one before. It reads what this returns.
RowSource sim_session_start(SimSession *session);

// The process has gone, in good order or killed. A commit under way may land all the same.
void sim_session_end(SimSession *session, bool is_orderly, bool commit_lands);

bool sim_session_is_fenced(const SimSession *session);
bool sim_session_is_connected(const SimSession *session);

void sim_session_request(SimSession *session, SimRequest request);

// As the store's threads and store_update. Returns when it next has work.
uint64_t sim_session_update(SimSession *session, Host *host);
