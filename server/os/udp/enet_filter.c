#include "server/os/udp/enet_filter.h"

#include "protocol/limits.h"
#include "server/os/udp/udp_limits.h"

#include <enet/enet.h>
#include <string.h>

// Returns the command's size without its payload, or 0 where ENet would stop reading too.
static size_t read_command(const uint8_t *data, size_t size, ENetProtocol *command) {
    bool known = size > 0 && (data[0] & ENET_PROTOCOL_COMMAND_MASK) < ENET_PROTOCOL_COMMAND_COUNT;
    size_t command_size = known ? enet_protocol_command_size(data[0]) : 0;
    if (command_size == 0 || command_size > size) {
        return 0;
    }
    memcpy(command, data, command_size);
    return command_size;
}

// ENet allocates by a fragment's claimed count, and ignores a packet that is too long in silence.
static bool is_abusive(const ENetProtocolSendFragment *fragment) {
    return ntohl(fragment->fragmentCount) > PEER_FRAGMENTS_MAX ||
           ntohl(fragment->totalLength) > SERVER_PACKET_SIZE_MAX;
}

static FilterVerdict filter_commands(const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size;) {
        ENetProtocol command;
        size_t command_size = read_command(data + at, size - at, &command);
        if (command_size == 0) {
            return FILTER_IGNORE;
        }
        at += command_size;
        switch (command.header.command & ENET_PROTOCOL_COMMAND_MASK) {
        case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
            at += ntohs(command.sendReliable.dataLength);
            break;
        case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
            at += ntohs(command.sendUnreliable.dataLength);
            break;
        case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
            at += ntohs(command.sendUnsequenced.dataLength);
            break;
        case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
        case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
            if (is_abusive(&command.sendFragment)) {
                return FILTER_ABUSE;
            }
            at += ntohs(command.sendFragment.dataLength);
            break;
        default:
            break;
        }
    }
    return FILTER_PASS;
}

static FilterResult filter_connect(uint8_t *data, size_t size) {
    ENetProtocol command;
    size_t command_size = read_command(data, size, &command);
    if (command_size == 0 ||
        (command.header.command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT) {
        return (FilterResult){.verdict = FILTER_IGNORE};
    }
    command.connect.mtu = htonl(MIN_OF(ntohl(command.connect.mtu), DATAGRAM_SIZE_MAX));
    memcpy(data, &command, command_size);
    return (FilterResult){.verdict = FILTER_CONNECT, .connect_id = command.connect.connectID};
}

FilterResult filter_datagram(uint8_t *data, size_t size) {
    if (size < sizeof(ENetProtocolHeader)) {
        return (FilterResult){.verdict = FILTER_IGNORE};
    }
    unsigned header = (unsigned)data[0] << 8 | data[1];
    uint16_t peer_id = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    size_t header_size = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                             ? sizeof(ENetProtocolHeader)
                             : offsetof(ENetProtocolHeader, sentTime);
    if (peer_id == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        return filter_connect(data + header_size, size - header_size);
    }
    return (FilterResult){filter_commands(data + header_size, size - header_size), peer_id, 0};
}
