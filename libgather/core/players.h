// The client's copy of the players in range, and of its own. A zeroed ClientPlayers is empty.
#pragma once

#include "libgather/core/event_queue.h"
#include "libgather/core/table.h"
#include "libgather/core/track.h"
#include "protocol/message.h"

// The newest of a stream of numbered poses.
typedef struct {
    bool any;
    uint32_t value;
} NewestSequence;

typedef struct {
    GatherPlayer shown; // it owns `name`, with `avatar` behind it, `equipment` and `cosmetics`
    Root root;
    uint16_t slot;
    uint8_t generation;
    bool lost; // the last word on their body was a loss
    NewestSequence body_sequence;
    NewestSequence hands_sequence;
    NewestSequence kept_hands_sequence; // of the last hand pose that came as an entry
    Track *track;                       // NULL for the player at this end
} ClientPlayer;

typedef struct {
    ClientPlayer *self;  // NULL unless joined
    bool ignores_others; // for load tests
    RowTable others;
    ARRAY(ClientPlayer *) by_slot; // as long as its capacity
} ClientPlayers;

// Returns false if memory ran out.
bool client_players_add_self(ClientPlayers *players, const WelcomeMessage *welcome,
                             const Appearance *appearance);

// Empties it, with an event for each of the others, and for a tool in the player's own hand.
void client_players_clear(ClientPlayers *players, EventQueue *events);

// Applies a message about a player, and ignores any other. Returns false if memory ran out.
bool client_players_receive(ClientPlayers *players, EventQueue *events, const Message *message);

// The player at this end, or another. NULL if they are not in range.
ClientPlayer *client_players_find(const ClientPlayers *players, uint32_t id);

// NULL if the slot is not announced.
ClientPlayer *client_players_in_slot(const ClientPlayers *players, uint16_t slot);

// Returns whether that is a change.
bool client_player_set_root(ClientPlayer *player, Root root);

// Adds an event that carries the player's position and yaw.
void client_player_announce_root(EventQueue *events, const ClientPlayer *player, bool teleported);
