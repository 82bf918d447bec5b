// Finds a server's address without blocking. A name is looked up on a thread of its own.
#pragma once

#include "base/error.h"
#include "protocol/address.h"

typedef struct Resolver Resolver;

typedef enum {
    RESOLVER_WORKING,
    RESOLVER_FOUND,
    RESOLVER_FAILED,
    RESOLVER_OUT_OF_MEMORY
} ResolverState;

// `server` is "HOST" or "HOST:PORT". Returns NULL if memory ran out.
Resolver *resolver_start(const char *server);

// Sets `address` once it is found, or `error` if it has failed.
ResolverState resolver_check(const Resolver *resolver, Address *address, Error *error);

// It does not wait: a look-up that is under way ends by itself. `resolver` may be NULL.
void resolver_release(Resolver *resolver);
