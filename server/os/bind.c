#include "server/os/bind.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
} SocketName;

static SocketName name_of(Address address) {
    SocketName name = {0};
    if (address_is_ipv4(address)) {
        name.ipv4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(address.port)};
        address_to_ipv4(address, &name.ipv4.sin_addr);
    } else {
        name.ipv6 =
            (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(address.port)};
        memcpy(&name.ipv6.sin6_addr, address.ip, sizeof address.ip);
    }
    return name;
}

static Address address_of(const SocketName *name) {
    if (name->any.sa_family == AF_INET) {
        return address_from_ipv4(&name->ipv4.sin_addr, ntohs(name->ipv4.sin_port));
    }
    Address address = {.port = ntohs(name->ipv6.sin6_port)};
    memcpy(address.ip, &name->ipv6.sin6_addr, sizeof address.ip);
    return address;
}

bool bind_resolve(int type, const char *name, uint16_t port, const char *section, Address *address,
                  Error *error) {
    bool is_ipv6 = strchr(name, ':') != NULL;
    struct addrinfo hints = {.ai_family = is_ipv6 && type == SOCK_STREAM ? AF_INET6 : AF_INET};
    struct addrinfo *found;
    int status = getaddrinfo(name, NULL, &hints, &found);
    if (status != 0) {
        return error_set(
            error,
            "cannot listen on \"%s\": %s; set %s:sBindAddress to an IPv4 address of "
            "this machine, or to 0.0.0.0 for all of them",
            name, is_ipv6 && type == SOCK_DGRAM ? "IPv6 is not supported" : gai_strerror(status),
            section);
    }
    SocketName first;
    memcpy(&first, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    *address = address_of(&first);
    address->port = port;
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
    SocketName name = name_of(*address);
    int bound = socket(name.any.sa_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bound < 0) {
        error_set(error, "cannot make a socket: %s", strerror(errno));
        return -1;
    }
    // For TCP this only ignores the last run's closed connections. For UDP it would share the port.
    setsockopt(bound, SOL_SOCKET, SO_REUSEADDR, &(int){type == SOCK_STREAM}, sizeof(int));
    if (!address_is_ipv4(*address)) {
        setsockopt(bound, IPPROTO_IPV6, IPV6_V6ONLY, &(int){false}, sizeof(int));
    }
    if (bind(bound, &name.any, sizeof name) != 0 ||
        (type == SOCK_STREAM && listen(bound, SOMAXCONN) != 0)) {
        int cause = errno;
        error_set(error, "cannot listen on %s (%s): %s; set %s:%s", address_text(*address).text,
                  type == SOCK_STREAM ? "TCP" : "UDP", strerror(cause), section, remedy_for(cause));
        close(bound);
        return -1;
    }
    getsockname(bound, &name.any, &(socklen_t){sizeof name});
    *address = address_of(&name);
    return bound;
}

int bind_accept(int listener, Address *from) {
    SocketName name = {0};
    int socket =
        accept4(listener, &name.any, &(socklen_t){sizeof name}, SOCK_NONBLOCK | SOCK_CLOEXEC);
    *from = address_of(&name);
    return socket;
}
