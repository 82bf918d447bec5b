// Decides when each receiver is sent a burst and how large it may be, and has the streams fill it,
// in the order of their priority. Nothing is queued here: a stream says what is newest when asked.
#pragma once

#include "server/relay/scheduler/budget.h"
#include "server/relay/status.h"
#include "server/relay/streams/stream_kind.h"

// The most bursts that one call of scheduler_send_due sends.
#define SLICE_BURSTS 48

// It borrows `streams`, whose states may be filled in later.
Scheduler *scheduler_create(RelayContext *context, const RelayStream *streams, size_t stream_count);
void scheduler_destroy(Scheduler *scheduler);

void scheduler_join(Scheduler *scheduler, uint16_t slot);
void scheduler_leave(Scheduler *scheduler, uint16_t slot);

// A stream has something new for this receiver, or for each of these.
void scheduler_wake(Scheduler *scheduler, uint16_t slot);
void scheduler_wake_all(Scheduler *scheduler, const SlotSet *slots);

// Takes a receiver's report on its link, or the budget that it asks for. Returns false for any
// other type of record.
bool scheduler_receive(Scheduler *scheduler, uint16_t slot, const Record *record);

// A stream whose datagrams are acknowledged can tell how long they take.
void scheduler_note_delay(Scheduler *scheduler, uint16_t slot, DelaySample delay);

void scheduler_send_due(Scheduler *scheduler);
uint64_t scheduler_next_us(const Scheduler *scheduler);

// Each fills in the fields that the scheduler knows.
void scheduler_read_totals(const Scheduler *scheduler, RelayCounters *counters);
void scheduler_read_status(const Scheduler *scheduler, uint16_t slot, RelayPlayerStatus *status);
