// The client's copy of the shared objects in range, with the last few transforms of each.
#pragma once

#include "base/rate.h"
#include "libgather/core/event_queue.h"
#include "libgather/core/table.h"
#include "libgather/core/timeline.h"
#include "protocol/message.h"

typedef struct {
    GatherObject shown;
    Timeline times; // never empty
    ObjectTransform transforms[TIMELINE_SAMPLES];
    // While it is this player's own.
    Rate moves;
    bool has_move;
    ObjectTransform move; // the last that the game gave, sent or not
} ClientObject;

// Empties a table of them, with an event for each.
void object_table_clear(RowTable *objects, EventQueue *events);

// `time_ms` is the message's own, unwrapped as in timeline.h. Returns false if memory ran out.
bool object_table_receive(RowTable *objects, EventQueue *events, const Message *message,
                          double now_ms, double time_ms);

// What to show of its stream now.
void object_table_play(ClientObject *object, double now_ms, double position[3], float rotation[4]);
