// Bytes written as hexadecimal, for golden values.
#pragma once

#include "base/common.h"

// Spaces are passed over. Returns the number of bytes.
size_t hex_to_bytes(const char *hex, uint8_t *out, size_t out_size);

// Fails the test, showing both, unless the bytes are these.
void hex_assert_equal(const void *bytes, size_t size, const char *hex);
