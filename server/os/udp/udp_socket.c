#include "server/os/udp/udp_socket.h"

#include "base/memory.h"
#include "protocol/limits.h"
#include "server/os/bind.h"
#include "server/os/udp/udp_limits.h"

#include <assert.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/udp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// After <time.h>, which it needs.
#include <linux/errqueue.h>

enum {
    // The local address, and then a segment size or, which is larger, an error and its sender.
    CONTROL_SIZE = CMSG_SPACE(sizeof(struct in_pktinfo)) +
                   CMSG_SPACE(sizeof(struct sock_extended_err) + sizeof(struct sockaddr_in))
};

// What a message header points to.
typedef struct {
    struct sockaddr_in name;
    struct iovec payload;
    alignas(struct cmsghdr) uint8_t control[CONTROL_SIZE];
} Envelope;

struct UdpSocket {
    int socket;
    Address address;
    bool offload;
    bool may_have_errors; // in its error queue
    SendFailures failures;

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

UdpSocket *udp_open(Address address, Error *error) {
    int socket = bind_socket(SOCK_DGRAM, &address, "GameServer", error);
    if (socket < 0) {
        return NULL;
    }
    enlarge_buffer(socket, SO_RCVBUFFORCE, SO_RCVBUF);
    enlarge_buffer(socket, SO_SNDBUFFORCE, SO_SNDBUF);
    set_option(socket, IPPROTO_IP, IP_PKTINFO, address_is_any(address));
    // Otherwise an unconnected socket hears nothing of ICMP errors. The price is that each also
    // fails the next read or send, whoever that is for.
    set_option(socket, IPPROTO_IP, IP_RECVERR, true);

    UdpSocket *udp = memory_alloc(1, sizeof *udp);
    udp->socket = socket;
    udp->address = address;
    udp->read_count = READ_BATCH;
    return udp;
}

void udp_close(UdpSocket *udp) {
    close(udp->socket);
    free(udp);
}

void udp_set_offload(UdpSocket *udp, bool wanted) {
    // A kernel without the option would not refuse a run, but send it as one huge datagram.
    udp->offload = wanted && set_option(udp->socket, SOL_UDP, UDP_SEGMENT, 0);
}

int udp_descriptor(const UdpSocket *udp) {
    return udp->socket;
}

Address udp_address(const UdpSocket *udp) {
    return udp->address;
}

size_t udp_receive_buffer_size(const UdpSocket *udp) {
    int size = 0;
    getsockopt(udp->socket, SOL_SOCKET, SO_RCVBUF, &size, &(socklen_t){sizeof size});
    return (size_t)size;
}

// --- Reading. ---

static Address remote_of(const Envelope *envelope) {
    return address_from_ipv4(&envelope->name.sin_addr, ntohs(envelope->name.sin_port));
}

// Leaves `out` as it is where the message has no such item.
static void read_control(struct msghdr *header, int type, void *out, size_t size) {
    for (struct cmsghdr *item = CMSG_FIRSTHDR(header); item; item = CMSG_NXTHDR(header, item)) {
        if (item->cmsg_level == IPPROTO_IP && item->cmsg_type == type) {
            memcpy(out, CMSG_DATA(item), size);
        }
    }
}

// Returns false if the call failed, and not just for want of anything to read.
static bool read_messages(UdpSocket *udp, int flags) {
    // The kernel changed only the headers that it filled.
    for (size_t i = 0; i < udp->read_count; i++) {
        udp->read_envelopes[i].payload = (struct iovec){udp->read_data[i], DATAGRAM_READ_SIZE};
        udp->reads[i].msg_hdr = header_for(&udp->read_envelopes[i], CONTROL_SIZE);
    }
    int count = recvmmsg(udp->socket, udp->reads, READ_BATCH, flags, NULL);
    udp->read_count = (size_t)MAX_OF(count, 0);
    return count >= 0 || errno == EAGAIN;
}

size_t udp_read(UdpSocket *udp, Datagram **datagrams) {
    if (!read_messages(udp, 0)) {
        udp->may_have_errors = true;
        read_messages(udp, 0);
    }
    for (size_t i = 0; i < udp->read_count; i++) {
        struct msghdr *header = &udp->reads[i].msg_hdr;
        struct in_pktinfo local = {0};
        read_control(header, IP_PKTINFO, &local, sizeof local);
        udp->datagrams[i] =
            (Datagram){.route = {remote_of(&udp->read_envelopes[i]), local.ipi_spec_dst.s_addr},
                       .data = udp->read_data[i],
                       .size = header->msg_flags & MSG_TRUNC ? 0 : udp->reads[i].msg_len};
    }
    *datagrams = udp->datagrams;
    return udp->read_count;
}

bool udp_read_bounces(UdpSocket *udp, Datagram **datagrams, size_t *count) {
    if (!udp->may_have_errors) {
        return false;
    }
    read_messages(udp, MSG_ERRQUEUE);
    udp->may_have_errors = udp->read_count == READ_BATCH;
    *datagrams = udp->datagrams;
    *count = 0;
    for (size_t i = 0; i < udp->read_count; i++) {
        struct sock_extended_err error = {0};
        read_control(&udp->reads[i].msg_hdr, IP_RECVERR, &error, sizeof error);
        // Any other error, such as an unreachable network, may pass in a moment.
        if (error.ee_errno == ECONNREFUSED) {
            udp->datagrams[(*count)++] =
                (Datagram){.route.remote = remote_of(&udp->read_envelopes[i]),
                           .data = udp->read_data[i],
                           .size = udp->reads[i].msg_len};
        }
    }
    return true;
}

// --- Sending. ---

static void add_control(struct msghdr *header, int level, int type, const void *data, size_t size) {
    struct cmsghdr *control = (void *)((uint8_t *)header->msg_control + header->msg_controllen);
    *control = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(control), data, size);
    header->msg_controllen += CMSG_SPACE(size);
}

static struct msghdr address_message(Envelope *envelope, Route route, uint8_t *data, size_t size) {
    *envelope = (Envelope){.name = {.sin_family = AF_INET, .sin_port = htons(route.remote.port)},
                           .payload = {data, size}};
    address_to_ipv4(route.remote, &envelope->name.sin_addr);
    struct msghdr header = header_for(envelope, 0);
    if (route.local_ip) {
        struct in_pktinfo source = {.ipi_spec_dst.s_addr = route.local_ip};
        add_control(&header, IPPROTO_IP, IP_PKTINFO, &source, sizeof source);
    }
    return header;
}

static void note_failure(UdpSocket *udp, const Envelope *envelope, size_t datagram_count) {
    udp->failures =
        (SendFailures){udp->failures.count + datagram_count, errno, remote_of(envelope)};
}

static void queue(UdpSocket *udp, Route route, const uint8_t *data, size_t size) {
    if (udp->send_count == SEND_BATCH) {
        udp_flush(udp);
    }
    size_t index = udp->send_count++;
    uint8_t *copy = memcpy(udp->send_data[index], data, size);
    udp->sends[index].msg_hdr = address_message(&udp->send_envelopes[index], route, copy, size);
}

// A run is worth a call of its own, which costs less than copying it. Offload fails by route, on a
// device without checksums or a narrow path, so it stays on for the others. Returns false if the
// datagrams are to be sent one by one instead.
static bool offload(UdpSocket *udp, Route route, const uint8_t *data, size_t size,
                    size_t full_size) {
    udp_flush(udp);
    Envelope envelope;
    struct msghdr header = address_message(&envelope, route, (uint8_t *)data, size);
    add_control(&header, SOL_UDP, UDP_SEGMENT, &(uint16_t){(uint16_t)full_size}, sizeof(uint16_t));
    if (sendmsg(udp->socket, &header, 0) >= 0) {
        return true;
    }
    if (errno == EAGAIN || errno == ENOBUFS) {
        note_failure(udp, &envelope, (size + full_size - 1) / full_size);
        return true;
    }
    udp->may_have_errors = true;
    return false;
}

void udp_send(UdpSocket *udp, Route route, const uint8_t *data, size_t size, size_t full_size) {
    assert(full_size > 0 && full_size <= DATAGRAM_SIZE_MAX);
    for (size_t done = 0; done < size;) {
        size_t end = MIN_OF(size, done + SEGMENTS_MAX * full_size);
        if (udp->offload && end - done > full_size &&
            offload(udp, route, data + done, end - done, full_size)) {
            done = end;
        }
        for (size_t one; done < end; done += one) {
            one = MIN_OF(end - done, full_size);
            queue(udp, route, data + done, one);
        }
    }
}

void udp_flush(UdpSocket *udp) {
    bool is_retry = false;
    for (size_t next = 0; next < udp->send_count;) {
        size_t left = udp->send_count - next;
        int sent = sendmmsg(udp->socket, udp->sends + next, (unsigned)left, 0);
        udp->may_have_errors |= sent != (int)left;
        // A first failure may only report an ICMP error about an earlier datagram.
        if (sent < 0 && is_retry) {
            note_failure(udp, &udp->send_envelopes[next++], 1);
        }
        is_retry = sent < 0 && !is_retry;
        next += (size_t)MAX_OF(sent, 0);
    }
    udp->send_count = 0;
}

SendFailures udp_send_failures(const UdpSocket *udp) {
    return udp->failures;
}
