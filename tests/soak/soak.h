// One run of the simulation, all drawn from a seed.
//
// It is a few rounds. In each, players play, an operator meddles and faults strike; then the faults
// lift, and every view must come to agree with the server. The model in model/ audits throughout.
#pragma once

#include "tests/sim/player.h"
#include "tests/soak/model/witness.h"
#include "tests/soak/world.h"

enum {
    SOAK_CLIENTS_MAX = 50,
    SOAK_ORDERS_MAX = 1024
};

typedef struct Soak Soak;

// A game that runs, or has been closed. Several may have one account's key.
typedef struct {
    Soak *soak;
    SimPlayer *player; // NULL while it is closed
    unsigned account;
    SimConditions conditions;
    Witness witness;
} SoakClient;

// A give or a take that the operator has typed.
typedef struct {
    Books *books;
    char name[32]; // as in Books.ordered
    uint32_t quantity;
} SoakOrder;

struct Soak {
    Random random;
    Trace trace;
    Sim *sim; // the first, if there are several worlds
    SoakWorld world;
    Books books;
    SoakClient clients[SOAK_CLIENTS_MAX];
    unsigned client_count;
    unsigned account_count;
    bool is_calm; // so nobody starts anything
    SoakOrder orders[SOAK_ORDERS_MAX];
    size_t order_count;
    uint32_t fault_mask; // the kinds of fault that this run has
    uint32_t crashes;
    uint32_t messages_sent;
    uint32_t journeys;
};

// What a run went through, to show that it tested something.
typedef struct {
    uint64_t digest; // of all that the server sent
    uint64_t facts_checked;
    uint64_t ledger_rows;
    uint64_t crashes;
    uint64_t trades;
    uint64_t call_results;
    uint64_t journeys;
    uint64_t fencings;
} SoakOutcome;

// Fails the test if a promise is broken.
SoakOutcome soak_run(uint64_t seed, bool verbose);

// The same for several worlds on one database, which worlds.c runs.
SoakOutcome soak_run_worlds(uint64_t seed, bool verbose);

// Checks the logs, counts what the run went through, and frees all but the simulation and `soak`.
SoakOutcome soak_finish(Soak *soak);

GatherState soak_state_of(const SoakClient *client);

uint32_t soak_below(Soak *soak, uint32_t bound);

// Starts the server on what the disk holds, and checks what it loaded.
void soak_start_server(Soak *soak);

// --- players.c ---

void soak_open_client(Soak *soak, SoakClient *client, unsigned account);
void soak_close_client(SoakClient *client);
void soak_play(Soak *soak, SoakClient *client);
void soak_send_body(const SoakClient *client);
GatherStack soak_any_in_bag(Soak *soak, const GatherClient *client);

// --- trading.c ---

void soak_trade(Soak *soak, GatherClient *client);
void soak_answer_trade(Soak *soak, GatherClient *client, const GatherEvent *event);

// --- social.c ---

void soak_handle_object(Soak *soak, GatherClient *client);
void soak_socialise(Soak *soak, GatherClient *client);

// Once the views agree: a message to those near must reach just those who see its sender.
void soak_call_roll(Soak *soak);

// --- operator.c ---

void soak_operate(Soak *soak);

// At the console of any of several worlds.
void soak_operate_worlds(Soak *soak);

// --- faults.c ---

void soak_strike(Soak *soak);
void soak_lift_faults(Soak *soak);
