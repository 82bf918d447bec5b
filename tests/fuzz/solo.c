#include "tests/fuzz/solo.h"

#include "tests/fuzz/small_world.h"
#include "tests/sim/player.h"

SimPlayer *solo_start(GatherClient **client) {
    Sim *sim = small_world_start();
    SimPlayer *solo = sim_connect(sim, (GatherClientDef){.name = "Visitor"});
    // The simulation polls only those in its list.
    sim->players.count--;
    *client = solo->client;
    return solo;
}

void solo_run(SimPlayer *solo, uint64_t duration_us) {
    sim_run(solo->sim, duration_us);
}

void solo_end(SimPlayer *solo) {
    solo->sim->players.count++;
    small_world_end(solo->sim);
}
