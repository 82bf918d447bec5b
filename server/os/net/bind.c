#include "server/os/net/bind.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

bool bind_resolve(const char *name, uint16_t port, const char *section, Address *address,
                  Error *error) {
    struct addrinfo *found;
    int status = getaddrinfo(name, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found);
    if (status != 0) {
        return error_set(error,
                         "cannot listen on \"%s\": %s; set %s:sBindAddress to an IPv4 address of "
                         "this machine, or to 0.0.0.0 for all of them",
                         name, strchr(name, ':') ? "IPv6 is not supported" : gai_strerror(status),
                         section);
    }
    *address = bind_address_of((const void *)found->ai_addr);
    address->port = port;
    freeaddrinfo(found);
    return true;
}

static const char *remedy_for(int cause) {
    switch (cause) {
    case EADDRINUSE:
        return "uPort to another port, or stop the program that has this one";
    case EACCES:
        return "uPort to 1024 or above";
    default:
        return "sBindAddress to an address of this machine, or to 0.0.0.0 for all of them";
    }
}

int bind_socket(int type, Address *address, const char *section, Error *error) {
    int bound = socket(AF_INET, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bound < 0) {
        error_set(error, "cannot make a socket: %s", strerror(errno));
        return -1;
    }
    // For TCP this only ignores the last run's closed connections. For UDP it would share the port.
    int reuse = type == SOCK_STREAM;
    setsockopt(bound, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse);

    struct sockaddr_in name = bind_name_of(*address);
    if (bind(bound, (const struct sockaddr *)&name, sizeof name) != 0) {
        int cause = errno;
        error_set(error, "cannot listen on %s (%s): %s; set %s:%s", address_text(*address).text,
                  type == SOCK_STREAM ? "TCP" : "UDP", strerror(cause), section, remedy_for(cause));
        close(bound);
        return -1;
    }
    getsockname(bound, (struct sockaddr *)&name, &(socklen_t){sizeof name});
    *address = bind_address_of(&name);
    return bound;
}

struct sockaddr_in bind_name_of(Address address) {
    struct sockaddr_in name = {.sin_family = AF_INET, .sin_port = htons(address.port)};
    address_to_ipv4(address, &name.sin_addr);
    return name;
}

Address bind_address_of(const struct sockaddr_in *name) {
    return address_from_ipv4(&name->sin_addr, ntohs(name->sin_port));
}
