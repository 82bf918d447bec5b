// Every client's connection, whatever its transport: it allots their slots, sends their queued
// records, and ends them in good order. It knows nothing of players or of the game.
#pragma once

#include "base/prefetch.h"
#include "base/rate.h"
#include "protocol/slot_set.h"
#include "server/host/connection/link.h"
#include "server/host/connection/outbox.h"

typedef enum {
    STAGE_JOINING, // the handshake, and then the login
    STAGE_PLAYING,
    STAGE_CLOSING // out of the world; the reason waits for the outbox to empty
} Stage;

typedef struct {
    // Every datagram reads these and the start of the link, so they lie together.
    uint16_t slot;
    uint16_t last_move_sequence;
    Stage stage;
    uint64_t last_move_us;
    uint64_t heard_us; // when a packet of theirs last came
    Rate records;
    Outbox outbox;
    Link link;

    uint64_t deadline_us;    // unless it is playing
    DisconnectReason ending; // why it is closing, or must be once the current call has returned
    size_t catalog_size;     // it is sent whole, however large, so it adds to the queue's limit
    Buffer farewell;         // the `disconnected` record, while closing
    bool login_is_pending;
    // Those that came behind a login which has no verdict yet; or a request that waits for the
    // database, and those behind that.
    Buffer held_records;
} Connection;

// Since the start. Bytes are what the host hands to the transports, or takes from them.
typedef struct {
    uint64_t disconnects[DISCONNECT_REASON_COUNT];
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t packets_ignored; // forged, replayed or out of place
} ConnectionCounters;

typedef struct {
    uint64_t at_us;
    uint64_t bytes_sent;
} TrafficMark;

// Called once for each connection, when it stops joining or playing; `was` says which. `message` is
// what the client is told, or NULL if it has gone.
typedef void ConnectionEnded(void *context, Connection *connection, Stage was, const char *message);

// Start with the first three members, and keep `now_us` up to date.
typedef struct {
    const Journal *journal;
    ConnectionEnded *ended;
    void *context;
    uint64_t now_us;

    TrafficMark traffic_marks[2];   // the older first
    Connection *by_slot[PEERS_MAX]; // NULL where there is none
    const void *handles[PEERS_MAX]; // theirs again, to prefetch without waiting for a connection
    SlotSet unsent;                 // with records that may be ready
    uint16_t flush_cursor;          // where the next slice of those starts
    SlotSet held;                   // with records that wait for a commit
    SlotSet timed;                  // joining or closing
    uint64_t next_deadline_us;      // none of those is sooner
    // One request can be news to a whole crowd, and a packet costs the same however little is in
    // it. So once a window has used up its packets, whoever has had one waits for the next window,
    // and then gets all their news in one.
    struct {
        uint64_t window_end_us;
        bool was_full; // the window before
        uint32_t packets;
        SlotSet served;
        SlotSet waiting;
    } pacing;
    ConnectionCounters counters;
} Connections;

// Frees every connection, and tells nobody.
void connections_free(Connections *connections);

// Gives the client the lowest free slot. If there is none, it refuses them and returns NULL.
Connection *connections_open(Connections *connections, const TransportPeer *peer);

// NULL unless a player is in the world at that slot, which may be any number.
static inline Connection *connections_playing(const Connections *connections, uint16_t slot) {
    Connection *connection = slot < PEERS_MAX ? connections->by_slot[slot] : NULL;
    return connection && connection->stage == STAGE_PLAYING ? connection : NULL;
}

// The client has made a step towards logging in, and gets time for the next.
void connections_extend_deadline(Connections *connections, Connection *connection);

void connections_start_playing(Connections *connections, Connection *connection);

// Queues whole records. It never ends a connection there and then, so the game's and the relay's
// callbacks may use it.
void connections_queue(Connections *connections, Connection *connection, Ordering ordering,
                       const uint8_t *records, size_t size);

// Their next packet does not wait for more news to travel with: they are waiting for what is in it.
void connections_hurry(Connections *connections, uint16_t slot);

// Bytes that are queued here or in the transport.
size_t connection_backlog(const Connection *connection);

// Whether to queue state that could as well go later.
bool connections_has_room(const Connections *connections, const Connection *connection);

// Tells the client why, and closes the connection. One that is not yet secure is freed at once, and
// any other in a later update.
void connections_end(Connections *connections, Connection *connection, DisconnectReason reason,
                     const char *message);

// The other end has gone. This frees the connection.
void connections_lost(Connections *connections, Connection *connection, DisconnectReason reason);

// A commit has reached the disk, or commits have begun to fail.
void connections_journal_changed(Connections *connections);

// Sends a slice of what is ready, and acts on deadlines. Returns when it next has work.
uint64_t connections_update(Connections *connections);

// A lane datagram is about to be sealed for this connection, or opened.
static inline void connections_prefetch(const Connections *connections, uint16_t slot,
                                        bool is_sending) {
    const Connection *connection = connections->by_slot[slot];
    if (is_sending) {
        prefetch_bytes(connections->handles[slot], TRANSPORT_HOT_SIZE);
    }
    prefetch_bytes(connection, offsetof(Connection, link.lane_tokens));
    link_prefetch(&connection->link, is_sending);
}

// What 30 days of sending as in the last 5 to 10 seconds would come to.
double connections_bytes_per_month(const Connections *connections);
