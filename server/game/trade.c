#include "server/game/trade.h"

#include "server/game/game_limits.h"
#include "server/journal/feed.h"

#include <assert.h>

static Trader *trader_of(Trades *trades, const Character *character) {
    assert(character->online);
    return &trades->traders[character->slot];
}

// Either player must be able to touch the other, so that nobody trades from the air or the ground.
static Refusal check_reach(const Environment *env, const Character *a, const Character *b) {
    Refusal refusal = character_check_reach(env, a, b->space, b->root.position);
    return refusal.reason ? refusal : character_check_reach(env, b, a->space, a->root.position);
}

// An offer shows what its player has, so news of a trade waits for the changes of both.
static void notify(const Trades *trades, const Character *character, const Character *partner,
                   const Message *message) {
    character_notify(trades->env, character, message,
                     MAX_OF(character->last_change, partner->last_change));
}

static void notify_both(const Trades *trades, const Character *a, const Character *b,
                        const Message *message) {
    notify(trades, a, b, message);
    notify(trades, b, a, message);
}

static uint32_t new_revision(Trades *trades) {
    trades->last_revision = trades->last_revision % UINT32_MAX + 1;
    return trades->last_revision;
}

// --- Opening and closing. ---

static void join(Trades *trades, const Character *character, Character *partner,
                 uint32_t revision) {
    // This also renews their rate of requests, which is there for those that nobody wanted.
    *trader_of(trades, character) = (Trader){.partner = partner, .revision = revision};
    Message message = {MESSAGE_TRADE_OPENED, .trade_opened = {partner->player_id, revision}};
    notify(trades, character, partner, &message);
}

// Forgets the trade, tells nobody, and returns the partner.
static Character *part(Trades *trades, Character *character) {
    Character *partner = trader_of(trades, character)->partner;
    assert(trader_of(trades, partner)->partner == character);
    Character *listed = character->player_id < partner->player_id ? character : partner;
    ARRAY_DROP(&trades->open, listed);
    *trader_of(trades, character) = (Trader){0};
    *trader_of(trades, partner) = (Trader){0};
    return partner;
}

// `cause` is the player whom the reason is about, or NULL.
static Message closed(const char *reason, const Character *cause) {
    return (Message){MESSAGE_TRADE_CLOSED, .trade_closed = {reason, cause ? cause->player_id : 0}};
}

static void close_trade(Trades *trades, Character *character, Message message) {
    notify_both(trades, character, part(trades, character), &message);
}

// The one place that says whom a player may ask.
static Refusal check_partner(Trades *trades, const Character *character, const Character *other) {
    if (!other || !other->online || other == character ||
        character_blocks(trades->env, character, other)) {
        return refusal_of(REFUSAL_NO_PLAYER);
    }
    Refusal refusal = check_reach(trades->env, character, other);
    if (!refusal.reason && trader_of(trades, other)->partner) {
        return refusal_saying(REFUSAL_BUSY, "That player is in another trade.");
    }
    return refusal;
}

Refusal trade_request(Trades *trades, Character *character, uint32_t player_id) {
    uint64_t now_us = trades->env->now_us;
    Trader *own = trader_of(trades, character);
    if (own->partner) {
        return refusal_saying(REFUSAL_BUSY, "You are in a trade already.");
    }
    Character *other = roster_find(trades->roster, player_id);
    Refusal refusal = check_partner(trades, character, other);
    if (refusal.reason) {
        return refusal;
    }
    const Trader *theirs = trader_of(trades, other);
    if (theirs->asked == character->player_id && now_us < theirs->asked_until_us) {
        uint32_t revision = new_revision(trades);
        join(trades, character, other, revision);
        join(trades, other, character, revision);
        ARRAY_PUSH(&trades->open, character->player_id < player_id ? character : other);
        return refusal_of(REFUSAL_NONE);
    }
    RateLimit limit = {TRADE_REQUEST_INTERVAL_MS * US_PER_MS, TRADE_REQUEST_BURST};
    if (!rate_allow(&own->requests, limit, now_us)) {
        return refusal_saying(REFUSAL_RATE, "You have asked to trade too often. Wait a moment.");
    }
    own->asked = player_id;
    own->asked_until_us = now_us + TRADE_REQUEST_LIFETIME_MS * US_PER_MS;
    Message message = {MESSAGE_TRADE_REQUESTED, .trade_requested = {character->player_id}};
    character_notify(trades->env, other, &message, 0);
    return refusal_of(REFUSAL_NONE);
}

void trade_cancel(Trades *trades, Character *character) {
    Trader *own = trader_of(trades, character);
    own->asked = 0;
    if (own->partner) {
        close_trade(trades, character, closed("cancelled", character));
    }
}

void trade_leave(Trades *trades, Character *character) {
    if (trader_of(trades, character)->partner) {
        close_trade(trades, character, closed("disconnected", character));
    }
    *trader_of(trades, character) = (Trader){0};
}

static bool have_parted(const Environment *env, const Character *a, const Character *b) {
    double limit_m = env->catalog.content->reach_m + TRADE_PARTING_MM / 1000.0;
    return a->space != b->space ||
           position_distance_m(a->root.position, b->root.position) > limit_m;
}

// Once a tick is often enough, since each acceptance checks for itself.
uint64_t trades_update(Trades *trades) {
    const Environment *env = trades->env;
    if (trades->checked_tick != env->clock.tick) {
        trades->checked_tick = env->clock.tick;
        for (size_t i = trades->open.count; i-- > 0;) {
            Character *character = trades->open.items[i];
            const Character *partner = trader_of(trades, character)->partner;
            if (have_parted(env, character, partner) || character_blocks(env, character, partner)) {
                close_trade(trades, character, closed("tooFar", NULL));
            }
        }
    }
    return trades->open.count > 0 ? environment_tick_us(env, env->clock.tick + 1) : NEVER_US;
}

// --- Offers. ---

static Refusal check_offered(const Catalog *catalog, const Character *character, uint32_t item,
                             uint64_t quantity) {
    if (!catalog_entry(catalog, CONTENT_ITEMS, item)) {
        return refusal_of(REFUSAL_UNKNOWN_ITEM);
    }
    const char *name = catalog_item_name(catalog, item);
    if (!catalog_is_tradeable(catalog, item)) {
        return refusal_saying(REFUSAL_NOT_TRADEABLE, "%s cannot be traded.", name);
    }
    if (bag_count(&character->inventory.bag, item) < quantity) {
        return refusal_saying(REFUSAL_NOT_HELD, "There is not so much %s in your bag.", name);
    }
    return refusal_of(quantity > QUANTITY_MAX ? REFUSAL_STACK_FULL : REFUSAL_NONE);
}

// An item that is listed twice is shown once, so that nobody has to add up what they accept.
static Refusal merge_offer(const Catalog *catalog, const Character *character,
                           const TradeOffer *listed, TradeOffer *merged) {
    *merged = (TradeOffer){0};
    for (uint32_t i = 0; i < listed->count; i++) {
        OfferedItem offered = listed->items[i];
        uint32_t at = 0;
        while (at < merged->count && merged->items[at].item != offered.item) {
            at++;
        }
        uint64_t total = (uint64_t)merged->items[at].quantity + offered.quantity;
        Refusal refusal = offered.quantity == 0
                              ? refusal_of(REFUSAL_QUANTITY)
                              : check_offered(catalog, character, offered.item, total);
        if (refusal.reason) {
            return refusal;
        }
        merged->items[at] = (OfferedItem){offered.item, (uint32_t)total};
        merged->count = MAX_OF(merged->count, at + 1);
    }
    return refusal_of(REFUSAL_NONE);
}

static void revise(Trades *trades, const Character *character, uint32_t revision) {
    Trader *own = trader_of(trades, character);
    own->revision = revision;
    own->accepted = false;
    Message message = {
        MESSAGE_TRADE_UPDATED,
        .trade_updated = {revision, own->offer, trader_of(trades, own->partner)->offer}};
    notify(trades, character, own->partner, &message);
}

Refusal trade_offer(Trades *trades, Character *character, const TradeOffer *offer) {
    Trader *own = trader_of(trades, character);
    if (!own->partner) {
        return refusal_of(REFUSAL_NO_TRADE);
    }
    TradeOffer merged;
    Refusal refusal = merge_offer(&trades->env->catalog, character, offer, &merged);
    if (!refusal.reason) {
        own->offer = merged;
        uint32_t revision = new_revision(trades);
        revise(trades, character, revision);
        revise(trades, own->partner, revision);
    }
    return refusal;
}

void trade_review(Trades *trades, Character *character) {
    if (!character->online) {
        return;
    }
    const TradeOffer *offer = &trader_of(trades, character)->offer;
    for (uint32_t i = 0; i < offer->count; i++) {
        OfferedItem offered = offer->items[i];
        if (check_offered(&trades->env->catalog, character, offered.item, offered.quantity)
                .reason) {
            close_trade(trades, character, closed("offerGone", character));
            return;
        }
    }
}

// --- Accepting. ---

static void hand_over(Trades *trades, Character *giver, Character *receiver) {
    const TradeOffer *offer = &trader_of(trades, giver)->offer;
    for (uint32_t i = 0; i < offer->count; i++) {
        Stack stack = {offer->items[i].item, offer->items[i].quantity};
        transaction_move(trades->transaction, stack, in_bag(giver), in_bag(receiver), CAUSE_TRADE);
    }
}

static void add_to_feed(const Environment *env, const Character *character,
                        const Character *other) {
    cJSON *fields = cJSON_CreateObject();
    cJSON_AddNumberToObject(fields, "otherPlayerId", other->player_id);
    feed_add(env->journal, env->unix_s, "tradeCompleted", character->player_id, fields);
}

static Refusal exchange(Trades *trades, Character *character, Character *partner) {
    transaction_begin(trades->transaction, NULL);
    hand_over(trades, character, partner);
    hand_over(trades, partner, character);
    // A trade of nothing spends no quota, so it must store nothing.
    bool moves_items = trader_of(trades, character)->offer.count > 0 ||
                       trader_of(trades, partner)->offer.count > 0;
    // Before the commit, whose review would find that the offered items have gone.
    part(trades, character);
    Refusal refusal = transaction_commit(trades->transaction);
    if (!refusal.reason && moves_items) {
        add_to_feed(trades->env, character, partner);
        add_to_feed(trades->env, partner, character);
    }

    const Character *cause = transaction_refused_for(trades->transaction);
    Message message = closed(refusal.reason ? refusal_word(refusal.reason) : "done", cause);
    notify_both(trades, character, partner, &message);
    if (refusal.reason && cause == partner) {
        return refusal_saying(refusal.reason, refusal.reason == REFUSAL_RATE
                                                  ? "The other player has traded too much lately."
                                                  : "The other player has no room for that.");
    }
    return refusal;
}

Refusal trade_accept(Trades *trades, Character *character, uint32_t revision) {
    Trader *own = trader_of(trades, character);
    Character *partner = own->partner;
    if (!partner) {
        return refusal_of(REFUSAL_NO_TRADE);
    }
    if (revision != own->revision) {
        return refusal_of(REFUSAL_STALE_REVISION);
    }
    Refusal refusal = check_reach(trades->env, character, partner);
    if (refusal.reason || own->accepted) {
        return refusal;
    }
    own->accepted = true;
    Message message = {MESSAGE_TRADE_ACCEPTED, .trade_accepted = {character->player_id, revision}};
    notify_both(trades, character, partner, &message);
    return trader_of(trades, partner)->accepted ? exchange(trades, character, partner) : refusal;
}
