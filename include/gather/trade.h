// Trading with another player, who is within reach.
//
// Both ask, both offer, and both accept. The items then change hands all at once, or not at all.
// Until then they stay in the bag. As in gather/requests.h, the server answers each call with
// events, or with GATHER_EVENT_REFUSED.
#ifndef GATHER_TRADE_H
#define GATHER_TRADE_H

#include "gather/world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GATHER_OFFER_MAX = 32 // stacks in one offer
};

// Each item is listed once, and its `slot` is 0.
typedef struct GatherOffer {
    GatherStack items[GATHER_OFFER_MAX];
    uint32_t count;
    bool accepted; // its player has accepted this revision
} GatherOffer;

typedef struct GatherTrade {
    uint32_t size;
    uint32_t player_id; // the other player
    uint32_t revision;  // names this pair of offers
    GatherOffer mine;
    GatherOffer theirs;
} GatherTrade;

// NULL unless a trade is open.
GATHER_API const GatherTrade *gather_trade(const GatherClient *client);

// The other player gets GATHER_EVENT_TRADE_REQUESTED, and has a minute to ask in return.
GATHER_API GatherResult gather_trade_request(GatherClient *client, uint32_t player_id);

// Replaces the player's offer with these items of their bag, and withdraws both acceptances.
GATHER_API GatherResult gather_trade_offer(GatherClient *client, const GatherStack *items,
                                           uint32_t count);

// Pass the revision that the player was looking at, which may not be the newest. Then an offer that
// changes just before their click gets the refusal `staleRevision`, and cheats nobody.
GATHER_API GatherResult gather_trade_accept(GatherClient *client, uint32_t revision);

// Closes the trade, or withdraws a request.
GATHER_API GatherResult gather_trade_cancel(GatherClient *client);

#ifdef __cplusplus
}
#endif

#endif
