#include "libgather/core/destination.h"

#include "base/text.h"
#include "protocol/address.h"

#include <stdlib.h>
#include <string.h>

bool destinations_init(Destinations *destinations, const char *home) {
    size_t size = strlen(home) + 1;
    destinations->home = malloc(size);
    if (destinations->home) {
        memcpy(destinations->home, home, size);
    }
    return destinations->home != NULL;
}

void destinations_free(Destinations *destinations) {
    free(destinations->home);
}

const char *destinations_address(const Destinations *destinations) {
    return destinations_key(destinations) ? destinations->target.address : destinations->home;
}

const uint8_t *destinations_key(const Destinations *destinations) {
    return destinations->target.address[0] ? destinations->target.key : NULL;
}

void destinations_depart(Destinations *destinations, const TransferMessage *transfer) {
    AddressHost given = address_host_of(transfer->address);
    bool is_any_host = given.length == strlen(WORLD_ANY_HOST) &&
                       memcmp(given.start, WORLD_ANY_HOST, strlen(WORLD_ANY_HOST)) == 0;
    AddressHost host = is_any_host ? address_host_of(destinations_address(destinations)) : given;
    Destination target;
    text_format(target.address, sizeof target.address, "%.*s%.*s%s",
                (int)(given.start - transfer->address), transfer->address, host.length, host.start,
                given.start + given.length);
    memcpy(target.key, transfer->key, sizeof target.key);
    destinations->target = target;
    destinations->is_travelling = true;
    text_copy(destinations->target_name, sizeof destinations->target_name, transfer->world);
}

void destinations_arrive(Destinations *destinations) {
    destinations->world = destinations->target;
    destinations->is_travelling = false;
}

void destinations_return(Destinations *destinations) {
    destinations->target = destinations->world;
    destinations->is_travelling = false;
}

void destinations_alternate(Destinations *destinations) {
    destinations->target = destinations_key(destinations) ? (Destination){0} : destinations->world;
}
