// Sending the player's own tracking.
//
// Each frame, hand over all that you have: a body, hands, or both. The library sends a pose every
// 33 ms and answers GATHER_SKIPPED in between. It sends hands only while it sends no body, and no
// body while the server is in legacy mode.
#ifndef GATHER_TRACKING_H
#define GATHER_TRACKING_H

#include "gather/client.h"
#include "gather/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

// `captured_us` is when the trackers were read, by gather_now_us; 0 means now.
GATHER_API GatherResult gather_send_body(GatherClient *client, const GatherBodyPose *body,
                                         uint64_t captured_us);

// A change of `drawn` is sent at once and reliably, also while a body streams.
GATHER_API GatherResult gather_send_hands(GatherClient *client, const GatherHandPose *hands);

// Tracking is lost, so others see the game's own animation until the next body.
GATHER_API void gather_lose_body(GatherClient *client);

// For a game that sends no hand poses: whether a weapon, fists or a spell are out.
GATHER_API void gather_set_drawn(GatherClient *client, bool drawn);

// While a menu is open, others are sent a loss, and no hands or head. Only a body captured after
// it closed is sent again.
GATHER_API void gather_set_menu_open(GatherClient *client, bool open);

#ifdef __cplusplus
}
#endif

#endif
