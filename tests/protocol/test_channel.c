#include "platform/file.h"
#include "protocol/noise.h"
#include "protocol/seal.h"
#include "tests/support/hex.h"
#include "tests/support/suite.h"

#include <cjson/cJSON.h>
#include <string.h>

typedef struct {
    uint8_t data[256];
    size_t size;
} Bytes;

static const char *text_at(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
}

static Bytes bytes_at(const cJSON *object, const char *name) {
    Bytes bytes;
    bytes.size = hex_to_bytes(text_at(object, name), bytes.data, sizeof bytes.data);
    return bytes;
}

static NoiseHandshake start(NoiseRole role, Bytes secret, Bytes ephemeral, Bytes prologue) {
    NoiseHandshake handshake;
    NoiseKeyPair identity = noise_key_pair(secret.data);
    noise_start(&handshake, role, &identity, ephemeral.data, prologue.data, prologue.size);
    return handshake;
}

static void run_vector(const cJSON *vector) {
    NoiseHandshake ends[2] = {
        start(NOISE_INITIATOR, bytes_at(vector, "init_static"), bytes_at(vector, "init_ephemeral"),
              bytes_at(vector, "init_prologue")),
        start(NOISE_RESPONDER, bytes_at(vector, "resp_static"), bytes_at(vector, "resp_ephemeral"),
              bytes_at(vector, "resp_prologue")),
    };
    const cJSON *messages = cJSON_GetObjectItem(vector, "messages");
    for (int i = 0; i < 3; i++) {
        const cJSON *message = cJSON_GetArrayItem(messages, i);
        Bytes plain = bytes_at(message, "payload");
        Bytes wire;
        wire.size = noise_write(&ends[i % 2], plain.data, plain.size, wire.data);
        hex_assert_equal(wire.data, wire.size, text_at(message, "ciphertext"));
        const uint8_t *payload;
        ck_assert(noise_read(&ends[1 - i % 2], wire.data, wire.size, &payload, &plain.size));
        hex_assert_equal(payload, plain.size, text_at(message, "payload"));
    }
    hex_assert_equal(ends[0].hash, NOISE_HASH_SIZE, text_at(vector, "handshake_hash"));
    NoiseChannel channels[2] = {noise_finish(&ends[0]), noise_finish(&ends[1])};
    for (int i = 3; i < 6; i++) {
        const cJSON *message = cJSON_GetArrayItem(messages, i);
        Bytes wire = bytes_at(message, "payload");
        noise_encrypt(&channels[i % 2], wire.data, wire.size);
        hex_assert_equal(wire.data, wire.size + CIPHER_TAG_SIZE, text_at(message, "ciphertext"));
        ck_assert(noise_decrypt(&channels[1 - i % 2], wire.data, wire.size + CIPHER_TAG_SIZE));
        hex_assert_equal(wire.data, wire.size, text_at(message, "payload"));
    }
}

START_TEST(noise_matches_the_published_vector) {
    char path[256];
    if (!test_data_path("noise/noise_xx_25519_chachapoly_sha256.json", path, sizeof path)) {
        return;
    }
    Buffer file = {0};
    ck_assert(file_read(path, 65536, &file, NULL));
    cJSON *json = cJSON_Parse(buffer_text(&file));
    run_vector(cJSON_GetArrayItem(cJSON_GetObjectItem(json, "vectors"), 0));
    cJSON_Delete(json);
    buffer_free(&file);
}
END_TEST

// Runs a handshake, with one byte of all that is sent flipped. Returns whether it completed.
static bool shake(size_t flipped, Bytes responder_prologue) {
    NoiseHandshake ends[2] = {
        start(NOISE_INITIATOR, (Bytes){{8}, 32}, (Bytes){{16}, 32}, (Bytes){{1}, 1}),
        start(NOISE_RESPONDER, (Bytes){{24}, 32}, (Bytes){{32}, 32}, responder_prologue),
    };
    for (int i = 0; i < 3; i++) {
        Bytes wire;
        wire.size = noise_write(&ends[i % 2], NULL, 0, wire.data);
        if (flipped < wire.size) {
            wire.data[flipped] ^= 1;
        }
        flipped -= wire.size;
        const uint8_t *payload;
        size_t payload_size;
        if (!noise_read(&ends[1 - i % 2], wire.data, wire.size, &payload, &payload_size)) {
            return false;
        }
    }
    ck_assert_mem_eq(ends[0].remote_identity, ends[1].identity.public_key, NOISE_KEY_SIZE);
    ck_assert_mem_eq(ends[1].remote_identity, ends[0].identity.public_key, NOISE_KEY_SIZE);
    return true;
}

START_TEST(a_handshake_fails_if_any_byte_or_the_greeting_was_changed) {
    size_t total = 32 + 96 + 64;
    ck_assert(shake(total, (Bytes){{1}, 1}));
    ck_assert(!shake(total, (Bytes){{2}, 1}));
    for (size_t flipped = 0; flipped < total; flipped++) {
        ck_assert(!shake(flipped, (Bytes){{1}, 1}));
    }
}
END_TEST

START_TEST(a_key_of_low_order_ends_the_handshake) {
    NoiseHandshake server = start(NOISE_RESPONDER, (Bytes){{8}, 32}, (Bytes){{16}, 32}, (Bytes){0});
    Bytes wire = {.size = NOISE_KEY_SIZE};
    const uint8_t *payload;
    ck_assert(noise_read(&server, wire.data, wire.size, &payload, &wire.size));
    ck_assert_uint_eq(noise_write(&server, NULL, 0, wire.data), 0);
}
END_TEST

static const uint8_t KEYS[2][CIPHER_KEY_SIZE] = {{1}, {2}};

static Bytes sealed(Seal *seal) {
    Bytes datagram = {.size = SEAL_OVERHEAD + 2};
    datagram.data[SEAL_HEADER_SIZE] = 65;
    seal_encrypt(seal, datagram.data, datagram.size);
    return datagram;
}

static bool opens(Seal *seal, Bytes datagram) {
    return seal_decrypt(seal, datagram.data, datagram.size) &&
           datagram.data[SEAL_HEADER_SIZE] == 65;
}

START_TEST(a_datagram_opens_once_in_any_order_within_the_window) {
    Seal sender;
    Seal receiver;
    CipherKind kind = _i == 1 && cipher_has_aes() ? CIPHER_AES_256_GCM : CIPHER_CHACHA20_POLY1305;
    seal_init(&sender, kind, 7, KEYS[0], KEYS[1]);
    seal_init(&receiver, kind, 7, KEYS[1], KEYS[0]);
    Bytes datagrams[SEAL_WINDOW + 1];
    for (size_t i = 0; i < COUNT_OF(datagrams); i++) {
        datagrams[i] = sealed(&sender);
    }
    ck_assert(opens(&receiver, datagrams[SEAL_WINDOW]));
    ck_assert(!opens(&receiver, datagrams[SEAL_WINDOW]));
    ck_assert(opens(&receiver, datagrams[1]));
    ck_assert(!opens(&receiver, datagrams[1]));
    ck_assert(!opens(&receiver, datagrams[0]));
    ck_assert(!opens(&sender, datagrams[2]));
}
END_TEST

START_TEST(a_forged_datagram_does_not_move_the_window) {
    Seal sender;
    Seal receiver;
    seal_init(&sender, CIPHER_CHACHA20_POLY1305, 7, KEYS[0], KEYS[1]);
    seal_init(&receiver, CIPHER_CHACHA20_POLY1305, 7, KEYS[1], KEYS[0]);
    Bytes honest = sealed(&sender);
    for (size_t i = 0; i < honest.size; i++) {
        Bytes forged = honest;
        forged.data[i] ^= 0x10;
        ck_assert(!opens(&receiver, forged));
    }
    ck_assert(opens(&receiver, honest));
}
END_TEST

START_TEST(a_sealed_datagram_has_its_golden_bytes) {
    Seal seal;
    seal_init(&seal, CIPHER_CHACHA20_POLY1305, 0x0102, KEYS[0], KEYS[1]);
    seal.sent = 0x030405;
    Bytes datagram = sealed(&seal);
    hex_assert_equal(datagram.data, datagram.size,
                     "40 0201 050403000000 7b62 cac35b8923a7edd2f336804c4c77c40a");
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, noise_matches_the_published_vector);
    tcase_add_test(tests, a_handshake_fails_if_any_byte_or_the_greeting_was_changed);
    tcase_add_test(tests, a_key_of_low_order_ends_the_handshake);
    tcase_add_loop_test(tests, a_datagram_opens_once_in_any_order_within_the_window, 0, 2);
    tcase_add_test(tests, a_forged_datagram_does_not_move_the_window);
    tcase_add_test(tests, a_sealed_datagram_has_its_golden_bytes);
}
