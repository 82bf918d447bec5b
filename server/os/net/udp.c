#include "server/os/net/udp.h"

#include "base/memory.h"
#include "protocol/limits.h"
#include "server/os/limits.h"
#include "server/os/net/bind.h"

#include <errno.h>
#include <netinet/udp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CONTROL_SIZE = CMSG_SPACE(sizeof(struct in_pktinfo)) + CMSG_SPACE(sizeof(uint16_t))
};

// What a message header points to.
typedef struct {
    struct sockaddr_in name;
    struct iovec payload;
    alignas(struct cmsghdr) uint8_t control[CONTROL_SIZE];
} Envelope;

struct Udp {
    int socket;
    Address address;
    bool offload;

    struct mmsghdr reads[READ_BATCH];
    Envelope read_envelopes[READ_BATCH];
    Datagram datagrams[READ_BATCH];
    size_t read_count;
    uint8_t read_data[READ_BATCH][DATAGRAM_READ_SIZE];

    struct mmsghdr sends[SEND_BATCH];
    Envelope send_envelopes[SEND_BATCH];
    size_t send_count;
    uint8_t send_data[SEND_BATCH][DATAGRAM_SIZE_MAX];
};

static bool set_option(int socket, int level, int name, int value) {
    return setsockopt(socket, level, name, &value, sizeof value) == 0;
}

// The forced form passes the system's limit, and only root may use it.
static void enlarge_buffer(int socket, int forced_name, int name) {
    if (!set_option(socket, SOL_SOCKET, forced_name, SOCKET_BUFFER_SIZE)) {
        set_option(socket, SOL_SOCKET, name, SOCKET_BUFFER_SIZE);
    }
}

static struct msghdr header_for(Envelope *envelope, size_t control_size) {
    return (struct msghdr){.msg_name = &envelope->name,
                           .msg_namelen = sizeof envelope->name,
                           .msg_iov = &envelope->payload,
                           .msg_iovlen = 1,
                           .msg_control = envelope->control,
                           .msg_controllen = control_size};
}

Udp *udp_open(Address address, Error *error) {
    int socket = bind_socket(SOCK_DGRAM, &address, "GameServer", error);
    if (socket < 0) {
        return NULL;
    }
    enlarge_buffer(socket, SO_RCVBUFFORCE, SO_RCVBUF);
    enlarge_buffer(socket, SO_SNDBUFFORCE, SO_SNDBUF);
    set_option(socket, IPPROTO_IP, IP_PKTINFO, address_is_any(address));

    Udp *udp = memory_alloc(1, sizeof *udp);
    udp->socket = socket;
    udp->address = address;
    udp->read_count = READ_BATCH;
    return udp;
}

void udp_close(Udp *udp) {
    close(udp->socket);
    free(udp);
}

void udp_set_offload(Udp *udp, bool wanted) {
    // A kernel without the option would not refuse a run, but send it as one huge datagram.
    udp->offload = wanted && set_option(udp->socket, SOL_UDP, UDP_SEGMENT, 0);
}

int udp_descriptor(const Udp *udp) {
    return udp->socket;
}

Address udp_address(const Udp *udp) {
    return udp->address;
}

size_t udp_receive_buffer_size(const Udp *udp) {
    int size = 0;
    getsockopt(udp->socket, SOL_SOCKET, SO_RCVBUF, &size, &(socklen_t){sizeof size});
    return (size_t)size;
}

static uint32_t local_ip_of(const struct msghdr *header) {
    const struct cmsghdr *control = CMSG_FIRSTHDR(header);
    struct in_pktinfo info = {0};
    if (control && control->cmsg_level == IPPROTO_IP && control->cmsg_type == IP_PKTINFO) {
        memcpy(&info, CMSG_DATA(control), sizeof info);
    }
    return info.ipi_spec_dst.s_addr;
}

size_t udp_read(Udp *udp, Datagram **datagrams) {
    // The kernel changed only the headers that it filled.
    for (size_t i = 0; i < udp->read_count; i++) {
        udp->read_envelopes[i].payload = (struct iovec){udp->read_data[i], DATAGRAM_READ_SIZE};
        udp->reads[i].msg_hdr = header_for(&udp->read_envelopes[i], CONTROL_SIZE);
    }
    int count = recvmmsg(udp->socket, udp->reads, READ_BATCH, 0, NULL);
    udp->read_count = (size_t)MAX_OF(count, 0);
    for (size_t i = 0; i < udp->read_count; i++) {
        const struct msghdr *header = &udp->reads[i].msg_hdr;
        udp->datagrams[i] = (Datagram){
            .route = {bind_address_of(&udp->read_envelopes[i].name), local_ip_of(header)},
            .data = udp->read_data[i],
            .size = header->msg_flags & MSG_TRUNC ? 0 : udp->reads[i].msg_len};
    }
    *datagrams = udp->datagrams;
    return udp->read_count;
}

static void add_control(struct msghdr *header, int level, int type, const void *data, size_t size) {
    struct cmsghdr *control = (void *)((uint8_t *)header->msg_control + header->msg_controllen);
    *control = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(control), data, size);
    header->msg_controllen += CMSG_SPACE(size);
}

static struct msghdr address_message(Envelope *envelope, Route route, uint8_t *data, size_t size) {
    *envelope = (Envelope){.name = bind_name_of(route.remote), .payload = {data, size}};
    struct msghdr header = header_for(envelope, 0);
    if (route.local_ip) {
        struct in_pktinfo source = {.ipi_spec_dst.s_addr = route.local_ip};
        add_control(&header, IPPROTO_IP, IP_PKTINFO, &source, sizeof source);
    }
    if (size > DATAGRAM_SIZE_MAX) {
        uint16_t segment_size = DATAGRAM_SIZE_MAX;
        add_control(&header, SOL_UDP, UDP_SEGMENT, &segment_size, sizeof segment_size);
    }
    return header;
}

static void queue(Udp *udp, Route route, const uint8_t *data, size_t size) {
    if (udp->send_count == SEND_BATCH) {
        udp_flush(udp);
    }
    size_t index = udp->send_count++;
    uint8_t *copy = memcpy(udp->send_data[index], data, size);
    udp->sends[index].msg_hdr = address_message(&udp->send_envelopes[index], route, copy, size);
}

// A run is worth a call of its own, which costs less than copying it. Offload fails by route, on a
// device without checksums or a narrow path, so it stays on for the others.
static bool offload(Udp *udp, Route route, const uint8_t *data, size_t size) {
    udp_flush(udp);
    Envelope envelope;
    struct msghdr header = address_message(&envelope, route, (uint8_t *)data, size);
    return sendmsg(udp->socket, &header, 0) >= 0 || errno == EAGAIN;
}

void udp_send(Udp *udp, Route route, const uint8_t *data, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t end = MIN_OF(size, done + (size_t)SEGMENTS_MAX * DATAGRAM_SIZE_MAX);
        if (udp->offload && end - done > DATAGRAM_SIZE_MAX &&
            offload(udp, route, data + done, end - done)) {
            done = end;
        }
        for (size_t one; done < end; done += one) {
            one = MIN_OF(end - done, (size_t)DATAGRAM_SIZE_MAX);
            queue(udp, route, data + done, one);
        }
    }
}

void udp_flush(Udp *udp) {
    for (size_t next = 0; next < udp->send_count;) {
        int sent = sendmmsg(udp->socket, udp->sends + next, (unsigned)(udp->send_count - next), 0);
        next += (size_t)MAX_OF(sent, 1);
    }
    udp->send_count = 0;
}
