#include "server/host/requests.h"

#include "server/game/handlers.h"
#include "server/host/chat.h"
#include "server/host/connection/connection_limits.h"
#include "server/host/host_state.h"
#include "server/host/loading/fetch.h"
#include "server/host/safety.h"
#include "server/host/scripts.h"
#include "server/host/worlds/travel.h"

#include <assert.h>

// What a request counts against, besides the connection's limit on records.
typedef enum {
    RATE_ACTION, // the player's rate of actions, and their broadcast quota
    RATE_CHAT,   // the account's rate of chat, and that quota
    RATE_QUOTA,  // that quota; its handler has a rate of its own
    RATE_CALL,   // the player's share of the scripts' time, and that quota
    RATE_EXEMPT  // nothing: it is never refused for coming too often
} RateClass;

typedef enum {
    NEEDS_STORAGE, // it reads or changes what is stored, so it is refused while commits fail
    NO_STORAGE
} StorageNeed;

// It sends its own refusal, with players_refuse.
typedef void HostHandler(Host *host, uint16_t slot, const Message *request);

// Most requests have a handler in the game. One that needs accounts or connections has a handler in
// the host, instead or as well: then it runs only if the game's did not refuse.
typedef struct {
    RateClass rate;
    StorageNeed storage;
    GameHandler *game;
    HostHandler *host;
} RequestSpec;

static void refuse_second_login(Host *host, uint16_t slot, const Message *request) {
    players_refuse(host->players, slot, request->type, "loggedIn", "You are logged in already.");
}

static void answer_clock_ping(Host *host, uint16_t slot, const Message *request) {
    Message pong = {MESSAGE_CLOCK_PONG,
                    .clock_pong = {request->clock_ping.client_time_us, host->now_us}};
    link_send_unreliable(&host->connections.by_slot[slot]->link, host->now_us, &pong);
}

// A probe that came on the lane is answered where it is opened. Any other proves nothing.
static void ignore_stray_probe(Host *host, uint16_t slot, const Message *request) {
    (void)host, (void)slot, (void)request;
}

// A walking crowd would cost as many datagrams in acknowledgements as it does in poses. Each move
// of a stream is outdated by the next, so only the last needs one, and it is the one that repeats.
static void handle_move(Host *host, uint16_t slot, const Message *request) {
    Connection *connection = host->connections.by_slot[slot];
    const MoveMessage *move = &request->move;
    bool in_stream = move->sequence != connection->last_move_sequence &&
                     connection->last_move_us + MOVE_STREAM_GAP_US > host->now_us;
    connection->last_move_sequence = move->sequence;
    connection->last_move_us = host->now_us;
    game_move(host->game, slot, move);
    if (!in_stream) {
        link_send_unreliable(&connection->link, host->now_us,
                             &(Message){MESSAGE_MOVE_ACK, .move_ack = {move->sequence}});
    }
}

static void announce_appearance(Host *host, uint16_t slot, const Message *request) {
    (void)request;
    players_announce_change(host->players, slot);
}

static const RequestSpec REQUESTS[] = {
    [MESSAGE_LOGIN] = {RATE_EXEMPT, NO_STORAGE, .host = refuse_second_login},
    [MESSAGE_CLOCK_PING] = {RATE_EXEMPT, NO_STORAGE, .host = answer_clock_ping},
    [MESSAGE_LANE_PROBE] = {RATE_EXEMPT, NO_STORAGE, .host = ignore_stray_probe},
    [MESSAGE_MOVE] = {RATE_EXEMPT, NO_STORAGE, .host = handle_move},
    [MESSAGE_CHAT] = {RATE_CHAT, NO_STORAGE, .host = chat_receive},
    [MESSAGE_CALL] = {RATE_CALL, NEEDS_STORAGE, .host = scripts_handle_call},
    [MESSAGE_SET_APPEARANCE] = {RATE_ACTION, NEEDS_STORAGE, handle_set_appearance,
                                announce_appearance},

    [MESSAGE_RESOURCE_GATHER] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_resource_gather},
    // Stopping has an effect only once for each start, and that was counted.
    [MESSAGE_STOP_GATHERING] = {RATE_EXEMPT, NO_STORAGE, .game = handle_stop_gathering},
    [MESSAGE_USE_DOOR] = {RATE_ACTION, NEEDS_STORAGE, handle_use_door, travel_through_door},
    [MESSAGE_TRAVEL_WITH] = {RATE_ACTION, NO_STORAGE, .host = travel_with_friend},

    [MESSAGE_EQUIP_ITEM] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_equip_item},
    [MESSAGE_UNEQUIP_ITEM] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_unequip_item},
    [MESSAGE_DROP_ITEM] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_drop_item},
    [MESSAGE_PICK_UP_ITEM] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_pick_up_item},
    [MESSAGE_BANK_DEPOSIT] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_bank_deposit},
    [MESSAGE_BANK_DEPOSIT_ALL] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_bank_deposit_all},
    [MESSAGE_BANK_WITHDRAW] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_bank_withdraw},

    [MESSAGE_TRADE_REQUEST] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_trade_request},
    [MESSAGE_TRADE_OFFER] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_trade_offer},
    [MESSAGE_TRADE_ACCEPT] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_trade_accept},
    // A player who has accepted must always be able to take it back.
    [MESSAGE_TRADE_CANCEL] = {RATE_EXEMPT, NO_STORAGE, .game = handle_trade_cancel},

    [MESSAGE_CRAFT] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_craft},
    [MESSAGE_STOP_CRAFTING] = {RATE_EXEMPT, NO_STORAGE, .game = handle_stop_crafting},
    [MESSAGE_SHOP_OPEN] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_shop_open},
    [MESSAGE_SHOP_CLOSE] = {RATE_EXEMPT, NO_STORAGE, .game = handle_shop_close},
    [MESSAGE_SHOP_BUY] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_shop_buy},
    [MESSAGE_SHOP_SELL] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_shop_sell},

    [MESSAGE_EQUIP_COSMETIC] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_equip_cosmetic},
    [MESSAGE_TOGGLE_COSMETIC] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_toggle_cosmetic},
    [MESSAGE_DETACH_COSMETIC] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_detach_cosmetic},
    [MESSAGE_DETACH_ALL_COSMETICS] = {RATE_ACTION, NEEDS_STORAGE,
                                      .game = handle_detach_all_cosmetics},
    [MESSAGE_SET_COSMETICS] = {RATE_ACTION, NEEDS_STORAGE, .game = handle_set_cosmetics},

    [MESSAGE_GRAB_OBJECT] = {RATE_ACTION, NO_STORAGE, .game = handle_grab_object},
    [MESSAGE_OFFER_OBJECT] = {RATE_ACTION, NO_STORAGE, .game = handle_offer_object},
    // Each object has a rate of moves. The other two have an effect once for each grab.
    [MESSAGE_MOVE_OBJECT] = {RATE_EXEMPT, NO_STORAGE, .game = handle_move_object},
    [MESSAGE_THROW_OBJECT] = {RATE_EXEMPT, NO_STORAGE, .game = handle_throw_object},
    [MESSAGE_RELEASE_OBJECT] = {RATE_EXEMPT, NO_STORAGE, .game = handle_release_object},

    [MESSAGE_GAME_MESSAGE] = {RATE_QUOTA, NO_STORAGE, .game = handle_game_message},
    [MESSAGE_BLOCK] = {RATE_ACTION, NEEDS_STORAGE, .host = safety_block},
    [MESSAGE_UNBLOCK] = {RATE_ACTION, NEEDS_STORAGE, .host = safety_block},
    [MESSAGE_REPORT] = {RATE_ACTION, NEEDS_STORAGE, .host = safety_report},
};

static const RequestSpec *find_spec(MessageType type) {
    const RequestSpec *spec = (size_t)type < COUNT_OF(REQUESTS) ? &REQUESTS[type] : NULL;
    return spec && (spec->game || spec->host) ? spec : NULL;
}

// Each of these returns false if it sent a refusal.

static bool admit(Game *game, uint16_t slot, const RequestSpec *spec, MessageType type) {
    return game_admit(game, slot, type, spec->rate == RATE_ACTION, spec->storage == NEEDS_STORAGE);
}

static bool run_in_game(Game *game, uint16_t slot, const RequestSpec *spec,
                        const Message *request) {
    return !spec->game || game_handle(game, slot, spec->game, request);
}

// The rate is the account's, so that joining again does not renew it.
static bool may_chat(Host *host, uint16_t slot) {
    OnlinePlayer player;
    players_at(host->players, slot, &player);
    Account *account = accounts_by_id(host->accounts, player.player_id);
    RateLimit limit = {CHAT_INTERVAL_MS * US_PER_MS, CHAT_BURST};
    return rate_allow(&account->chat, limit, host->now_us);
}

static bool is_within_rates(Host *host, uint16_t slot, const RequestSpec *spec, MessageType type) {
    if (spec->rate != RATE_EXEMPT && !players_quota_allows(host->players, slot)) {
        players_refuse(host->players, slot, type, "rate",
                       "That is too much at once, with so many players near.");
        return false;
    }
    if (spec->rate == RATE_CHAT && !may_chat(host, slot)) {
        players_refuse(host->players, slot, type, "rate", "You are talking too fast.");
        return false;
    }
    return admit(host->game, slot, spec, type);
}

bool requests_keep_order(MessageType type) {
    return type != MESSAGE_MOVE && type != MESSAGE_MOVE_OBJECT && type != MESSAGE_CLOCK_PING &&
           type != MESSAGE_LANE_PROBE;
}

bool requests_handle(Host *host, uint16_t slot, const Message *request, RequestTry try) {
    assert(connections_playing(&host->connections, slot));
    MessageType type = request->type;
    const RequestSpec *spec = find_spec(type);
    if (!spec) {
        players_refuse(host->players, slot, type, "unsupported",
                       "This server does not take that request.");
        return true;
    }
    // The others pass a request that waits, and so must leave its fetch alone.
    Fetch *fetch = requests_keep_order(type) ? &host->fetches[slot] : NULL;
    if (fetch) {
        fetch_begin(fetch, host);
    }
    uint64_t since = players_quota_meter(host->players);
    bool is_admitted = try == REQUEST_RETRY ? game_admit(host->game, slot, type, false,
                                                         spec->storage == NEEDS_STORAGE)
                                            : is_within_rates(host, slot, spec, type);
    if (is_admitted && scripts_allow(host->scripts, slot, request, fetch) &&
        run_in_game(host->game, slot, spec, request) && spec->host) {
        spec->host(host, slot, request);
    }
    if (spec->rate != RATE_EXEMPT) {
        players_charge_quota(host->players, slot, since);
    }
    bool must_wait = fetch && fetch->status == FETCH_WAITING;
    if (fetch && !must_wait) {
        fetch_clear(fetch);
    }
    return !must_wait;
}

void requests_handle_in_game(Game *game, uint16_t slot, const Message *request) {
    const RequestSpec *spec = find_spec(request->type);
    assert(spec && spec->game);
    if (admit(game, slot, spec, request->type)) {
        run_in_game(game, slot, spec, request);
    }
}
