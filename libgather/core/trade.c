#include "libgather/core/trade.h"

_Static_assert((int)GATHER_OFFER_MAX == (int)TRADE_OFFER_MAX, "an offer must fit its public form");

static void announce(EventQueue *events, GatherEventType type, uint32_t player_id,
                     uint32_t revision) {
    event_queue_push(events,
                     &(GatherEvent){.type = type, .player_id = player_id, .sequence = revision});
}

static GatherOffer offer_of(const TradeOffer *sent) {
    GatherOffer offer = {.count = sent->count};
    for (uint32_t i = 0; i < sent->count; i++) {
        offer.items[i] = (GatherStack){0, sent->items[i].item, sent->items[i].quantity};
    }
    return offer;
}

static void close_trade(GatherTrade *trade, EventQueue *events, const char *reason,
                        uint32_t player_id) {
    *trade = (GatherTrade){0};
    event_queue_push(events, &(GatherEvent){.type = GATHER_EVENT_TRADE_CLOSED,
                                            .player_id = player_id,
                                            .reason = reason});
}

void client_trade_clear(GatherTrade *trade, EventQueue *events) {
    if (trade->size != 0) {
        close_trade(trade, events, "connectionLost", 0);
    }
}

static void receive_in_trade(GatherTrade *trade, EventQueue *events, const Message *message) {
    if (message->type == MESSAGE_TRADE_UPDATED) {
        trade->revision = message->trade_updated.revision;
        trade->mine = offer_of(&message->trade_updated.mine);
        trade->theirs = offer_of(&message->trade_updated.theirs);
        announce(events, GATHER_EVENT_TRADE_UPDATED, trade->player_id, trade->revision);
    } else if (message->type == MESSAGE_TRADE_ACCEPTED) {
        uint32_t player_id = message->trade_accepted.player_id;
        (player_id == trade->player_id ? &trade->theirs : &trade->mine)->accepted = true;
        announce(events, GATHER_EVENT_TRADE_ACCEPTED, player_id, trade->revision);
    } else if (message->type == MESSAGE_TRADE_CLOSED) {
        close_trade(trade, events, message->trade_closed.reason, message->trade_closed.player_id);
    }
}

void client_trade_receive(GatherTrade *trade, EventQueue *events, const Message *message) {
    if (message->type == MESSAGE_TRADE_REQUESTED) {
        announce(events, GATHER_EVENT_TRADE_REQUESTED, message->trade_requested.player_id, 0);
    } else if (message->type == MESSAGE_TRADE_OPENED) {
        *trade = (GatherTrade){.size = sizeof *trade,
                               .player_id = message->trade_opened.player_id,
                               .revision = message->trade_opened.revision};
        announce(events, GATHER_EVENT_TRADE_OPENED, trade->player_id, trade->revision);
    } else if (trade->size != 0) {
        receive_in_trade(trade, events, message);
    }
}
