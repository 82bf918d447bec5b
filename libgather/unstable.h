// What our own tools need beyond the public header. It is not installed, exported or promised.
#pragma once

#include "gather/gather.h"
#include "protocol/cipher.h"
#include "protocol/message.h"

typedef enum {
    ROUTE_RELIABLE,   // ENet's channel 0
    ROUTE_UNRELIABLE, // ENet's channel 1
    ROUTE_LANE
} ClientRoute;

// Everything that a client has from outside: a clock, and a way to a server. Only `service` calls
// back into the client. The functions after it may be NULL.
typedef struct {
    void *context;
    uint64_t (*now_us)(void *context);
    // Starts a new connection, and forgets any other.
    void (*connect)(void *context, const char *address);
    // Ends it once what was sent has arrived, and then reports client_link_closed.
    void (*disconnect)(void *context);
    // Ends it now. Nothing more is reported of it.
    void (*drop)(void *context);
    // Returns false if a reliable packet could not be queued.
    bool (*send)(void *context, ClientRoute route, const uint8_t *packet, size_t size);
    // Reports what has happened since the last call, through the client_link functions.
    void (*service)(void *context, GatherClient *client);

    // Reliable bytes that are queued or unacknowledged.
    size_t (*backlog)(void *context);
    uint64_t (*bytes_received)(void *context);
    // When `service` is next due, if nothing arrives.
    uint64_t (*deadline_us)(void *context);
    uint32_t (*sockets)(void *context, intptr_t sockets[GATHER_SOCKETS_MAX]);
    void (*destroy)(void *context);
} ClientLink;

// Copies a game's definition into this release's layout. Returns false if its size is not known.
bool client_read_def(const GatherClientDef *given, GatherClientDef *def);

// gather_create on a link of the caller's, which the client owns once this succeeds. `server`
// is whatever that link takes, or NULL. Call sodium_init first.
GatherResult client_create(const GatherClientDef *given, const ClientLink *link,
                           const uint8_t seed[ENTROPY_SEED_SIZE], GatherClient **client);

void client_link_connected(GatherClient *client);

// The packet is decrypted in place.
void client_link_received(GatherClient *client, ClientRoute route, uint8_t *packet, size_t size);

// The other end closed the connection, with the number in ENet's disconnect, or it timed out (0).
void client_link_closed(GatherClient *client, uint32_t reason);

// The link could not be set up. `reason` is a stable word, and `text` is for people.
void client_link_failed(GatherClient *client, const char *reason, const char *text);

// The message that an event reports, as it came, or NULL. The event is one that gather_event gave,
// and not a copy. Of a message's several events, only the last has it.
const Record *client_event_cause(const GatherClient *client, const GatherEvent *event);

// Whether a request would get GATHER_ERROR_BUSY.
bool client_is_busy(const GatherClient *client);

// Sends a message reliably, whatever its values, so long as the wire can hold them.
GatherResult client_send_message(GatherClient *client, const Message *message);

// For a request whose arguments are not valid: its id must not pass to the next one.
GatherResult client_reject_request(GatherClient *client);

// Sends whole records as they are.
GatherResult client_send_records(GatherClient *client, bool reliably, const uint8_t *records,
                                 size_t size);

// gather_move, but reliably, at once, and to any place, valid or not.
GatherResult client_send_move(GatherClient *client, Root root);
