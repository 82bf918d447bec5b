// What it costs a client to open the server's datagrams with ChaCha20-Poly1305, which is all that
// libsodium has for arm64. bench/cipher.py runs it.
//
// Usage: cipher DATAGRAM_BYTES COUNT
#include "base/number.h"
#include "platform/clock.h"
#include "protocol/limits.h"
#include "protocol/seal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    int64_t size;
    int64_t count;
    if (argc != 3 || !number_parse_integer(argv[1], SEAL_OVERHEAD + 1, DATAGRAM_SIZE_MAX, &size) ||
        !number_parse_integer(argv[2], 1, INT32_MAX, &count) || sodium_init() < 0) {
        fputs("Usage: cipher DATAGRAM_BYTES COUNT\n", stderr);
        return 2;
    }
    static const uint8_t KEY[CIPHER_KEY_SIZE] = {1};
    Seal seal;
    seal_init(&seal, CIPHER_CHACHA20_POLY1305, 0, KEY, KEY);
    uint8_t sealed[DATAGRAM_SIZE_MAX] = {0};
    seal_encrypt(&seal, sealed, (size_t)size);

    uint64_t start_us = clock_monotonic_us();
    for (int64_t i = 0; i < count; i++) {
        uint8_t datagram[DATAGRAM_SIZE_MAX];
        memcpy(datagram, sealed, (size_t)size);
        seal.expected = seal.window = 0; // or it would be refused as a replay
        if (!seal_decrypt(&seal, datagram, (size_t)size)) {
            return EXIT_FAILURE;
        }
    }
    printf("%.2f\n", (double)(clock_monotonic_us() - start_us) / (double)count);
    return EXIT_SUCCESS;
}
