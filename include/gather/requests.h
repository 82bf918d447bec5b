// What a player can do.
//
// GATHER_OK means that a request is on its way. The server answers with the events of what it
// changed, or with GATHER_EVENT_REFUSED. Requests arrive in order, and after the last move.
#ifndef GATHER_REQUESTS_H
#define GATHER_REQUESTS_H

#include "gather/client.h"

#ifdef __cplusplus
extern "C" {
#endif

// Gives the next request a number of your own, other than 0. Every event that answers it has that
// as its `request_id`. The last of them is GATHER_EVENT_REFUSED, GATHER_EVENT_DONE or the result
// of a call, unless the connection ends first. Moves and poses are no requests.
GATHER_API void gather_set_request_id(GatherClient *client, uint32_t request_id);

// Each request leaves at once, in a packet of its own. Those that are made between these two calls
// share packets instead, which costs the server much less. They are still answered one by one.
// gather_poll ends a batch too.
GATHER_API void gather_begin_batch(GatherClient *client);
GATHER_API void gather_end_batch(GatherClient *client);

// Says where the player now stands. Call it as often as you like: the newest place is sent, until
// the server has it. A move that is too fast, out of bounds, through a wall or high in the air is
// answered by GATHER_EVENT_PLACED.
GATHER_API GatherResult gather_move(GatherClient *client, const double position[3], float yaw);

GATHER_API GatherResult gather_use_door(GatherClient *client, uint32_t fixture_id);

GATHER_API GatherResult gather_start_gathering(GatherClient *client, uint32_t resource_id);
GATHER_API GatherResult gather_stop_gathering(GatherClient *client);

GATHER_API GatherResult gather_equip(GatherClient *client, uint32_t item);
GATHER_API GatherResult gather_unequip(GatherClient *client, uint32_t slot);
GATHER_API GatherResult gather_drop(GatherClient *client, uint32_t item, uint32_t quantity);
GATHER_API GatherResult gather_pick_up(GatherClient *client, uint32_t ground_item_id);

// At the nearest bank in reach. "All" leaves tools and bait in the bag.
GATHER_API GatherResult gather_deposit(GatherClient *client, uint32_t item, uint32_t quantity);
GATHER_API GatherResult gather_deposit_all(GatherClient *client);
GATHER_API GatherResult gather_withdraw(GatherClient *client, uint32_t item, uint32_t quantity);

// To everyone in range. At most 500 bytes.
GATHER_API GatherResult gather_chat(GatherClient *client, const char *text);

GATHER_API GatherResult gather_equip_cosmetic(GatherClient *client, uint32_t cosmetic);
GATHER_API GatherResult gather_toggle_cosmetic(GatherClient *client, uint32_t cosmetic);
GATHER_API GatherResult gather_detach_cosmetic(GatherClient *client, uint32_t cosmetic);

// From one cosmetic slot, or from all of them if `slot` is NULL.
GATHER_API GatherResult gather_detach_all_cosmetics(GatherClient *client, const char *slot);

// Replaces all that is worn, or nothing. At most 64.
GATHER_API GatherResult gather_set_cosmetics(GatherClient *client, const uint32_t *cosmetics,
                                             uint32_t count);

// As in GatherClientDef.
GATHER_API GatherResult gather_set_appearance(GatherClient *client, const char *avatar,
                                              float height_m, bool left_handed);

// Calls a function that the game's scripts declare with gather.rpc. `args_json` is up to 3,800
// bytes of JSON, or NULL. GATHER_EVENT_CALL_RESULT follows once all that it changed is on disk, or
// else GATHER_EVENT_REFUSED, and then it has changed nothing.
GATHER_API GatherResult gather_call(GatherClient *client, const char *name, const char *args_json);

#ifdef __cplusplus
}
#endif

#endif
