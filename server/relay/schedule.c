#include "server/relay/schedule.h"

static void put(Schedule *schedule, size_t place, Appointment appointment) {
    schedule->heap[place] = appointment;
    schedule->places[appointment.slot] = (uint16_t)place;
}

static void rise(Schedule *schedule, size_t place, Appointment appointment) {
    for (; place > 1 && appointment.due_us < schedule->heap[place / 2].due_us; place /= 2) {
        put(schedule, place, schedule->heap[place / 2]);
    }
    put(schedule, place, appointment);
}

void schedule_by(Schedule *schedule, uint16_t slot, uint64_t due_us) {
    size_t place = schedule->places[slot];
    if (due_us < (place ? schedule->heap[place].due_us : NEVER_US)) {
        rise(schedule, place ? place : ++schedule->count, (Appointment){due_us, slot});
    }
}

// The hole sinks to a leaf, and the last appointment rises from there.
void schedule_cancel(Schedule *schedule, uint16_t slot) {
    size_t hole = schedule->places[slot];
    if (hole == 0) {
        return;
    }
    schedule->places[slot] = 0;
    Appointment last = schedule->heap[schedule->count--];
    if (last.slot == slot) {
        return;
    }
    for (size_t child = hole * 2; child <= schedule->count; hole = child, child *= 2) {
        child += child < schedule->count &&
                 schedule->heap[child + 1].due_us < schedule->heap[child].due_us;
        put(schedule, hole, schedule->heap[child]);
    }
    rise(schedule, hole, last);
}

uint64_t schedule_next_us(const Schedule *schedule) {
    return schedule->count > 0 ? schedule->heap[1].due_us : NEVER_US;
}

bool schedule_take(Schedule *schedule, uint64_t now_us, Appointment *taken) {
    if (schedule_next_us(schedule) > now_us) {
        return false;
    }
    *taken = schedule->heap[1];
    schedule_cancel(schedule, taken->slot);
    return true;
}
