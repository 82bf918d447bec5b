#include "libgather/net/steady_clock.h"

#include "base/common.h"
#include "platform/clock.h"

#include <enet/enet.h>

enum {
    STEP_MIN_MS = 250
};

static uint32_t monotonic_ms(void) {
    return (uint32_t)(clock_monotonic_us() / US_PER_MS);
}

SteadyClock steady_clock_start(void) {
    return (SteadyClock){enet_time_get() - monotonic_ms()};
}

void steady_clock_hold(SteadyClock clock) {
    int32_t step_ms = (int32_t)(enet_time_get() - monotonic_ms() - clock.offset_ms);
    if (step_ms > STEP_MIN_MS || step_ms < -STEP_MIN_MS) {
        enet_time_set(monotonic_ms() + clock.offset_ms);
    }
}
