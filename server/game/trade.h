// Trade between two players in reach.
//
// Offered items stay in their owner's bag until both have accepted the same revision, and then move
// in one item transaction. So an open trade holds nothing, is never stored, and can end at any
// moment, by a crash too, with nothing to give back.
#pragma once

#include "server/game/items/transaction.h"

// One player's part.
typedef struct {
    uint32_t asked; // the player whom they last asked to trade, or 0
    uint64_t asked_until_us;
    Rate requests;

    Character *partner; // NULL unless they are in a trade
    uint32_t revision;  // the same as the partner's
    TradeOffer offer;
    bool accepted;
} Trader;

// A zeroed one, with what it points to, has no trades. Its owner frees `open`.
typedef struct {
    Environment *env;
    Roster *roster;
    Transaction *transaction;

    ARRAY(Character *) open; // one player of each trade
    uint64_t checked_tick;
    // Trades share it, so that a late acceptance of one can never fit the next.
    uint32_t last_revision;
    Trader traders[PEERS_MAX]; // by slot
} Trades;

// The trade opens when both players have asked.
Refusal trade_request(Trades *trades, Character *character, uint32_t player_id);

// Replaces the player's offer, and withdraws both acceptances.
Refusal trade_offer(Trades *trades, Character *character, const TradeOffer *offer);

// The second acceptance closes the trade, whether or not the items can move.
Refusal trade_accept(Trades *trades, Character *character, uint32_t revision);

// Each closes the player's trade, if they have one, and withdraws their request.
void trade_cancel(Trades *trades, Character *character);
void trade_leave(Trades *trades, Character *character);

// Call it when a character's items or the content have changed. It closes a trade whose offer no
// longer stands: an offer that shrank by itself could be accepted unnoticed.
void trade_review(Trades *trades, Character *character);

// Closes the trades of players who have parted. Returns when it next has work.
uint64_t trades_update(Trades *trades);
