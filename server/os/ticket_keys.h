// The public keys of whoever issues login tickets, from a JWKS file (RFC 7517), and the check of a
// ticket's signature against them.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum {
    TICKET_KEYS_FILE_SIZE_MAX = 1024 * 1024,
    TICKET_KEYS_MAX = 64,
    TICKET_RSA_BITS_MIN = 2048
};

typedef struct TicketKeys TicketKeys;

// Takes the file's bytes. Keys for encryption, and of kinds that it cannot use, are passed over, as
// providers publish those too; but there must be one that it can.
TicketKeys *ticket_keys_parse(const void *file, size_t size, Error *error);
TicketKeys *ticket_keys_read(const char *path, Error *error);

// It may be NULL.
void ticket_keys_destroy(TicketKeys *keys);

// Appends what one of the keys has signed to `claims`. The error follows "The ticket is not
// valid:".
bool ticket_keys_verify(const TicketKeys *keys, const char *ticket, Buffer *claims, Error *error);
