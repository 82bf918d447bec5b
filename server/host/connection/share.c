#include "server/host/connection/share.h"

#include "server/host/connection/limits.h"

void share_charge(const Host *host, Connection *connection, uint64_t since) {
    uint64_t cost_us = (host->news_cost - since) * US_PER_S / SHARE_BYTES_PER_S;
    rate_charge(&connection->share, cost_us, host->now_us);
}

bool share_is_used_up(const Host *host, const Connection *connection) {
    uint64_t credit_us = SHARE_BURST_BYTES * US_PER_S / SHARE_BYTES_PER_S;
    return host->now_us < rate_within_credit_us(&connection->share, credit_us);
}
