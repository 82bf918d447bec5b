#include "server/host/access/addresses.h"

#include "server/host/access/network.h"

AddressUse addresses_use(const Addresses *addresses, Address from) {
    AddressUse use = {0};
    for (size_t slot = 0; slot < PEERS_MAX; slot++) {
        const Visitor *visitor = &addresses->visitors[slot];
        if (visitor->stage != VISIT_NONE && address_same_subscriber(visitor->from, from)) {
            use.connections++;
            use.half_open += visitor->stage == VISIT_HALF_OPEN ? 1 : 0;
        }
    }
    return use;
}

AddressRates *addresses_rates(Addresses *addresses, Address from) {
    const uint64_t golden_ratio =
        0x9e3779b97f4a7c15; // spreads neighbouring addresses over the buckets
    uint64_t hash = network_of(from).first * golden_ratio;
    return &addresses->rates[hash >> (64 - ADDRESS_BUCKET_BITS)];
}
