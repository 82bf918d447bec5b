// The limits on getting in.
#pragma once

#include "base/common.h"

// The end of something that has none: the last second of the year 9999.
#define FOREVER_S INT64_C(253402300799)

enum {
    BANS_MAX = 10000,
    BAN_REASON_LENGTH_MAX = 255,
    BAN_PREFIX_BITS_MIN = 8,
    PASSES_MAX = 10000, // unused invites, and names and keys on the allow list that have not joined

    // Rates are kept for this many buckets of addresses, so their memory is fixed.
    ADDRESS_BUCKET_BITS = 12,
    GUESS_BURST = 5,
    GUESS_INTERVAL_S = 10,
    // The burst of each is twice Access:uMaxPerAddress.
    LOGIN_INTERVAL_S = 1,
    NEW_ACCOUNT_INTERVAL_S = 60
};
