#include "libgather/net/lane_socket.h"

#include <errno.h>
#include <string.h>

#ifdef __linux__
#include <netinet/udp.h>
#endif

enum {
    RECEIVE_BUFFER_SIZE = 1 << 20 // the system may grant less
};

ENetSocket lane_socket_open(bool offload) {
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL) {
        return socket;
    }
    if (enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1) < 0) {
        enet_socket_destroy(socket);
        return ENET_SOCKET_NULL;
    }
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, RECEIVE_BUFFER_SIZE);
#ifdef UDP_GRO
    int joined = offload;
    setsockopt(socket, IPPROTO_UDP, UDP_GRO, &joined, sizeof joined);
#else
    (void)offload;
#endif
    return socket;
}

void lane_socket_aim(ENetSocket socket, const ENetAddress *server) {
    // A connected socket keeps the source address that it first had, which the device may have
    // lost.
    (void)connect(socket, &(struct sockaddr){.sa_family = AF_UNSPEC}, sizeof(struct sockaddr));
    // If this fails, so does every probe, and poses go through ENet.
    enet_socket_connect(socket, server);
}

static bool was_refused(void) {
#ifdef _WIN32
    // The first is Windows's word for it, and the second that of Wine and Proton.
    int error = WSAGetLastError();
    return error == WSAECONNRESET || error == WSAECONNREFUSED;
#else
    return errno == ECONNREFUSED;
#endif
}

bool lane_socket_send(ENetSocket socket, const uint8_t *datagram, size_t size) {
    return send(socket, (const char *)datagram, (uint16_t)size, 0) >= 0 || !was_refused();
}

#ifdef UDP_GRO
static int receive(ENetSocket socket, LaneRead *read) {
    union {
        struct cmsghdr aligned;
        char bytes[CMSG_SPACE(sizeof(int))];
    } control;
    struct iovec part = {read->bytes, sizeof read->bytes};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = control.bytes,
                             .msg_controllen = sizeof control.bytes};
    int size = (int)recvmsg(socket, &message, 0);
    int datagram_size = size;
    const struct cmsghdr *note = size > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    if (note && note->cmsg_level == IPPROTO_UDP && note->cmsg_type == UDP_GRO) {
        memcpy(&datagram_size, CMSG_DATA(note), sizeof datagram_size);
    }
    read->datagram_size = (size_t)datagram_size;
    return size;
}
#else
static int receive(ENetSocket socket, LaneRead *read) {
    int size = (int)recv(socket, (char *)read->bytes, sizeof read->bytes, 0);
    read->datagram_size = (size_t)size;
    return size;
}
#endif

LaneReadResult lane_socket_read(ENetSocket socket, LaneRead *read) {
    int size = receive(socket, read);
    if (size < 0) {
        return was_refused() ? LANE_READ_REFUSED : LANE_READ_NOTHING;
    }
    read->size = (size_t)size;
    return LANE_READ_DATA;
}
