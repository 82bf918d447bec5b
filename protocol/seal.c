#include "protocol/seal.h"

#include <assert.h>

// 48 bits of counter last 89 years at 100,000 datagrams a second.
enum {
    SLOT_AT = 1,
    COUNTER_AT = 3
};

void seal_init(Seal *seal, CipherKind kind, uint16_t slot,
               const uint8_t sending_key[CIPHER_KEY_SIZE],
               const uint8_t receiving_key[CIPHER_KEY_SIZE]) {
    *seal = (Seal){.slot = slot};
    cipher_init(&seal->sending, kind, sending_key);
    cipher_init(&seal->receiving, kind, receiving_key);
}

void seal_encrypt(Seal *seal, uint8_t *datagram, size_t size) {
    assert(size >= SEAL_OVERHEAD);
    uint64_t counter = seal->sent++;
    assert(counter >> 8 * (SEAL_HEADER_SIZE - COUNTER_AT) ==
           0); // or a nonce would not fit its field
    datagram[0] = SEAL_MARK;
    datagram[SLOT_AT] = (uint8_t)seal->slot;
    datagram[SLOT_AT + 1] = (uint8_t)(seal->slot >> 8);
    for (int i = 0; i < SEAL_HEADER_SIZE - COUNTER_AT; i++) {
        datagram[COUNTER_AT + i] = (uint8_t)(counter >> (8 * i));
    }
    cipher_encrypt(&seal->sending, counter, datagram, SEAL_HEADER_SIZE, datagram + SEAL_HEADER_SIZE,
                   size - SEAL_OVERHEAD);
}

bool seal_peek_slot(const uint8_t *datagram, size_t size, uint16_t *slot) {
    if (size < SEAL_OVERHEAD || datagram[0] != SEAL_MARK) {
        return false;
    }
    *slot = (uint16_t)(datagram[SLOT_AT] | datagram[SLOT_AT + 1] << 8);
    return true;
}

static bool is_fresh(const Seal *seal, uint64_t counter) {
    if (counter >= seal->expected) {
        return true;
    }
    uint64_t behind = seal->expected - 1 - counter;
    return behind < SEAL_WINDOW && (seal->window >> behind & 1) == 0;
}

static void remember(Seal *seal, uint64_t counter) {
    assert(is_fresh(seal, counter));
    if (counter >= seal->expected) {
        uint64_t ahead = counter + 1 - seal->expected;
        seal->window = ahead < SEAL_WINDOW ? seal->window << ahead : 0;
        seal->expected = counter + 1;
    }
    seal->window |= UINT64_C(1) << (seal->expected - 1 - counter);
    seal->opened++;
}

bool seal_decrypt(Seal *seal, uint8_t *datagram, size_t size) {
    uint16_t slot;
    if (!seal_peek_slot(datagram, size, &slot) || slot != seal->slot) {
        return false;
    }
    uint64_t counter = 0;
    for (int i = 0; i < SEAL_HEADER_SIZE - COUNTER_AT; i++) {
        counter |= (uint64_t)datagram[COUNTER_AT + i] << (8 * i);
    }
    if (!is_fresh(seal, counter) ||
        !cipher_decrypt(&seal->receiving, counter, datagram, SEAL_HEADER_SIZE,
                        datagram + SEAL_HEADER_SIZE, size - SEAL_HEADER_SIZE)) {
        return false;
    }
    // Only now, or a forged counter could move the window past every true one.
    remember(seal, counter);
    return true;
}
