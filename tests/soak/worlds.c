// One run of several worlds on one database, all drawn from a seed.
//
// Players gather, trade and travel, and log in wherever they like, while worlds are killed, frozen
// and cut off and the database restarts. The same model audits it as for one world, and
// model/places.c besides. When the faults lift, every client must come to show what is stored, and
// nothing may be held that is not in use.
#include "server/game/tables.h"
#include "server/host/host_state.h"
#include "tests/soak/model/places.h"
#include "tests/soak/soak.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 2,
    TURNS_PER_ROUND = 200,
    TURN_MS_MAX = 100,
    CLIENTS_MAX = 6,
    PILE_IDS_PER_WORLD = 1000000
};

#define CONVERGENCE_US (90 * US_PER_S)
#define LOOK_INTERVAL_US (490 * US_PER_MS)

typedef struct {
    Soak soak;
    SimCluster *cluster;
    Places places;
} WorldsSoak;

static uint64_t now_of(const WorldsSoak *run) {
    return run->soak.sim->network.now_us;
}

static void run_for(WorldsSoak *run, uint64_t duration_us) {
    for (uint64_t limit_us = now_of(run) + duration_us; now_of(run) < limit_us;) {
        sim_step(run->soak.sim, limit_us);
        places_check_memory(&run->places, run->cluster);
    }
}

// --- Faults. ---

// Half are over in a moment, and half last about as long as a lease, or longer.
static uint64_t any_end_us(WorldsSoak *run) {
    Soak *soak = &run->soak;
    uint32_t length_ms =
        soak_below(soak, 2) ? soak_below(soak, 1500) : 8000 + soak_below(soak, 8000);
    return now_of(run) + length_ms * US_PER_MS;
}

static void kill_world(WorldsSoak *run, Sim *world) {
    if (world->host) {
        sim_crash_server(world, soak_below(&run->soak, 2));
        run->soak.crashes++;
    }
}

static void stop_world(WorldsSoak *run, Sim *world) {
    world->quit_asked = true;
    world->server_due_us = now_of(run);
}

static void freeze_world(WorldsSoak *run, Sim *world) {
    world->stalled_until_us = any_end_us(run);
}

static void cut_world_off(WorldsSoak *run, Sim *world) {
    world->session->cut_off_until_us = any_end_us(run);
}

static void restart_database(WorldsSoak *run, Sim *world) {
    (void)world;
    run->cluster->database.down_until_us = any_end_us(run);
}

static void change_latency(WorldsSoak *run, Sim *world) {
    world->session->commit_us = soak_below(&run->soak, 200000);
    world->session->query_us = soak_below(&run->soak, 2) * soak_below(&run->soak, 100000);
}

// In any world, and perhaps while the same player is in another.
static void log_in_twice(WorldsSoak *run, Sim *world) {
    (void)world;
    Soak *soak = &run->soak;
    soak_open_client(soak, &soak->clients[soak_below(soak, soak->client_count)],
                     soak_below(soak, soak->account_count));
}

// Its players give up on it and try elsewhere, which is what fences it.
static void desert_world(WorldsSoak *run, Sim *world) {
    Soak *soak = &run->soak;
    (soak_below(soak, 2) ? freeze_world : cut_world_off)(run, world);
    for (unsigned i = 0; i < soak->client_count; i++) {
        SoakClient *client = &soak->clients[i];
        if (client->player && client->player->wire &&
            client->player->wire->network == &world->network) {
            soak_play(soak, client);
            run_for(run, US_PER_MS);
            soak_open_client(soak, client, client->account);
        }
    }
    run_for(run, soak_below(soak, 11000) * US_PER_MS);
}

#define FAULT(function)                                                                            \
    { #function, function }
static const struct {
    const char *name;
    void (*strike)(WorldsSoak *run, Sim *world);
} FAULTS[] = {FAULT(kill_world),     FAULT(stop_world),       FAULT(freeze_world),
              FAULT(cut_world_off),  FAULT(restart_database), FAULT(change_latency),
              FAULT(change_latency), FAULT(log_in_twice),     FAULT(log_in_twice),
              FAULT(desert_world),   FAULT(desert_world)};

// --- A round. ---

static void start_world(WorldsSoak *run, Sim *world) {
    trace_note(&run->soak.trace, "%s starts", world->session->name);
    sim_start_server(world);
}

static void storm(WorldsSoak *run) {
    Soak *soak = &run->soak;
    soak->is_calm = false;
    for (int turn = 0; turn < TURNS_PER_ROUND; turn++) {
        SoakClient *client = &soak->clients[soak_below(soak, soak->client_count)];
        Sim *world = run->cluster->worlds[soak_below(soak, (uint32_t)run->cluster->count)];
        uint32_t drawn = soak_below(soak, 100);
        uint32_t fault = soak_below(soak, COUNT_OF(FAULTS));
        if (!world->host && sim_session_is_connected(world->session) && drawn < 10) {
            start_world(run, world);
        } else if (soak_state_of(client) == GATHER_STATE_CLOSED && drawn < 30) {
            soak_open_client(soak, client, client->account);
        } else if (drawn < 4 && soak->fault_mask >> fault & 1) {
            trace_note(&soak->trace, "fault: %s, for %s", FAULTS[fault].name, world->session->name);
            FAULTS[fault].strike(run, world);
        } else if (drawn < 18) {
            soak_operate_worlds(soak);
        } else {
            soak_play(soak, client);
        }
        run_for(run, soak_below(soak, 2) * soak_below(soak, 2 * TURN_MS_MAX * US_PER_MS));
    }
}

typedef struct {
    const Facts *facts;
    Error *difference;
} Comparing;

static void compare_fact(void *context, const char *name, const char *value) {
    const Comparing *comparing = context;
    const char *stored = facts_now(comparing->facts, name);
    if (strcmp(stored, value) != 0) {
        error_set(comparing->difference, "`%s` is shown as `%s`, and is `%s`", name, value, stored);
    }
}

static bool has_converged(const WorldsSoak *run, Error *difference) {
    const Soak *soak = &run->soak;
    *difference = (Error){0};
    size_t playing = 0;
    for (unsigned i = 0; i < soak->client_count; i++) {
        const SoakClient *client = &soak->clients[i];
        GatherState state = soak_state_of(client);
        if (state == GATHER_STATE_SYNCED && client->witness.unstored.count == 0) {
            playing++;
            witness_visit_view(&client->witness, compare_fact,
                               &(Comparing){&soak->books.facts, difference});
        } else if (state != GATHER_STATE_CLOSED) {
            return error_set(difference, "client %u is stuck in state %d", i, state);
        }
    }
    size_t online = 0;
    for (size_t i = 0; i < run->cluster->count; i++) {
        const Host *host = run->cluster->worlds[i]->host;
        online += host ? host_player_count(host) : 0;
    }
    size_t held = memory_store_count(run->cluster->database.rows, HOLDS_TABLE.name);
    if (online != playing || held != playing) {
        return error_set(difference, "%zu are playing, %zu online and %zu held", playing, online,
                         held);
    }
    return difference->message[0] == '\0';
}

static void calm(WorldsSoak *run) {
    trace_note(&run->soak.trace, "the faults lift");
    run->soak.is_calm = true;
    uint64_t limit_us = now_of(run) + CONVERGENCE_US;
    Error difference;
    do {
        if (now_of(run) > limit_us) {
            trace_fail(&run->soak.trace, "no convergence: %s", difference.message);
        }
        for (size_t i = 0; i < run->cluster->count; i++) {
            Sim *world = run->cluster->worlds[i];
            world->session->commit_us = 500;
            world->session->query_us = 200;
            if (!world->host && sim_session_is_connected(world->session)) {
                start_world(run, world);
            }
        }
        run_for(run, LOOK_INTERVAL_US);
    } while (!has_converged(run, &difference));
    places_check_accounts(&run->places, run->cluster);
}

// --- A run. ---

// The model knows a pile by its id alone.
static void part_pile_ids(const SimCluster *cluster) {
    for (size_t i = 0; i < cluster->count; i++) {
        CounterRow row = {"last_ground_item_id", (int64_t)i * PILE_IDS_PER_WORLD};
        memory_store_change(cluster->worlds[i]->session->own_rows,
                            &(Change){&COUNTERS_TABLE, .row = &row});
    }
}

static WorldsSoak *create(uint64_t seed, bool verbose) {
    WorldsSoak *run = memory_alloc(1, sizeof *run);
    Soak *soak = &run->soak;
    soak->random.state = ~seed;
    soak->random.state = random_next(&soak->random);
    soak->world.gate_count = 2 + soak_below(soak, SIM_WORLDS_MAX - 1);
    SimDef def = {.seed = seed, .settings = {"Gameplay:uTickMs=80"}};
    def.files = soak_world_edition(&soak->world, &soak->random);
    run->cluster = sim_cluster_create(&def, soak->world.gate_count);
    soak->sim = run->cluster->worlds[0];
    soak->trace =
        (Trace){.seed = seed, .verbose = verbose, .sim = soak->sim, .timeouts_are_fair = true};
    soak->books.trace = &soak->trace;
    run->places.books = &soak->books;
    SimDatabase *database = &run->cluster->database;
    database->watch_batch = places_watch_batch;
    database->watch_select = places_watch_select;
    database->watcher = &run->places;
    part_pile_ids(run->cluster);
    for (size_t i = 0; i < run->cluster->count; i++) {
        start_world(run, run->cluster->worlds[i]);
    }
    uint64_t bits = random_next(&soak->random);
    soak->fault_mask = (uint32_t)(bits | bits >> 32);
    soak->client_count = 3 + soak_below(soak, CLIENTS_MAX - 2);
    soak->account_count = soak->client_count - soak_below(soak, 2);
    for (unsigned i = 0; i < soak->client_count; i++) {
        soak_open_client(soak, &soak->clients[i], i % soak->account_count);
    }
    return run;
}

SoakOutcome soak_run_worlds(uint64_t seed, bool verbose) {
    WorldsSoak *run = create(seed, verbose);
    for (int round = 0; round < ROUNDS; round++) {
        storm(run);
        calm(run);
    }
    SoakOutcome outcome = soak_finish(&run->soak);
    sim_cluster_destroy(run->cluster);
    places_free(&run->places);
    free(run);
    return outcome;
}
