// The client's copy of the players in range, and of its own. A zeroed ClientPlayers is empty.
#pragma once

#include "gather/world.h"
#include "libgather/core/table.h"
#include "libgather/core/track.h"
#include "protocol/message.h"

// The newest of a stream of numbered poses.
typedef struct {
    bool any;
    uint32_t value;
} Sequence;

typedef struct {
    GatherPlayer shown; // it owns `name`, with `avatar` behind it, `equipment` and `cosmetics`
    Root root;
    uint16_t slot;
    uint8_t generation;
    bool lost; // the last word on their body was a loss
    Sequence body_sequence;
    Sequence hands_sequence;
    Sequence kept_hands_sequence; // of the last hand pose that came as an entry
    Track *track;                 // NULL for the player at this end
} ClientPlayer;

typedef struct {
    ClientPlayer *self; // NULL unless joined
    RowTable others;
    ARRAY(ClientPlayer *) by_slot; // as long as its capacity
} ClientPlayers;

// Returns false if memory ran out.
bool client_players_add_self(GatherClient *client, const WelcomeMessage *welcome,
                             const Appearance *appearance);

// Empties it, with an event for each of the others, and for a tool in the player's own hand.
void client_players_clear(GatherClient *client);

// Returns false for a message that is about something else.
bool client_players_receive(GatherClient *client, const Message *message);

// NULL if the slot is not announced.
ClientPlayer *client_players_in_slot(const ClientPlayers *players, uint16_t slot);

// Returns whether that is a change.
bool client_player_set_root(ClientPlayer *player, Root root);

// Adds an event that carries the player's position and yaw.
void client_player_announce_root(GatherClient *client, const ClientPlayer *player, bool teleported);
