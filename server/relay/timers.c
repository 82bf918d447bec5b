#include "server/relay/timers.h"

static void put(Timers *timers, size_t place, Timer timer) {
    timers->heap[place] = timer;
    timers->places[timer.slot] = (uint16_t)place;
}

static void rise(Timers *timers, size_t place, Timer timer) {
    for (; place > 1 && timer.due_us < timers->heap[place / 2].due_us; place /= 2) {
        put(timers, place, timers->heap[place / 2]);
    }
    put(timers, place, timer);
}

void timers_set(Timers *timers, uint16_t slot, uint64_t due_us) {
    size_t place = timers->places[slot];
    if (due_us < (place ? timers->heap[place].due_us : NEVER_US)) {
        rise(timers, place ? place : ++timers->count, (Timer){due_us, slot});
    }
}

// The hole sinks to a leaf, and the last timer rises from there.
void timers_cancel(Timers *timers, uint16_t slot) {
    size_t hole = timers->places[slot];
    if (hole == 0) {
        return;
    }
    timers->places[slot] = 0;
    Timer last = timers->heap[timers->count--];
    if (last.slot == slot) {
        return;
    }
    for (size_t child = hole * 2; child <= timers->count; hole = child, child *= 2) {
        child +=
            child < timers->count && timers->heap[child + 1].due_us < timers->heap[child].due_us;
        put(timers, hole, timers->heap[child]);
    }
    rise(timers, hole, last);
}

uint64_t timers_next_us(const Timers *timers) {
    return timers->count > 0 ? timers->heap[1].due_us : NEVER_US;
}

bool timers_take(Timers *timers, uint64_t now_us, Timer *taken) {
    if (timers_next_us(timers) > now_us) {
        return false;
    }
    *taken = timers->heap[1];
    timers_cancel(timers, taken->slot);
    return true;
}
