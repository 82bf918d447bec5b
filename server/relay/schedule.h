// When each slot is next due for one kind of work: a binary heap. A zeroed one is empty.
#pragma once

#include "protocol/slot_set.h"

typedef struct {
    uint64_t due_us;
    uint16_t slot;
} Appointment;

typedef struct {
    size_t count;
    uint16_t places[SLOT_SET_SIZE];  // in the heap, or 0
    Appointment heap[SLOT_SET_SIZE]; // from 1
} Schedule;

// Makes the slot due at this time, unless it is due sooner.
void schedule_by(Schedule *schedule, uint16_t slot, uint64_t due_us);
void schedule_cancel(Schedule *schedule, uint16_t slot);

// NEVER_US if there is nothing.
uint64_t schedule_next_us(const Schedule *schedule);

// Removes the earliest appointment, if it is due.
bool schedule_take(Schedule *schedule, uint64_t now_us, Appointment *taken);
