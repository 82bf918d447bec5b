#include "protocol/disconnect.h"

const char *disconnect_word(uint32_t reason) {
    static const char *const WORDS[DISCONNECT_REASON_COUNT] = {
        [DISCONNECT_NONE] = "closed",
        [DISCONNECT_VERSION] = "version",
        [DISCONNECT_PROTOCOL] = "protocol",
        [DISCONNECT_TIMEOUT] = "timeout",
        [DISCONNECT_FULL] = "full",
        [DISCONNECT_ADDRESS_LIMIT] = "addressLimit",
        [DISCONNECT_PASSWORD] = "password",
        [DISCONNECT_NOT_ALLOWED] = "notAllowed",
        [DISCONNECT_BANNED] = "banned",
        [DISCONNECT_BAD_NAME] = "badName",
        [DISCONNECT_NAME_TAKEN] = "nameTaken",
        [DISCONNECT_REPLACED] = "replaced",
        [DISCONNECT_KICKED] = "kicked",
        [DISCONNECT_FLOODING] = "flooding",
        [DISCONNECT_TOO_SLOW] = "tooSlow",
        [DISCONNECT_STORAGE] = "storage",
        [DISCONNECT_SHUTDOWN] = "shutdown",
        [DISCONNECT_TICKET] = "ticket",
        [DISCONNECT_TICKET_EXPIRED] = "ticketExpired",
        [DISCONNECT_TRANSFER] = "transfer",
    };
    return WORDS[reason < DISCONNECT_REASON_COUNT ? reason : DISCONNECT_NONE];
}
