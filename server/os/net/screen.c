#include "server/os/net/screen.h"

#include "protocol/limits.h"
#include "server/os/limits.h"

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

static ScreenVerdict screen_commands(const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size;) {
        ENetProtocol command;
        size_t command_size = read_command(data + at, size - at, &command);
        if (command_size == 0) {
            return SCREEN_IGNORE;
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
                return SCREEN_ABUSE;
            }
            at += ntohs(command.sendFragment.dataLength);
            break;
        default:
            break;
        }
    }
    return SCREEN_PASS;
}

static Screening screen_connect(uint8_t *data, size_t size) {
    ENetProtocol command;
    size_t command_size = read_command(data, size, &command);
    if (command_size == 0 ||
        (command.header.command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT) {
        return (Screening){.verdict = SCREEN_IGNORE};
    }
    command.connect.mtu = htonl(DATAGRAM_SIZE_MAX);
    memcpy(data, &command, command_size);
    return (Screening){.verdict = SCREEN_CONNECT, .connect_id = command.connect.connectID};
}

Screening screen_datagram(uint8_t *data, size_t size) {
    if (size < sizeof(ENetProtocolHeader)) {
        return (Screening){.verdict = SCREEN_IGNORE};
    }
    unsigned header = (unsigned)data[0] << 8 | data[1];
    uint16_t slot = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    size_t header_size = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                             ? sizeof(ENetProtocolHeader)
                             : offsetof(ENetProtocolHeader, sentTime);
    if (slot == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        return screen_connect(data + header_size, size - header_size);
    }
    return (Screening){screen_commands(data + header_size, size - header_size), slot, 0};
}
