// Why the server ends a connection. The word travels in a refusal or in `disconnected`, and the
// number again in ENet's own disconnect, for when the message could not get through.
#pragma once

#include <stdint.h>

typedef enum {
    DISCONNECT_NONE,
    DISCONNECT_VERSION,
    DISCONNECT_PROTOCOL,
    DISCONNECT_TIMEOUT,
    DISCONNECT_FULL,
    DISCONNECT_ADDRESS_LIMIT,
    DISCONNECT_PASSWORD,
    DISCONNECT_NOT_ALLOWED,
    DISCONNECT_BANNED,
    DISCONNECT_BAD_NAME,
    DISCONNECT_NAME_TAKEN,
    DISCONNECT_REPLACED,
    DISCONNECT_KICKED,
    DISCONNECT_FLOODING,
    DISCONNECT_TOO_SLOW,
    DISCONNECT_STORAGE,
    DISCONNECT_SHUTDOWN,
    DISCONNECT_TICKET,
    DISCONNECT_TICKET_EXPIRED,
    DISCONNECT_TRANSFER,
    DISCONNECT_REASON_COUNT
} DisconnectReason;

// "closed" for DISCONNECT_NONE, and for a number that this release does not know.
const char *disconnect_word(uint32_t reason);
