#include "server/os/store/trusted_clock.h"

#include "server/os/limits.h"

TrustedClock trusted_clock_start(uint64_t now_us, int64_t unix_s) {
    return (TrustedClock){unix_s - (int64_t)(now_us / US_PER_S), now_us};
}

int64_t trusted_clock_read(TrustedClock *clock, uint64_t now_us, int64_t unix_s) {
    int64_t expected_s = (int64_t)(now_us / US_PER_S) + clock->offset_s;
    bool has_leapt = unix_s > expected_s + CLOCK_LEAP_MIN_S;
    if (has_leapt && now_us - clock->agreed_us < CLOCK_LEAP_DOUBT_S * US_PER_S) {
        return expected_s;
    }
    *clock = trusted_clock_start(now_us, unix_s);
    return unix_s;
}
