// Which world a client connects to. Its *home* is the server that the game named, and is trusted by
// the game's pins. A world that sends the player on vouches for the next one's key. That key holds
// only there, so nothing that a game stores about its home can go wrong.
#pragma once

#include "protocol/message.h"

typedef struct {
    char address[WORLD_ADDRESS_LENGTH_MAX + 1]; // empty for home
    uint8_t key[WORLD_KEY_SIZE];
} Destination;

typedef struct {
    char *home;
    Destination world;  // that the player is in, or was last in
    Destination target; // of this connection, or of the next
    bool is_travelling; // from `transfer` until the target has answered the login
    char target_name[WORLD_NAME_LENGTH_MAX + 1];
} Destinations;

// For a zeroed one. Returns false if memory ran out.
bool destinations_init(Destinations *destinations, const char *home);
void destinations_free(Destinations *destinations);

const char *destinations_address(const Destinations *destinations);

// The one key that the target may have, or NULL if it is home.
const uint8_t *destinations_key(const Destinations *destinations);

void destinations_depart(Destinations *destinations, const TransferMessage *transfer);

// The target has welcomed the player.
void destinations_arrive(Destinations *destinations);

// Aims at the world that the player was last in, which ends a journey that failed.
void destinations_return(Destinations *destinations);

// Aims at home, unless that is what was just tried. A world may be gone for good, or the fault may
// be the player's own network, so both are tried in turn.
void destinations_alternate(Destinations *destinations);
