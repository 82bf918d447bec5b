#include "libgather/net/resolver.h"

#include "base/number.h"
#include "protocol/limits.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <winsock2.h>

#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#endif

enum {
    HOST_LENGTH_MAX = 253
};

struct Resolver {
    atomic_int owners; // the caller, and the thread while it runs
    atomic_int state;  // the fields below are the thread's until this changes
    char host[HOST_LENGTH_MAX + 1];
    Address address;
    Error error;
};

void resolver_release(Resolver *resolver) {
    if (resolver && atomic_fetch_sub(&resolver->owners, 1) == 1) {
        free(resolver);
    }
}

static bool split(Resolver *resolver, const char *server) {
    const char *colon = strchr(server, ':');
    if (colon != strrchr(server, ':') || server[0] == '[') {
        return error_set(&resolver->error, "\"%s\" is an IPv6 address. The server needs IPv4.",
                         server);
    }
    int64_t port = PROTOCOL_DEFAULT_PORT;
    size_t length = colon ? (size_t)(colon - server) : strlen(server);
    if (length == 0 || length > HOST_LENGTH_MAX ||
        (colon && !number_parse_integer(colon + 1, 1, UINT16_MAX, &port))) {
        return error_set(&resolver->error, "\"%s\" is not HOST:PORT, with a port from 1 to 65535.",
                         server);
    }
    memcpy(resolver->host, server, length);
    resolver->address.port = (uint16_t)port;
    return true;
}

// Asks for every family, so that a host with IPv6 alone can be told from one that does not exist.
static ResolverState look_up(Resolver *resolver, int flags) {
    struct addrinfo hints = {.ai_flags = flags, .ai_socktype = SOCK_DGRAM};
    struct addrinfo *results;
    int failure = getaddrinfo(resolver->host, NULL, &hints, &results);
    if (failure != 0) {
        // Windows's gai_strerror gives no UTF-8, and all threads share its buffer.
        error_set(&resolver->error, "Cannot find the host \"%s\": %s.", resolver->host,
                  failure == EAI_AGAIN ? "no name server answered"
                                       : "check its name, and the network");
        return failure == EAI_MEMORY ? RESOLVER_OUT_OF_MEMORY : RESOLVER_FAILED;
    }
    const struct addrinfo *result = results;
    while (result && result->ai_family != AF_INET) {
        result = result->ai_next;
    }
    ResolverState state = result ? RESOLVER_FOUND : RESOLVER_FAILED;
    if (result) {
        struct sockaddr_in address;
        memcpy(&address, result->ai_addr, sizeof address);
        resolver->address = address_from_ipv4(&address.sin_addr, resolver->address.port);
    } else {
        error_set(&resolver->error,
                  "The host \"%s\" has only an IPv6 address. The server needs IPv4.",
                  resolver->host);
    }
    freeaddrinfo(results);
    return state;
}

static void work(Resolver *resolver) {
    atomic_store(&resolver->state, look_up(resolver, 0));
    resolver_release(resolver);
}

#ifdef _WIN32
static DWORD WINAPI run_thread(void *resolver) {
    work(resolver);
    return 0;
}

// The thread may outlast its client, so the DLL must stay even if the game unloads it.
static bool start_thread(Resolver *resolver) {
    static const WCHAR IN_THIS_MODULE = 0;
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       &IN_THIS_MODULE, &module);
    HANDLE thread = CreateThread(NULL, 0, run_thread, resolver, 0, NULL);
    if (thread) {
        CloseHandle(thread);
    }
    return thread != NULL;
}
#else
static void *run_thread(void *resolver) {
    work(resolver);
    return NULL;
}

// The thread starts with every signal blocked, so that it takes none meant for the game.
static bool start_thread(Resolver *resolver) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, run_thread, resolver) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        pthread_detach(thread);
    }
    return started;
}
#endif

Resolver *resolver_start(const char *server) {
    Resolver *resolver = calloc(1, sizeof *resolver);
    if (!resolver) {
        return NULL;
    }
    atomic_init(&resolver->owners, 1);
    atomic_init(&resolver->state, RESOLVER_WORKING);
    if (!split(resolver, server)) {
        atomic_store(&resolver->state, RESOLVER_FAILED);
        return resolver;
    }
    ResolverState as_number = look_up(resolver, AI_NUMERICHOST);
    if (as_number != RESOLVER_FAILED) {
        atomic_store(&resolver->state, as_number);
    } else {
        atomic_store(&resolver->owners, 2);
        if (!start_thread(resolver)) {
            error_set(&resolver->error, "No thread could be started to look up the host.");
            atomic_store(&resolver->owners, 1);
            atomic_store(&resolver->state, RESOLVER_FAILED);
        }
    }
    return resolver;
}

ResolverState resolver_check(const Resolver *resolver, Address *address, Error *error) {
    ResolverState state = (ResolverState)atomic_load(&resolver->state);
    if (state == RESOLVER_FOUND) {
        *address = resolver->address;
    } else if (state == RESOLVER_FAILED) {
        *error = resolver->error;
    }
    return state;
}
