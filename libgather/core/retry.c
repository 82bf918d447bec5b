#include "libgather/core/retry.h"

#include "libgather/core/limits.h"

#include <string.h>

// Whether the cause may pass by itself. A kick, a ban or a second login must not be fought.
static bool is_passing(const char *reason) {
    static const char *const PASSING[] = {"closed",  "timeout",      "shutdown", "full",
                                          "tooSlow", "addressLimit", "storage",  "unreachable",
                                          "address", "corrupt"};
    for (size_t i = 0; i < COUNT_OF(PASSING); i++) {
        if (strcmp(reason, PASSING[i]) == 0) {
            return true;
        }
    }
    return false;
}

uint64_t retry_wait_us(Retry *retry, const char *reason) {
    if (!is_passing(reason)) {
        return 0;
    }
    uint32_t longest_us = RETRY_FIRST_US;
    for (uint32_t i = 0; i < retry->failures && longest_us < RETRY_MAX_US; i++) {
        longest_us = MIN_OF(2 * longest_us, RETRY_MAX_US);
    }
    retry->failures++;
    // At random, so that a server that has restarted is not met by everyone at once.
    return longest_us - random_below(&retry->random, longest_us / 2);
}
