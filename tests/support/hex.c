#include "tests/support/hex.h"

#include "base/memory.h"

#include <check.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

size_t hex_to_bytes(const char *hex, uint8_t *out, size_t out_size) {
    size_t size = 0;
    ck_assert_int_eq(sodium_hex2bin(out, out_size, hex, strlen(hex), " ", &size, NULL), 0);
    return size;
}

void hex_assert_equal(const void *bytes, size_t size, const char *hex) {
    uint8_t *expected = memory_alloc(strlen(hex), 1);
    char *actual = memory_alloc(2 * size + 1, 1);
    size_t expected_size = hex_to_bytes(hex, expected, strlen(hex));
    sodium_bin2hex(actual, 2 * size + 1, bytes, size);
    ck_assert_msg(size == expected_size && memcmp(bytes, expected, size) == 0,
                  "expected %s\n     got %s", hex, actual);
    free(expected);
    free(actual);
}
