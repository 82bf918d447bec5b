// A stream is one sort of thing that players send to those around them: poses, say. It owns some
// record types, checks and encodes what arrives, and adds to each receiver's bursts what that
// receiver is owed.
//
// To add one, fill in a StreamKind in files of its own, and give it a row in relay.c. The order of
// the rows is the streams' priority in a receiver's budget.
#pragma once

#include "server/relay/interest/interest.h"
#include "server/relay/scheduler/burst.h"

enum {
    STREAM_KINDS_MAX = 6
};

typedef struct Scheduler Scheduler;

// All three outlive the stream.
typedef struct {
    RelayContext *context;
    const Interest *interest;
    Scheduler *scheduler; // to be woken when a receiver is owed something
} StreamDef;

// A receiver's turn to be sent a burst.
typedef struct {
    uint16_t slot;
    uint64_t elapsed_us; // since their last
    float bytes_per_s;   // what the streams before this one leave of their budget, for records
} StreamTurn;

// `stream` is what `create` returned. Those after `fill` may be NULL.
typedef struct {
    uint32_t first_record; // the types that it takes from clients; 0 and no `receive` for none
    uint32_t last_record;
    float share_max; // of the room that it finds in a burst, so that later streams do not starve

    void *(*create)(const StreamDef *def);
    void (*destroy)(void *stream);
    // The record is a stranger's. Returns whether it passed.
    bool (*receive)(void *stream, uint16_t slot, const Record *record);
    // Adds what the receiver is owed, as far as there is room. Returns whether that was all: a
    // receiver who is owed nothing by any stream has no more turns until it is woken.
    bool (*fill)(void *stream, const StreamTurn *turn, Burst *burst);

    void (*join)(void *stream, uint16_t slot);  // before the player is anywhere
    void (*leave)(void *stream, uint16_t slot); // once they see and are seen by nobody
    void (*moved)(void *stream, uint16_t slot, bool jumped);
    InterestListener *interest_changed;
    void (*rules_changed)(void *stream);
    // The receiver has reported datagrams lost.
    void (*datagrams_lost)(void *stream, uint16_t slot);
    // Does a short slice of what is due, before bursts are sent. Returns when it next has work.
    uint64_t (*update)(void *stream);
    // A hint: the receiver's turn is this many away, 2 and then 1.
    void (*prefetch)(const void *stream, uint16_t slot, int turns_ahead);
} StreamKind;

typedef struct {
    const StreamKind *kind;
    void *state;
} RelayStream;
