// Bounds how many small reliable packets the server sends.
//
// One request can be news to a whole crowd, and a packet costs the same however little is in it. So
// once a window has used up its packets, whoever has had one waits for the next window, and then
// gets all their news in one. A server with less to say is never held back.
#pragma once

#include "protocol/slot_set.h"

// A zeroed one holds nobody back.
typedef struct {
    uint64_t window_end_us;
    uint32_t packets; // in this window
    SlotSet served;   // who have had one of them
    SlotSet waiting;
} Pacing;

// Starts the next window if it is time, and returns those who waited for it to `unsent`.
void pacing_update(Pacing *pacing, SlotSet *unsent, uint64_t now_us);

// When pacing_update next has work.
uint64_t pacing_due_us(const Pacing *pacing);

// Returns true if the slot must wait, which it then does.
bool pacing_holds_back(Pacing *pacing, uint16_t slot);

void pacing_count_packet(Pacing *pacing, uint16_t slot);

// Lets the slot's next packet go at once: it would be a full one, or is a new connection's.
void pacing_release(Pacing *pacing, uint16_t slot);
