// Between players: a game's own messages, travelling together, and blocking and reporting.
#ifndef GATHER_SOCIAL_H
#define GATHER_SOCIAL_H

#include "gather/client.h"

#ifdef __cplusplus
extern "C" {
#endif

// Where a message may go, besides to a player's id.
enum {
    GATHER_TO_SERVER = 0, // its scripts
    GATHER_TO_NEAR = -1   // everyone who has the sender in range
};

// `topic` has 1 to 63 bytes. `json` is any JSON value of up to 3,800 bytes and 16 levels, or NULL.
// An unreliable message may be lost or overtaken; one of over 480 bytes in all goes reliably.
// Receivers get GATHER_EVENT_GAME_MESSAGE.
GATHER_API GatherResult gather_send_message(GatherClient *client, int64_t to, const char *topic,
                                            const char *json, bool reliably);

// Where a world has several instances, the player is sent to this friend's from now on, if it has
// room; at once, if the friend is in another instance of this world. 0 is for nobody.
GATHER_API GatherResult gather_travel_with(GatherClient *client, uint32_t player_id);

// While either blocks the other, each is out of the other's range, and nothing that one sends
// reaches the other. It lasts until it is undone. GATHER_EVENT_BLOCK answers, and comes on joining
// for each player who is blocked.
GATHER_API GatherResult gather_block(GatherClient *client, uint32_t player_id);
GATHER_API GatherResult gather_unblock(GatherClient *client, uint32_t player_id);

// Tells the moderators, who also get the chat that this player has lately seen. `reason` has up to
// 500 bytes. GATHER_EVENT_REPORTED answers.
GATHER_API GatherResult gather_report(GatherClient *client, uint32_t player_id, const char *reason);

#ifdef __cplusplus
}
#endif

#endif
