// The whole server, less its I/O: connections, the game, the relay and the console.
//
// Its owner runs one loop: set the time, hand in whatever has arrived, call host_update, and sleep
// until the time that it returns or the next input. The same inputs always give the same run.
#pragma once

#include "base/log.h"
#include "protocol/cipher.h"
#include "protocol/greeting.h"
#include "protocol/noise.h"
#include "server/host/services.h"
#include "server/host/settings.h"
#include "server/host/transport.h"
#include "server/journal/journal.h"

typedef struct Host Host;
typedef struct Content Content;

typedef struct {
    Settings *settings; // borrowed; the host lays the stored ones over them
    Content *content;   // the host takes it over; it must pass scripts_check
    RowSource stored;
    NoiseKeyPair identity;
    Entropy entropy; // secret, and new at every start: it feeds keys, and uSeed when that is 0
    Services services;
    // Microseconds of processor time that the calling thread has had, to end a script whose
    // instructions are abnormally slow. With NULL, only counts end a run, so a run repeats exactly.
    uint64_t (*cpu_clock)(void);
    Log log;
    uint64_t now_us;
    int64_t unix_s;
} HostDef;

Host *host_create(const HostDef *def);
void host_destroy(Host *host);

// Every other call takes place at this time. `now_us` never runs backwards, and is the pose clock.
// `unix_s` may step.
void host_set_time(Host *host, uint64_t now_us, int64_t unix_s);

// Runs what is due and sends what is ready. Returns when it next has work.
uint64_t host_update(Host *host);

uint32_t host_player_count(const Host *host);

// --- Transports (transport.h). Packets are decrypted in place. ---

// Returns the new client's slot. Or it refuses them, calls `close` and returns NO_SLOT.
uint16_t host_connected(Host *host, const TransportPeer *peer);

void host_received(Host *host, uint16_t slot, Channel channel, uint8_t *data, size_t size);

// Frees the slot. `reason` is why the transport dropped it, or DISCONNECT_NONE if the client left.
void host_disconnected(Host *host, uint16_t slot, DisconnectReason reason);

// When a packet last came from the client by any path.
uint64_t host_last_heard_us(const Host *host, uint16_t slot);

// A datagram whose first byte is SEAL_MARK. It names its own slot.
void host_lane_received(Host *host, Address from, uint8_t *data, size_t size);

// A hint: this datagram will soon be handed in. It may be of any kind.
void host_prefetch(const Host *host, const uint8_t *data, size_t size);

// A datagram whose first byte is PING_MARK. Returns the size of the answer to send back, or 0.
size_t host_answer_ping(Host *host, const uint8_t *data, size_t size, uint8_t answer[PING_SIZE]);

// --- The store. ---

// The next batch to commit, if there is one and none is under way.
bool host_take_batch(Host *host, Batch *batch);
void host_committed(Host *host, CommitNumber number);

// The store keeps the batch and retries it, until it can call host_committed.
void host_commit_failed(Host *host, const char *cause);

// From another world that shares the database.
void host_world_message(Host *host, const WorldMessage *message);

// --- Starting and stopping. ---

// Once the ports are bound. It tells the other worlds and the feed that this one is open, and so
// that whoever a crash cut off has left.
void host_start(Host *host);

// Tells every player, stores their places and admits no more. Keep the loop running until
// host_is_stopped: everything is then on disk, and every connection is handed to `close`.
void host_stop(Host *host, const char *message);
bool host_is_stopped(const Host *host);
