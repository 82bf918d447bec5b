// The web port's TLS certificate, with its chain and its key.
#pragma once

#include "base/error.h"

#include <openssl/types.h>

typedef struct Certificate Certificate;

// Reads two PEM files, which may be the same one, and checks that they belong together. It blocks.
Certificate *certificate_read(const char *chain_path, const char *key_path, Error *error);

// It takes NULL. Connections that were given the certificate keep it.
void certificate_destroy(Certificate *certificate);

// Gives it to a connection whose handshake has begun.
bool certificate_present(const Certificate *certificate, SSL *connection);
