// The two public functions that need the system: its random numbers, and its sockets.
#include "libgather/net/udp_link.h"

#include <sodium.h>

GatherResult gather_make_key(uint8_t secret_key[GATHER_KEY_SIZE]) {
    if (sodium_init() < 0) {
        return GATHER_ERROR_SYSTEM;
    }
    randombytes_buf(secret_key, GATHER_KEY_SIZE);
    return GATHER_OK;
}

GatherResult gather_create(const GatherClientDef *def, GatherClient **client) {
    *client = NULL;
    GatherClientDef copy;
    if (!client_read_def(def, &copy) || !copy.server) {
        return GATHER_ERROR_INVALID;
    }
    if (sodium_init() < 0) {
        return GATHER_ERROR_SYSTEM;
    }
    ClientLink link;
    GatherResult result = udp_link_create(&copy, &link);
    if (result != GATHER_OK) {
        return result;
    }
    uint8_t seed[ENTROPY_SEED_SIZE];
    randombytes_buf(seed, sizeof seed);
    result = client_create(&copy, &link, seed, client);
    sodium_memzero(seed, sizeof seed);
    if (result != GATHER_OK) {
        link.destroy(link.context);
    }
    return result;
}
