#include "tests/soak/soak.h"

#include "tests/sim/cluster.h"
#include "tests/soak/model/views.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 3,
    TURNS_PER_ROUND = 160,
    TURN_MS_MAX = 50,
    // Most runs are small, because a crowd costs as much as dozens of them.
    FEW_CLIENTS_MAX = 6,
    CROWD_ONE_IN = 20
};

// Stalls, timeouts and the longest wait to reconnect, one after the other.
#define CONVERGENCE_US (90 * US_PER_S)
#define LOOK_INTERVAL_US (190 * US_PER_MS)

uint32_t soak_below(Soak *soak, uint32_t bound) {
    return random_below(&soak->random, bound);
}

static bool server_agrees(const Soak *soak, Error *difference) {
    const MemoryStore *store = soak->sim->disk.store;
    bool has_ids = memory_store_count(store, "account_ids") > 0;
    int64_t last_id = has_ids ? memory_store_integer(store, "account_ids", 0, "last_id") : 0;
    return views_server_agrees(soak->sim, &soak->books.facts, (uint32_t)last_id, difference);
}

void soak_start_server(Soak *soak) {
    trace_note(&soak->trace, "the server starts");
    if (soak_below(soak, 3) == 0) {
        soak->sim->def.files = soak_world_edition(&soak->world, &soak->random);
    }
    sim_start_server(soak->sim);
    Error difference;
    if (!server_agrees(soak, &difference)) {
        trace_fail(&soak->trace, "lost in a restart: %s", difference.message);
    }
}

GatherState soak_state_of(const SoakClient *client) {
    return client->player ? gather_session(client->player->client)->state : GATHER_STATE_CLOSED;
}

static void storm(Soak *soak) {
    soak->is_calm = false;
    for (int turn = 0; turn < TURNS_PER_ROUND; turn++) {
        SoakClient *client = &soak->clients[soak_below(soak, soak->client_count)];
        uint32_t drawn = soak_below(soak, 100);
        if (!soak->sim->host && drawn < 20) {
            soak_start_server(soak);
        } else if (soak_state_of(client) == GATHER_STATE_CLOSED && drawn < 30) {
            soak_open_client(soak, client, soak_below(soak, soak->account_count));
        } else if (drawn < 7) {
            soak_strike(soak);
        } else if (drawn < 22) {
            soak_operate(soak);
        } else {
            soak_play(soak, client);
        }
        for (unsigned more = soak->client_count / (FEW_CLIENTS_MAX + 1); more > 0; more--) {
            soak_play(soak, &soak->clients[soak_below(soak, soak->client_count)]);
        }
        sim_run(soak->sim, soak_below(soak, 2) * soak_below(soak, 2 * TURN_MS_MAX * US_PER_MS));
    }
}

static bool has_converged(Soak *soak, Error *difference) {
    const Witness *witnesses[SOAK_CLIENTS_MAX];
    size_t count = 0;
    for (unsigned i = 0; i < soak->client_count; i++) {
        const SoakClient *client = &soak->clients[i];
        if (soak_state_of(client) == GATHER_STATE_SYNCED) {
            witnesses[count++] = &client->witness;
        } else if (soak_state_of(client) != GATHER_STATE_CLOSED) {
            return error_set(difference, "client %u is stuck in state %d", i,
                             soak_state_of(client));
        }
    }
    if (!soak->sim->host) {
        return error_set(difference, "the server is down");
    }
    return views_agree(soak->sim, witnesses, count, difference) && server_agrees(soak, difference);
}

// Nobody acts, and nothing is sent again on purpose: only those who are tracked stream on.
static void calm(Soak *soak) {
    soak->is_calm = true;
    soak_lift_faults(soak);
    uint64_t limit_us = soak->sim->network.now_us + CONVERGENCE_US;
    Error difference;
    do {
        if (soak->sim->network.now_us > limit_us) {
            trace_fail(&soak->trace, "no convergence: %s", difference.message);
        }
        if (!soak->sim->host) {
            soak_start_server(soak);
        }
        for (unsigned i = 0; i < soak->client_count; i++) {
            const SoakClient *client = &soak->clients[i];
            if (soak_state_of(client) == GATHER_STATE_SYNCED &&
                gather_self(client->player->client)->tracked) {
                soak_send_body(client);
            }
        }
        sim_run(soak->sim, LOOK_INTERVAL_US);
    } while (!has_converged(soak, &difference));
}

static void require_clean_log(Soak *soak, const Sim *sim) {
    static const char ERROR[] = "\nerror: ";
    for (const char *at = buffer_text(&sim->log); (at = strstr(at, ERROR)); at++) {
        const char *line = at + strlen(ERROR);
        // The script fails on purpose.
        if (strncmp(line, "cannot save", strlen("cannot save")) != 0 &&
            strncmp(line, "scripts/soak.lua:", strlen("scripts/soak.lua:")) != 0) {
            trace_fail(&soak->trace, "the server logged: %.*s", (int)strcspn(line, "\n"), line);
        }
    }
}

// Half of the runs begin just before 31 or 32 bits of milliseconds run out.
static uint64_t any_uptime_us(Soak *soak) {
    uint32_t drawn = soak_below(soak, 4);
    uint64_t early_ms = soak_below(soak, 10000);
    return drawn < 2 ? ((UINT64_C(1) << (31 + drawn)) - early_ms) * US_PER_MS : 0;
}

static Soak *create(uint64_t seed, bool verbose) {
    Soak *soak = memory_alloc(1, sizeof *soak);
    soak->random.state = seed;
    soak->random.state = random_next(&soak->random);
    SimDef def = {.seed = seed, .settings = {"Gameplay:uTickMs=80", "Gameplay:fViewRange=29"}};
    def.files = soak_world_edition(&soak->world, &soak->random);
    soak->sim = sim_create(&def);
    soak->trace = (Trace){.seed = seed, .verbose = verbose, .sim = soak->sim};
    soak->books.trace = &soak->trace;
    soak->sim->disk.watch = books_watch;
    soak->sim->disk.watcher = &soak->books;
    soak->sim->network.now_us = any_uptime_us(soak);
    soak->fault_mask = (uint32_t)random_next(&soak->random);
    bool is_crowd = soak_below(soak, CROWD_ONE_IN) == 0;
    soak->client_count = is_crowd ? SOAK_CLIENTS_MAX - soak_below(soak, 2) * soak_below(soak, 40)
                                  : 2 + soak_below(soak, FEW_CLIENTS_MAX - 1);
    soak->account_count = is_crowd ? soak->client_count : FEW_CLIENTS_MAX - 1;
    for (unsigned i = 0; i < soak->client_count; i++) {
        soak_open_client(soak, &soak->clients[i], i % soak->account_count);
    }
    return soak;
}

SoakOutcome soak_finish(Soak *soak) {
    const SimCluster *cluster = soak->sim->cluster;
    SoakOutcome outcome = {.call_results = (uint64_t)books_total(&soak->books.caused, "results"),
                           .ledger_rows = memory_store_count(soak->sim->disk.store, "item_changes"),
                           .crashes = soak->crashes,
                           .trades =
                               (uint64_t)books_total(&soak->books.caused, "sides of trades") / 2,
                           .journeys = soak->journeys,
                           .fencings = cluster ? cluster->database.fencings : 0};
    for (size_t i = 0; i < (cluster ? cluster->count : 1); i++) {
        const Sim *sim = cluster ? cluster->worlds[i] : soak->sim;
        require_clean_log(soak, sim);
        outcome.digest += sim->network.digest;
    }
    for (unsigned i = 0; i < soak->client_count; i++) {
        outcome.facts_checked += soak->clients[i].witness.facts_checked;
        soak_close_client(&soak->clients[i]);
    }
    books_free(&soak->books);
    soak_world_free(&soak->world);
    return outcome;
}

SoakOutcome soak_run(uint64_t seed, bool verbose) {
    Soak *soak = create(seed, verbose);
    for (int round = 0; round < ROUNDS; round++) {
        storm(soak);
        calm(soak);
        soak_call_roll(soak);
    }
    sim_crash_server(soak->sim, soak_below(soak, 2));
    soak->crashes++;
    soak_start_server(soak);
    SoakOutcome outcome = soak_finish(soak);
    sim_destroy(soak->sim);
    free(soak);
    return outcome;
}
