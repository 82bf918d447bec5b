// Showing other players: where each stands this frame, and what drives their skeleton.
#ifndef GATHER_PRESENCE_H
#define GATHER_PRESENCE_H

#include "gather/client.h"
#include "gather/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GATHER_FOLLOWED_MAX = 8
};

typedef enum GatherDriver {
    GATHER_DRIVER_ANIMATION, // the game's own: idle, walk, attack, gather
    GATHER_DRIVER_BODY,      // the body pose; play no canned attack or gathering animation
    GATHER_DRIVER_HANDS      // the hand pose drives the head and arms, and animation the rest
} GatherDriver;

typedef struct GatherPresence {
    uint32_t size;
    GatherDriver driver;
    double position[3]; // smoothed, and in step with the pose
    float yaw;
    float velocity[3]; // in metres a second, for choosing a walk
    float delay_ms;    // how far behind the sender this is
    bool drawn;
} GatherPresence;

// Totals for one player, since they came into range.
typedef struct GatherBodyStats {
    uint32_t size;
    uint32_t frames;   // poses received
    uint32_t writes;   // times that gather_present gave a body
    uint32_t refusals; // times that it had one, but the game had refused it
} GatherBodyStats;

// How another player looks at the time of the last poll. Returns false if they are not in range, or
// a struct's `size` is not known. It fills `body` or `hands`, if that is the driver. Pass NULL for
// both to get the rest cheaply, for someone off screen: nothing is decoded until it is asked for.
// It never allocates.
GATHER_API bool gather_present(GatherClient *client, uint32_t player_id, GatherPresence *presence,
                               GatherBodyPose *body, GatherHandPose *hands);

// Says that the game cannot put a body on this player's avatar, or that it can again. Meanwhile
// their head and hands are given as a hand pose.
GATHER_API void gather_refuse_body(GatherClient *client, uint32_t player_id, bool refused);

// The local switch: while it is off, everyone's driver is the animation. Sending goes on.
GATHER_API void gather_show_tracking(GatherClient *client, bool shown);

// Names those to receive at full rate from afar, such as a performer. It replaces the last list.
// This and the budget may be set at any time, and outlast a reconnection.
GATHER_API GatherResult gather_follow(GatherClient *client, const uint32_t *player_ids,
                                      uint32_t count);

// Asks for less than the server's budget for poses. 0 takes the limit off.
GATHER_API GatherResult gather_set_budget(GatherClient *client, uint32_t kbit_per_s);

// Returns false if they are not in range, or `stats->size` is not known.
GATHER_API bool gather_body_stats(const GatherClient *client, uint32_t player_id,
                                  GatherBodyStats *stats);

#ifdef __cplusplus
}
#endif

#endif
