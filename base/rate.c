#include "base/rate.h"

#include <assert.h>

void rate_charge(Rate *rate, uint64_t cost_us, uint64_t now_us) {
    rate->paid_until_us = MAX_OF(rate->paid_until_us, now_us) + cost_us;
}

uint64_t rate_within_credit_us(const Rate *rate, uint64_t credit_us) {
    return rate->paid_until_us > credit_us ? rate->paid_until_us - credit_us : 0;
}

uint64_t rate_ready_us(const Rate *rate, RateLimit limit) {
    assert(limit.burst > 0);
    return rate_within_credit_us(rate, limit.interval_us * (limit.burst - 1));
}

bool rate_allow(Rate *rate, RateLimit limit, uint64_t now_us) {
    if (now_us < rate_ready_us(rate, limit)) {
        return false;
    }
    rate_charge(rate, limit.interval_us, now_us);
    return true;
}
