// An actor for everyone in range, the player at this end too.
#pragma once

#include "base/map.h"
#include "gatherview/show/actor.h"

// A zeroed one is empty.
typedef struct {
    ARRAY(ShownPlayer) actors;
    Map places;              // from a player's id to their place in `actors`
    ARRAY(double) distances; // room to work in
} Crowd;

void crowd_free(Crowd *crowd);

// Pass it every event.
void crowd_notice(Crowd *crowd, const GatherEvent *event);

// Appends everyone to the frame.
void crowd_show(Crowd *crowd, const Scene *scene, Buffer *frame);
