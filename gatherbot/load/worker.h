// A bot that gathers and banks, at whatever its world has near it. Some swing; the rest ask.
#pragma once

#include "gatherbot/load/types.h"

typedef enum {
    WORKER_CHOOSING,
    WORKER_ARRIVING, // at `resource_id`
    WORKER_STARTING, // it has asked, or is swinging
    WORKER_WORKING,
    WORKER_BANKING
} WorkerState;

// A zeroed one has yet to choose.
typedef struct {
    WorkerState state;
    uint32_t resource_id;
    bool swings;
    uint32_t carried; // items gained since the last trip
    uint32_t trips;
    uint32_t setbacks; // each makes it prefer another skill
} Worker;

// Called when it stands and has rested.
void worker_decide(Swarm *swarm, Bot *bot);

void worker_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event);
