#include "base/rate.h"

#include <assert.h>

uint64_t rate_ready_us(const Rate *rate, RateLimit limit) {
    assert(limit.burst > 0);
    uint64_t credit_us = limit.interval_us * (limit.burst - 1);
    return rate->paid_until_us > credit_us ? rate->paid_until_us - credit_us : 0;
}

bool rate_allow(Rate *rate, RateLimit limit, uint64_t now_us) {
    if (now_us < rate_ready_us(rate, limit)) {
        return false;
    }
    rate->paid_until_us = MAX_OF(rate->paid_until_us, now_us) + limit.interval_us;
    return true;
}
