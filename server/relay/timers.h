// When each slot is next due for one kind of work: a binary heap. A zeroed one is empty.
#pragma once

#include "protocol/slot_set.h"

typedef struct {
    uint64_t due_us;
    uint16_t slot;
} Timer;

typedef struct {
    size_t count;
    uint16_t places[SLOT_SET_SIZE]; // in the heap, or 0
    Timer heap[SLOT_SET_SIZE];      // from 1
} Timers;

// Makes the slot due at this time, unless it is due sooner.
void timers_set(Timers *timers, uint16_t slot, uint64_t due_us);
void timers_cancel(Timers *timers, uint16_t slot);

// NEVER_US if there is nothing.
uint64_t timers_next_us(const Timers *timers);

// Removes the earliest timer, if it is due.
bool timers_take(Timers *timers, uint64_t now_us, Timer *taken);
