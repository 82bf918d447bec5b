#include "server/os/log/flood.h"

#include "protocol/address.h"
#include "server/os/limits.h"

#include <string.h>

// FNV-1a.
static uint32_t mix(uint32_t hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)data)[i]) * 16777619U;
    }
    return hash;
}

// One client is one address, whatever keys and ports it uses. On loopback, where all the bots of
// a load test share an address, it is one player.
static size_t bucket_of(const LogFields *fields) {
    uint32_t hash = mix(2166136261U, fields->event, fields->event ? strlen(fields->event) : 0);
    Address address;
    if (fields->address && address_parse(fields->address, &address) &&
        !address_is_loopback(address)) {
        Address subscriber = address_subscriber(address);
        hash = mix(hash, subscriber.ip, sizeof subscriber.ip);
    } else {
        hash = mix(hash, &fields->player_id, sizeof fields->player_id);
    }
    return hash % FLOOD_BUCKETS;
}

bool flood_allows(Flood *flood, const LogFields *fields, uint64_t now_us) {
    if (fields->player_id == 0 && !fields->address) {
        return true;
    }
    RateLimit each = {LOG_CLIENT_INTERVAL_S * US_PER_S, LOG_CLIENT_BURST};
    RateLimit all = {US_PER_S / LOG_CLIENTS_PER_S, LOG_CLIENTS_BURST};
    return rate_allow(&flood->buckets[bucket_of(fields)], each, now_us) &&
           rate_allow(&flood->all, all, now_us);
}
