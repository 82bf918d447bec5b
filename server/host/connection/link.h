// The server's end of the secure link to one client, over whatever transport: the greeting, the
// Noise handshake, the reliable channel, and sealed datagrams by the transport or on the lane.
#pragma once

#include "base/error.h"
#include "protocol/message.h"
#include "protocol/noise.h"
#include "protocol/seal.h"
#include "server/host/transport.h"

// Sent down the lane. Only someone who can be reached at `address` can repeat it.
typedef struct {
    uint64_t value;
    Address address;
    uint64_t made_us;
} LaneToken;

// Start with `peer` and `bytes_sent`, and the rest zeroed.
typedef struct {
    // Every datagram reads these, so they lie together.
    TransportPeer peer;
    uint64_t *bytes_sent;    // a total that it adds to
    uint64_t datagrams_sent; // on both paths
    uint64_t lane_proven_until_us;
    uint32_t features;
    Address lane_address;

    LaneToken lane_tokens[2];  // the newest first
    NoiseHandshake *handshake; // from the greeting until it is secure
    uint16_t version;
    bool is_secure;
    uint8_t client_key[NOISE_KEY_SIZE]; // once it is secure
    NoiseChannel channel;
    Seal seals[PATH_COUNT]; // from link_open_datagrams on
} Link;

// Wipes its keys.
void link_free(Link *link);

// --- Until it is secure. ---

// Answers the client's next packet. Returns DISCONNECT_NONE, or why the client is to be refused.
DisconnectReason link_handshake(Link *link, const NoiseKeyPair *identity, Entropy *entropy,
                                uint8_t *packet, size_t size, Error *why);

// Sends the frozen refusal, which any release can read.
void link_refuse(Link *link, DisconnectReason reason, const char *message);

// --- Once it is secure. ---

// Encrypts and sends whole records, in as few packets as hold them. Returns how many that took.
uint32_t link_send_reliable(Link *link, const uint8_t *records, size_t size);

// Takes on those of `features` that the transport allows, and draws the keys for `welcome`.
void link_open_datagrams(Link *link, uint16_t slot, uint32_t features, Entropy *entropy,
                         DatagramKeys *keys);

// The lane while it is proven, and otherwise the transport's unreliable channel.
static inline Path link_path(const Link *link, uint64_t now_us) {
    return now_us < link->lane_proven_until_us ? PATH_LANE : PATH_TRANSPORT;
}

static inline size_t link_datagram_size_max(const Link *link, Path path) {
    return path == PATH_LANE ? link->peer.lane_size_max : link->peer.unreliable_size_max;
}

static inline TransportStatus link_status(const Link *link) {
    return link->peer.transport->status(link->peer.handle);
}

// Seals in place and sends datagrams that lie end to end, all but the last of the path's full size.
void link_send_datagrams(Link *link, uint64_t now_us, uint8_t *datagrams, size_t size);

// Sends a short message in a datagram of its own.
void link_send_unreliable(Link *link, uint64_t now_us, const Message *message);

// Opens a datagram in place, if it truly is this client's.
bool link_open_lane_datagram(Link *link, Address from, uint8_t *datagram, size_t size);

// Echoes a `laneProbe` that came on the lane, which proves the lane if it repeats a recent token.
void link_answer_probe(Link *link, uint64_t now_us, Entropy *entropy, Address from, uint64_t token);

// A lane datagram is about to be sealed, or opened.
void link_prefetch(const Link *link, bool is_sending);
