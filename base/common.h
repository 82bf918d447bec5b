// The few macros that every part uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

// For a call whose failure changes nothing, where a cast to void does not satisfy the compiler.
#define IGNORE_RESULT(call) ((void)!(call))

#define US_PER_MS UINT64_C(1000)
#define US_PER_S UINT64_C(1000000)

// The deadline of something that has nothing to wait for.
#define NEVER_US UINT64_MAX

#if defined(__MINGW32__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif
