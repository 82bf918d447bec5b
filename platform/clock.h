// The machine's clocks.
#pragma once

#include <stdint.h>

// Never steps or runs backwards. Its zero is arbitrary.
uint64_t clock_monotonic_us(void);

#ifndef _WIN32
// The processor time that the calling thread has had.
uint64_t clock_thread_cpu_us(void);
#endif

// Since 1970. It may step, so it dates things and never times them.
int64_t clock_unix_s(void);
