#include "server/host/worlds/travel.h"

#include "base/text.h"
#include "server/game/game_parts.h"
#include "server/host/console/json.h"
#include "server/host/host_state.h"
#include "server/host/worlds/addresses.h"
#include "server/host/worlds/directory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Why a player stays. Of several worlds' reasons, a later one says more.
typedef enum {
    STAY_NO_WORLD,
    STAY_ALREADY_THERE,
    STAY_CLOSED,
    STAY_UNREACHABLE,
    STAY_SILENT,
    STAY_FULL,
    STAY_STORAGE,
    STAY_TRAVELLING,
    STAY_OFFLINE
} StayReason;

static const struct {
    const char *word;
    const char *predicate; // after the world's name
} STAY_REASONS[] = {
    [STAY_NO_WORLD] = {"down", "is not running"},
    [STAY_ALREADY_THERE] = {"alreadyThere", "is the one that the player is in"},
    [STAY_CLOSED] = {"closed", "is closing, and takes nobody in"},
    [STAY_UNREACHABLE] = {"unreachable", "cannot be reached from this connection"},
    [STAY_SILENT] = {"down", "does not answer"},
    [STAY_FULL] = {"full", "is full"},
    [STAY_STORAGE] = {"storage", "cannot be entered while the database is away"},
    [STAY_TRAVELLING] = {"travelling", "must wait: another journey has begun"},
    [STAY_OFFLINE] = {"offline", "was not reached: the player has left"},
};

typedef struct {
    JourneyDef def;
    uint16_t slot;
    uint64_t joined_us; // which tells their session from a later one
    Fetch fetch;

    WorldRow asked[TRAVEL_TRIES_MAX];
    size_t asked_count;
    int64_t question;     // that awaits its answer; or 0
    uint64_t deadline_us; // of that
    StayReason reason;    // so far
    bool is_over;
} Journey;

struct Travel {
    Host *host;
    TravelFailed *failed;
    ARRAY(Journey *) journeys;
    Reservations reservations;
    uint32_t friends[PEERS_MAX]; // by slot
};

Travel *travel_create(Host *host, TravelFailed *failed) {
    Travel *travel = memory_alloc(1, sizeof *travel);
    travel->host = host;
    travel->failed = failed;
    return travel;
}

static void destroy_journey(Journey *journey) {
    fetch_clear(&journey->fetch);
    free(journey);
}

void travel_destroy(Travel *travel) {
    for (size_t i = 0; i < travel->journeys.count; i++) {
        destroy_journey(travel->journeys.items[i]);
    }
    free(travel->journeys.items);
    free(travel->reservations.items);
    free(travel);
}

Reservations *travel_reservations(Travel *travel) {
    return &travel->reservations;
}

// NULL once they have left.
static Connection *connection_of(const Host *host, const Journey *journey) {
    OnlinePlayer player;
    bool is_here = players_find(host->players, journey->def.player_id, &player) &&
                   player.joined_us == journey->joined_us;
    return is_here ? host->connections.by_slot[player.slot] : NULL;
}

// For a journey whose player is known to be here.
static const Connection *traveller_of(const Host *host, const Journey *journey) {
    const Connection *connection = connection_of(host, journey);
    assert(connection);
    return connection;
}

static const char *address_for(const Connection *connection, const WorldRow *world) {
    bool is_udp = connection->link.peer.transport->send_lane != NULL;
    return is_udp ? world->address : world->web_address;
}

static Reservation reservation_for(const Travel *travel, const Journey *journey,
                                   const WorldRow *world) {
    Reservation reservation = {journey->def.player_id, travel->friends[journey->slot],
                               .place = journey->def.place};
    memcpy(reservation.device_key, traveller_of(travel->host, journey)->link.client_key,
           sizeof reservation.device_key);
    text_copy(reservation.other, sizeof reservation.other, world->name);
    return reservation;
}

// --- The ends of a journey. ---

static void finish(Journey *journey, TravelOutcome outcome) {
    journey->is_over = true;
    if (journey->def.done) {
        journey->def.done(journey->def.caller, &outcome);
    }
}

static void stay(Host *host, Journey *journey, StayReason reason) {
    const JourneyDef *def = &journey->def;
    const char *word = STAY_REASONS[reason].word;
    Error why = {"No other world can take players."};
    if (def->aim != AIM_AWAY) {
        error_set(&why, "The world %s %s.", def->place.world, STAY_REASONS[reason].predicate);
    }
    if (def->request != 0 && connection_of(host, journey)) {
        players_send(
            host->players, journey->slot,
            &(Message){MESSAGE_REQUEST_REFUSED, .request_id = def->request_id,
                       .request_refused = {message_name(def->request), word, why.message}});
    }
    if (def->request != 0) {
        host->travel->failed(host, def->player_id, def->place.world, word);
    }
    finish(journey, (TravelOutcome){.refusal = word, .message = why.message});
}

static void confirm_request(Host *host, const Journey *journey) {
    const JourneyDef *def = &journey->def;
    if (def->request_id != 0) {
        players_send(host->players, journey->slot,
                     &(Message){MESSAGE_REQUEST_DONE, .request_id = def->request_id,
                                .request_done = {message_name(def->request)}});
    }
}

static void depart(Travel *travel, Journey *journey, const WorldRow *world) {
    Host *host = travel->host;
    Reservation way_back = reservation_for(travel, journey, world);
    way_back.is_return = true;
    reservations_add(&travel->reservations, way_back, host->now_us);

    // `transfer` waits for this batch, which lets the character go, so the other world's first
    // claim succeeds.
    cJSON *fields = cJSON_CreateObject();
    json_text(fields, "to", world->name);
    feed_add(&host->journal, host->unix_s, "playerTransferred", journey->def.player_id, fields);
    confirm_request(host, journey);
    Message transfer = {MESSAGE_TRANSFER,
                        .transfer = {world->name, address_for(traveller_of(host, journey), world)}};
    memcpy(transfer.transfer.key, world->public_key, sizeof transfer.transfer.key);
    players_send(host->players, journey->slot, &transfer);

    Error farewell;
    error_set(&farewell, "You are on your way to %s.", world->name);
    players_disconnect(host->players, journey->slot, DISCONNECT_TRANSFER, farewell.message);
    connections_hurry(&host->connections, journey->slot);
    finish(journey, (TravelOutcome){.world = world->name});
}

// --- Choosing a world. ---

// Nobody can follow a player who has blocked them. The name is empty if there is none to follow.
static const char *fetch_friends_world(Journey *journey) {
    const JourneyDef *def = &journey->def;
    if (def->friend_id == 0) {
        return "";
    }
    const Select *hold = fetch_select(
        &journey->fetch, &(Select){&HOLDS_TABLE, .all = {{"thing", .integer = def->friend_id}}});
    const Select *block =
        fetch_select(&journey->fetch,
                     &(Select){&BLOCKS_TABLE, .all = {{"player_id", .integer = def->friend_id},
                                                      {"blocked_id", .integer = def->player_id}}});
    bool is_found = hold && block && select_row_count(hold) > 0 && block->count == 0;
    return is_found ? ((const HoldRow *)select_row(hold, 0))->world : "";
}

static bool has_name(const Select *worlds, const char *name) {
    for (size_t i = 0; i < select_row_count(worlds); i++) {
        if (strcmp(((const WorldRow *)select_row(worlds, i))->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_aimed_at(const JourneyDef *def, const WorldRow *world, const char *friends_world,
                        bool name_is_exact) {
    bool is_named = strcmp(world->name, def->place.world) == 0;
    bool is_instance = strcmp(world->instance_of, def->place.world) == 0;
    switch (def->aim) {
    case AIM_INSTANCE:
        return is_named || is_instance;
    case AIM_NAMED:
        return name_is_exact ? is_named : is_instance;
    case AIM_FRIEND:
        return is_instance && strcmp(world->name, friends_world) == 0;
    case AIM_AWAY:
        break;
    }
    return true;
}

// If it is not worth asking, the journey notes why.
static bool is_worth_asking(const Host *host, Journey *journey, const WorldRow *world) {
    for (size_t i = 0; i < journey->asked_count; i++) {
        if (strcmp(journey->asked[i].name, world->name) == 0) {
            return false;
        }
    }
    const Connection *connection = connection_of(host, journey);
    const char *address = address_for(connection, world);
    StayReason reason;
    if (strcmp(world->name, host->settings->world_name) == 0) {
        reason = STAY_ALREADY_THERE;
    } else if (world->is_draining) {
        reason = STAY_CLOSED;
    } else if (!address[0] || (world_address_is_local(address) &&
                               !address_is_loopback(connection->link.peer.address))) {
        reason = STAY_UNREACHABLE;
    } else if (world->players >= world->capacity) {
        reason = STAY_FULL;
    } else {
        return true;
    }
    journey->reason = MAX_OF(journey->reason, reason);
    return false;
}

static const WorldRow *choose(const Host *host, Journey *journey, const Select *worlds,
                              const char *friends_world) {
    const JourneyDef *def = &journey->def;
    bool name_is_exact = has_name(worlds, def->place.world);
    const WorldRow *best = NULL;
    int64_t best_merit = -1;
    for (size_t i = 0; i < select_row_count(worlds); i++) {
        const WorldRow *world = select_row(worlds, i);
        int64_t rank = 2 * (strcmp(world->instance_of, def->place.world) == 0) +
                       (strcmp(world->name, friends_world) == 0);
        int64_t merit = rank * PLAYERS_MAX + world->players;
        if (is_aimed_at(def, world, friends_world, name_is_exact) &&
            is_worth_asking(host, journey, world) && merit > best_merit) {
            best = world;
            best_merit = merit;
        }
    }
    return best;
}

static void ask_next_world(Travel *travel, Journey *journey) {
    Host *host = travel->host;
    fetch_begin(&journey->fetch, host);
    const Select *worlds = directory_fetch(&journey->fetch);
    const char *friends_world = fetch_friends_world(journey);
    if (journey->fetch.status == FETCH_WAITING) {
        return;
    }
    if (journey->fetch.status == FETCH_FAILED || host->journal.failing) {
        stay(host, journey, STAY_STORAGE);
        return;
    }
    const WorldRow *world = choose(host, journey, worlds, friends_world);
    if (world && journey->asked_count < TRAVEL_TRIES_MAX) {
        journey->asked[journey->asked_count++] = *world;
        // At random, so that an answer to this world's last process is not taken for one of ours.
        entropy_draw(&host->entropy, &journey->question, sizeof journey->question);
        journey->question |= 1;
        journey->deadline_us = host->now_us + TRAVEL_ANSWER_MS * US_PER_MS;
        Reservation wanted = reservation_for(travel, journey, world);
        reservations_ask(host, &wanted, journey->question);
    } else if (journey->def.aim == AIM_FRIEND && journey->reason <= STAY_ALREADY_THERE) {
        confirm_request(host, journey);
        finish(journey, (TravelOutcome){0});
    } else {
        stay(host, journey, journey->reason);
    }
}

static void give_up_on_world(Journey *journey, StayReason reason) {
    journey->reason = MAX_OF(journey->reason, reason);
    journey->question = 0;
}

void travel_hear_answer(Travel *travel, const Mail *mail) {
    Host *host = travel->host;
    const char *refusal = mail_text(mail, "refusal");
    for (size_t i = 0; i < travel->journeys.count; i++) {
        Journey *journey = travel->journeys.items[i];
        if (journey->is_over || journey->question != mail->thing || !connection_of(host, journey)) {
            continue;
        }
        if (refusal[0]) {
            give_up_on_world(journey, strcmp(refusal, "full") == 0 ? STAY_FULL : STAY_CLOSED);
        } else {
            depart(travel, journey, &journey->asked[journey->asked_count - 1]);
        }
        return;
    }
    // It came too late. A later journey of theirs may want the same place.
    uint32_t player_id = (uint32_t)mail_integer(mail, "playerId");
    if (!refusal[0] && !travel_is_under_way(travel, player_id)) {
        mail_send(host, mail->sender, MAIL_UNRESERVE, player_id, NULL);
    }
}

// --- Journeys. ---

bool travel_is_under_way(const Travel *travel, uint32_t player_id) {
    for (size_t i = 0; i < travel->journeys.count; i++) {
        const Journey *journey = travel->journeys.items[i];
        if (journey->def.player_id == player_id && !journey->is_over) {
            return true;
        }
    }
    return false;
}

void travel_start(Travel *travel, const JourneyDef *def) {
    Host *host = travel->host;
    OnlinePlayer player = {0};
    bool is_online = players_find(host->players, def->player_id, &player);
    bool is_travelling = travel_is_under_way(travel, def->player_id);
    Journey *journey = memory_alloc(1, sizeof *journey);
    *journey = (Journey){*def, player.slot, .joined_us = player.joined_us};
    journey->def.friend_id = def->friend_id ? def->friend_id : travel->friends[player.slot];
    ARRAY_PUSH(&travel->journeys, journey);

    bool stays_here = def->aim == AIM_INSTANCE &&
                      (strcmp(def->place.world, host->settings->world_name) == 0 ||
                       strcmp(def->place.world, settings_place_name(host->settings)) == 0);
    if (!is_online || is_travelling) {
        stay(host, journey, is_online ? STAY_TRAVELLING : STAY_OFFLINE);
    } else if (stays_here || (def->aim == AIM_FRIEND && !host_is_shared(host))) {
        if (stays_here) {
            game_arrive(host->game, def->player_id, &def->place);
        }
        confirm_request(host, journey);
        finish(journey, (TravelOutcome){0});
    } else if (!host_is_shared(host)) {
        stay(host, journey, STAY_NO_WORLD);
    } else {
        ask_next_world(travel, journey);
    }
}

static uint64_t advance(Travel *travel, Journey *journey) {
    Host *host = travel->host;
    if (!connection_of(host, journey)) {
        stay(host, journey, STAY_OFFLINE);
        return NEVER_US;
    }
    if (journey->question != 0 && host->now_us >= journey->deadline_us) {
        give_up_on_world(journey, STAY_SILENT);
    }
    if (journey->question == 0 && fetch_is_ready(&journey->fetch)) {
        ask_next_world(travel, journey);
    }
    return journey->question != 0 ? journey->deadline_us : NEVER_US;
}

uint64_t travel_update(Travel *travel) {
    uint64_t next_us = reservations_update(&travel->reservations, travel->host->now_us);
    for (size_t i = 0; i < travel->journeys.count; i++) {
        Journey *journey = travel->journeys.items[i];
        uint64_t journey_us = journey->is_over ? NEVER_US : advance(travel, journey);
        // Whoever waited for it may have work now.
        next_us = MIN_OF(next_us, journey->is_over ? travel->host->now_us : journey_us);
    }
    size_t kept = 0;
    for (size_t i = 0; i < travel->journeys.count; i++) {
        Journey *journey = travel->journeys.items[i];
        if (journey->is_over) {
            destroy_journey(journey);
        } else {
            travel->journeys.items[kept++] = journey;
        }
    }
    travel->journeys.count = kept;
    return next_us;
}

bool travel_arrive(Travel *travel, uint16_t slot, uint32_t player_id) {
    Host *host = travel->host;
    Reservation kept = {0};
    bool was_expected = reservations_take(&travel->reservations, player_id, &kept);
    travel->friends[slot] = kept.friend_id;
    if (!was_expected) {
        return false;
    }
    mail_send(host, kept.other, MAIL_UNRESERVE, player_id, NULL);
    if (kept.is_return) {
        log_event(&host->log, LOG_LEVEL_WARNING, (LogFields){"transfer", player_id, NULL},
                  "%s could not enter %s, and is back; check that world's log and its address",
                  accounts_name(host->accounts, player_id), kept.other);
        travel->failed(host, player_id, kept.place.world, STAY_REASONS[STAY_UNREACHABLE].word);
    } else if (kept.place.space[0] || kept.place.has_position) {
        game_arrive(host->game, player_id, &kept.place);
    }
    return kept.is_return;
}

// --- Requests. ---

static void start_for_request(Host *host, uint16_t slot, const Message *request, JourneyDef def) {
    def.player_id = players_id_at(host->players, slot);
    def.request = request->type;
    def.request_id = players_put_off_request(host->players);
    travel_start(host->travel, &def);
}

void travel_through_door(Host *host, uint16_t slot, const Message *request) {
    const Fixture *door =
        fixtures_find(&host->game->fixtures, CONTENT_DOOR, request->use_door.fixture_id);
    if (door->content->exit) {
        start_for_request(host, slot, request, (JourneyDef){.place = *door->content->exit});
    }
}

void travel_with_friend(Host *host, uint16_t slot, const Message *request) {
    host->travel->friends[slot] = request->travel_with.player_id;
    JourneyDef def = {.aim = AIM_FRIEND};
    text_copy(def.place.world, sizeof def.place.world, settings_place_name(host->settings));
    if (request->travel_with.player_id != 0) {
        start_for_request(host, slot, request, def);
    }
}
