// A whole server and real libgather clients in one process, on simulated time, network and disk.
// The same seed gives the same run.
#pragma once

#include "base/file_set.h"
#include "server/host/console.h"
#include "tests/sim/database.h"
#include "tests/sim/disk.h"
#include "tests/sim/network.h"

#include <cjson/cJSON.h>

// How long, in simulated time, a test waits for what it expects.
#define SIM_PATIENCE_US (600 * US_PER_S)

typedef struct SimCluster SimCluster;
typedef struct SimPlayer SimPlayer;

typedef struct {
    uint64_t seed;
    Content *(*load_content)(void); // at each start and reload; NULL for the built-in world
    FileSet files;                  // if there are any, they are the content instead
    const char *settings[8];        // as for --set
} SimDef;

// A console command's answer. It lasts until the next command.
typedef struct {
    bool arrived;
    bool ok;
    Buffer text;
    cJSON *json;
} SimAnswer;

// A test may read all of this, and change `def`, `conditions`, `disk`, `clock_step_s` and
// `stalled_until_us`.
typedef struct {
    SimDef def;
    SimNetwork network;       // its `now_us` is the simulation's time
    SimConditions conditions; // of each player who has none of their own
    SimDisk disk;
    int64_t clock_step_s;      // how far the wall clock has been stepped
    uint64_t stalled_until_us; // as by SIGSTOP
    Settings settings;
    Host *host; // NULL while the server is down
    uint64_t started_us;
    uint64_t server_due_us;
    uint64_t server_turns;
    bool quit_asked;
    Buffer log;
    SimAnswer answer;
    ARRAY(SimPlayer *) players; // whose home it is
    uint16_t port;
    // For one of several worlds (cluster.h), which uses these in place of `disk`; else NULL.
    SimCluster *cluster;
    SimSession *session;
} Sim;

// The server is running when this returns.
Sim *sim_create(const SimDef *def);
Sim *sim_create_stopped(const SimDef *def);
void sim_destroy(Sim *sim);

// Destroys its players, and kills its server.
void sim_empty(Sim *sim);

void sim_start_server(Sim *sim);

// As SIGTERM. It runs until the server has stopped.
void sim_stop_server(Sim *sim);

// As SIGKILL.
void sim_crash_server(Sim *sim, bool commit_lands);

// Does all that is due, then moves time to when there is more, or to `limit_us`.
void sim_step(Sim *sim, uint64_t limit_us);

void sim_run(Sim *sim, uint64_t duration_us);

// Runs until the condition holds, and fails the test if it never does.
#define SIM_RUN_UNTIL(sim, condition)                                                              \
    for (uint64_t limit_us = (sim)->network.now_us + SIM_PATIENCE_US; !(condition);)               \
    sim_step_or_fail(sim, limit_us, #condition)
void sim_step_or_fail(Sim *sim, uint64_t limit_us, const char *awaited);

// Types a line as the operator, and runs until its answer. sim_command asks for JSON and fails the
// test if the command fails. sim_type does not wait: the answer arrives in `sim->answer`.
const cJSON *sim_command(Sim *sim, const char *format, ...) PRINTF_LIKE(2, 3);
const SimAnswer *sim_try_command(Sim *sim, bool json, const char *line);
void sim_type(Sim *sim, bool json, const char *line);

// Runs a command as the operator, for a caller that takes the answer itself.
void sim_call(Sim *sim, ConsoleCall call);

// What the host needs of the world outside it.
Services sim_services(Sim *sim);
Content *sim_load_content(const Sim *sim);
void sim_load_settings(const Sim *sim, Settings *settings);
