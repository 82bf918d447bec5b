// What each address is using: its connections, and how often it has tried things.
#pragma once

#include "base/rate.h"
#include "protocol/address.h"
#include "protocol/limits.h"
#include "server/host/access/limits.h"

typedef enum {
    VISIT_NONE,
    VISIT_HALF_OPEN,
    VISIT_LOGGED_IN
} VisitStage;

typedef struct {
    Address from;
    VisitStage stage;
} Visitor;

typedef struct {
    Rate guesses;
    Rate new_accounts;
    Rate logins;
} AddressRates;

// A zeroed one has seen nobody.
typedef struct {
    Visitor visitors[PEERS_MAX]; // by slot
    AddressRates rates[1 << ADDRESS_BUCKET_BITS];
} Addresses;

typedef struct {
    uint32_t connections;
    uint32_t half_open; // of those
} AddressUse;

AddressUse addresses_use(const Addresses *addresses, Address from);

// Other addresses may share them.
AddressRates *addresses_rates(Addresses *addresses, Address from);
