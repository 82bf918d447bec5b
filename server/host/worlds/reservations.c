#include "server/host/worlds/reservations.h"

#include "base/text.h"
#include "server/host/console/json.h"
#include "server/host/host_state.h"

#include <string.h>

static const char *const AXES[] = {"x", "y", "z"};

static Reservation *find(const Reservations *reservations, uint32_t player_id) {
    for (size_t i = 0; i < reservations->count; i++) {
        if (reservations->items[i].player_id == player_id) {
            return &reservations->items[i];
        }
    }
    return NULL;
}

bool reservations_take(Reservations *reservations, uint32_t player_id, Reservation *taken) {
    Reservation *found = find(reservations, player_id);
    if (found) {
        *taken = *found;
        *found = reservations->items[--reservations->count];
    }
    return found != NULL;
}

void reservations_add(Reservations *reservations, Reservation reservation, uint64_t now_us) {
    reservations_take(reservations, reservation.player_id, &(Reservation){0});
    reservation.ends_us = now_us + RESERVATION_S * US_PER_S;
    ARRAY_PUSH(reservations, reservation);
}

void reservations_cancel(Reservations *reservations, const Mail *mail) {
    Reservation *found = find(reservations, (uint32_t)mail->thing);
    if (found && strcmp(found->other, mail->sender) == 0) {
        *found = reservations->items[--reservations->count];
    }
}

uint32_t reservations_player_of(const Reservations *reservations,
                                const uint8_t device_key[NOISE_KEY_SIZE]) {
    for (size_t i = 0; i < reservations->count; i++) {
        if (memcmp(reservations->items[i].device_key, device_key, NOISE_KEY_SIZE) == 0) {
            return reservations->items[i].player_id;
        }
    }
    return 0;
}

bool reservations_have_returns(const Reservations *reservations) {
    for (size_t i = 0; i < reservations->count; i++) {
        if (reservations->items[i].is_return) {
            return true;
        }
    }
    return false;
}

bool reservations_leave_room(const Reservations *reservations, const Host *host,
                             uint32_t player_id) {
    size_t others = reservations->count - (find(reservations, player_id) ? 1 : 0);
    return players_count(host->players) + others < host->settings->max_player_count;
}

uint64_t reservations_update(Reservations *reservations, uint64_t now_us) {
    uint64_t next_us = NEVER_US;
    for (size_t i = reservations->count; i-- > 0;) {
        if (reservations->items[i].ends_us <= now_us) {
            reservations->items[i] = reservations->items[--reservations->count];
        } else {
            next_us = MIN_OF(next_us, reservations->items[i].ends_us);
        }
    }
    return next_us;
}

// --- Between worlds. ---

void reservations_ask(Host *host, const Reservation *wanted, int64_t number) {
    cJSON *body = cJSON_CreateObject();
    json_integer(body, "playerId", wanted->player_id);
    json_integer(body, "friendId", wanted->friend_id);
    mail_add_bytes(body, "deviceKey", wanted->device_key, sizeof wanted->device_key);
    json_text(body, "space", wanted->place.space);
    json_bool(body, "hasPosition", wanted->place.has_position);
    for (size_t axis = 0; axis < COUNT_OF(AXES); axis++) {
        json_integer(body, AXES[axis], wanted->place.root.position.mm[axis]);
    }
    json_integer(body, "yaw", wanted->place.root.yaw);
    mail_send(host, wanted->other, MAIL_RESERVE, number, body);
}

static Reservation read_request(const Mail *mail) {
    Reservation wanted = {.player_id = (uint32_t)mail_integer(mail, "playerId"),
                          .friend_id = (uint32_t)mail_integer(mail, "friendId"),
                          .place.has_position = mail_flag(mail, "hasPosition"),
                          .place.root.yaw = (uint16_t)mail_integer(mail, "yaw")};
    mail_bytes(mail, "deviceKey", wanted.device_key, sizeof wanted.device_key);
    text_copy(wanted.place.space, sizeof wanted.place.space, mail_text(mail, "space"));
    for (size_t axis = 0; axis < COUNT_OF(AXES); axis++) {
        wanted.place.root.position.mm[axis] = (int32_t)mail_integer(mail, AXES[axis]);
    }
    text_copy(wanted.other, sizeof wanted.other, mail->sender);
    return wanted;
}

void reservations_answer(Reservations *reservations, Host *host, const Mail *mail, bool is_closed) {
    Reservation wanted = read_request(mail);
    cJSON *answer = cJSON_CreateObject();
    json_integer(answer, "playerId", wanted.player_id);
    if (is_closed) {
        json_text(answer, "refusal", "closed");
    } else if (!reservations_leave_room(reservations, host, wanted.player_id)) {
        json_text(answer, "refusal", "full");
    } else {
        reservations_add(reservations, wanted, host->now_us);
    }
    mail_send(host, mail->sender, MAIL_RESERVED, mail->thing, answer);
}
