// Several simulated worlds on one database, with one clock. Each is a Sim, whose functions work as
// for a lone one and run them all. A player follows a transfer from one to another.
#pragma once

#include "tests/sim/sim.h"

// A test may read all of this, and change what database.h allows.
struct SimCluster {
    SimDatabase database;
    Sim *worlds[SIM_WORLDS_MAX]; // named "a", "b" and so on
    size_t count;
};

// None is running yet. `def` is for each of them.
SimCluster *sim_cluster_create(const SimDef *def, size_t count);
void sim_cluster_destroy(SimCluster *cluster);
