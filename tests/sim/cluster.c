#include "tests/sim/cluster.h"

#include "tests/sim/player.h"

#include <stdlib.h>

SimCluster *sim_cluster_create(const SimDef *def, size_t count) {
    SimCluster *cluster = memory_alloc(1, sizeof *cluster);
    SimDatabase *database = &cluster->database;
    for (; cluster->count < count; cluster->count++) {
        Sim *world = sim_create_stopped(def);
        world->network.random.state += cluster->count << 32;
        world->cluster = cluster;
        world->session =
            sim_database_add_world(database, (char[]){(char)('a' + cluster->count), '\0'});
        world->port += (uint16_t)cluster->count;
        cluster->worlds[cluster->count] = world;
    }
    database->now_us = &cluster->worlds[0]->network.now_us;
    database->random = &cluster->worlds[0]->network.random;
    database->rows = cluster->worlds[0]->disk.store;
    return cluster;
}

void sim_cluster_destroy(SimCluster *cluster) {
    // A player may be on any world's network, and a world may still use the first one's store.
    for (size_t i = 0; i < cluster->count; i++) {
        sim_empty(cluster->worlds[i]);
    }
    for (size_t i = 0; i < cluster->count; i++) {
        sim_destroy(cluster->worlds[i]);
    }
    sim_database_free(&cluster->database);
    free(cluster);
}
