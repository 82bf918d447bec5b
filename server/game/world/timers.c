#include "server/game/world/timers.h"

#include <assert.h>

void timers_add(TickTimers *timers, TickTimer timer) {
    ARRAY_RESERVE(timers, timers->count + 1);
    size_t at = timers->count++;
    while (at > 0 && timers->items[(at - 1) / 2].tick > timer.tick) {
        timers->items[at] = timers->items[(at - 1) / 2];
        at = (at - 1) / 2;
    }
    timers->items[at] = timer;
}

uint64_t timers_next_tick(const TickTimers *timers) {
    return timers->count > 0 ? timers->items[0].tick : NEVER_TICK;
}

TickTimer timers_take_next(TickTimers *timers) {
    assert(timers->count > 0);
    TickTimer *heap = timers->items;
    TickTimer next = heap[0];
    TickTimer last = heap[--timers->count];
    size_t at = 0;
    for (size_t child = 1; child < timers->count; child = 2 * at + 1) {
        if (child + 1 < timers->count && heap[child + 1].tick < heap[child].tick) {
            child++;
        }
        if (heap[child].tick >= last.tick) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return next;
}
