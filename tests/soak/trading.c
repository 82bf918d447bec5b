// How players trade. They answer each other at once, since a trade takes six requests in order and
// chance alone would seldom finish one. Requests cross on the way, and now and then a player
// cheats.
#include "tests/soak/model/trades.h"
#include "tests/soak/soak.h"

static void offer(Soak *soak, GatherClient *client) {
    GatherStack stacks[3];
    uint32_t count = soak_below(soak, COUNT_OF(stacks) + 1);
    for (uint32_t i = 0; i < count; i++) {
        stacks[i] = soak_any_in_bag(soak, client);
        stacks[i].quantity -= stacks[i].quantity > 1 && soak_below(soak, 8) > 0;
    }
    gather_trade_offer(client, stacks, count);
}

// A trade of nothing leaves nothing on disk to audit.
static void agree(Soak *soak, GatherClient *client, const GatherTrade *trade) {
    if (trade->mine.count + trade->theirs.count > 0) {
        trades_consent(&soak->books, client);
        gather_trade_accept(client, trade->revision);
    }
}

static void bargain(Soak *soak, GatherClient *client, const GatherTrade *trade) {
    uint32_t drawn = soak_below(soak, 20);
    if (drawn == 0) {
        gather_trade_cancel(client);
    } else if (drawn == 1 && trade->mine.count > 0) {
        gather_drop(client, trade->mine.items[0].item, trade->mine.items[0].quantity);
        agree(soak, client, trade);
    } else if (drawn == 2) {
        gather_trade_accept(client, trade->revision - 1);
    } else if (drawn < 6) {
        offer(soak, client);
    } else {
        agree(soak, client, trade);
    }
}

void soak_trade(Soak *soak, GatherClient *client) {
    const GatherTrade *trade = gather_trade(client);
    uint32_t count = gather_player_count(client);
    if (trade) {
        bargain(soak, client, trade);
    } else if (count > 0) {
        gather_trade_request(client, gather_player_at(client, soak_below(soak, count))->id);
    }
}

void soak_answer_trade(Soak *soak, GatherClient *client, const GatherEvent *event) {
    if (soak->is_calm || !gather_self(client)) {
        return;
    }
    const GatherTrade *trade = gather_trade(client);
    if (event->type == GATHER_EVENT_TRADE_REQUESTED && soak_below(soak, 8) > 0) {
        gather_trade_request(client, event->player_id);
    } else if (trade && event->type == GATHER_EVENT_TRADE_OPENED) {
        offer(soak, client);
    } else if (trade && !trade->mine.accepted && soak_below(soak, 4) > 0 &&
               (event->type == GATHER_EVENT_TRADE_UPDATED ||
                event->type == GATHER_EVENT_TRADE_ACCEPTED)) {
        bargain(soak, client, trade);
    }
}
