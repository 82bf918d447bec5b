// The places that a world keeps for players who are on their way to it.
//
// A world asks for one before it sends a player anywhere, so nobody leaves for a world that is full
// or down. It also keeps one of its own, in case the player cannot get there and comes back.
#pragma once

#include "server/game/content/content.h"
#include "server/host/worlds/mail.h"

#define MAIL_RESERVE "reserve"
#define MAIL_RESERVED "reserved" // the answer: with no `refusal`, the place is kept
#define MAIL_UNRESERVE "unreserve"

enum {
    RESERVATION_S = 15 // longer than a client tries one world, and then the other
};

typedef struct {
    uint32_t player_id;
    uint32_t friend_id;
    uint8_t device_key[NOISE_KEY_SIZE];
    WorldPlace place; // where they arrive; of one who may come back, only the world asked for
    WorldName other;  // that they come from, or have left for
    bool is_return;
    uint64_t ends_us;
} Reservation;

typedef ARRAY(Reservation) Reservations;

// Asks the world `other` for a place. Its answer repeats `number` as its thing.
void reservations_ask(Host *host, const Reservation *wanted, int64_t number);

// Grants or refuses another world's request.
void reservations_answer(Reservations *reservations, Host *host, const Mail *mail, bool is_closed);

// Replaces any other of the same player.
void reservations_add(Reservations *reservations, Reservation reservation, uint64_t now_us);

// Removes the player's, and returns whether there was one.
bool reservations_take(Reservations *reservations, uint32_t player_id, Reservation *taken);

// For MAIL_UNRESERVE: the player has arrived in the sender's world, or will not leave it.
void reservations_cancel(Reservations *reservations, const Mail *mail);

// The player whose place is kept for this device, or 0.
uint32_t reservations_player_of(const Reservations *reservations,
                                const uint8_t device_key[NOISE_KEY_SIZE]);

// Whether anybody has left who is not yet known to have arrived.
bool reservations_have_returns(const Reservations *reservations);

// Whether a player fits beside those who are here and those who are expected.
bool reservations_leave_room(const Reservations *reservations, const Host *host,
                             uint32_t player_id);

// Ends those that have run out, and returns when the next does.
uint64_t reservations_update(Reservations *reservations, uint64_t now_us);
