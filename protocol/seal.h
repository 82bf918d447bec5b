// Sealed datagrams: how records travel on the two unreliable paths.
//
// A datagram is a header, encrypted records and a tag. The header is the associated data: a mark,
// the connection's slot, and a counter that is the nonce and feeds the replay window.
#pragma once

#include "protocol/cipher.h"

enum {
    // ENet would read this bit as "compressed", which no packet of ours is. So a first byte that
    // has it belongs to us.
    LANE_BIT = 0x40,
    SEAL_MARK = 0x40,
    SEAL_HEADER_SIZE = 9,
    SEAL_OVERHEAD = SEAL_HEADER_SIZE + CIPHER_TAG_SIZE,
    SEAL_WINDOW = 64 // how far behind the newest a datagram may arrive
};

typedef enum {
    PATH_TRANSPORT, // the transport's unreliable channel; always ChaCha20-Poly1305
    PATH_LANE,      // datagrams of our own
    PATH_COUNT
} Path;

typedef struct {
    uint8_t to_server[PATH_COUNT][CIPHER_KEY_SIZE];
    uint8_t to_client[PATH_COUNT][CIPHER_KEY_SIZE];
} DatagramKeys;

// One end of one path.
typedef struct {
    uint16_t slot;
    uint64_t sent;     // datagrams sealed, and so the next counter
    uint64_t expected; // one more than the highest counter opened
    uint64_t opened;   // datagrams accepted; what it lacks of `expected` was lost
    uint64_t window;   // bit n: counter `expected` - 1 - n was opened
    Cipher sending;
    Cipher receiving;
} Seal;

void seal_init(Seal *seal, CipherKind kind, uint16_t slot,
               const uint8_t sending_key[CIPHER_KEY_SIZE],
               const uint8_t receiving_key[CIPHER_KEY_SIZE]);

// Seals in place a datagram of `size` bytes in all, whose records start at SEAL_HEADER_SIZE and
// leave room for the tag.
void seal_encrypt(Seal *seal, uint8_t *datagram, size_t size);

// Reads the slot, if this looks like a sealed datagram. Nothing is proven yet.
bool seal_peek_slot(const uint8_t *datagram, size_t size, uint16_t *slot);

// Opens it in place, leaving `size` - SEAL_OVERHEAD bytes of records at SEAL_HEADER_SIZE. Refuses
// one that is forged, repeated or too old.
bool seal_decrypt(Seal *seal, uint8_t *datagram, size_t size);
