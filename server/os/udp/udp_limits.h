// The limits of the game's UDP port.
#pragma once

enum {
    // --- The socket. ---
    SOCKET_BUFFER_SIZE = 16 * 1024 * 1024, // asked for; the kernel may grant less
    SOCKET_BUFFER_PER_PLAYER = 4096,       // below this, the start-up log warns
    DATAGRAM_READ_SIZE = 1500,             // a longer datagram is ignored
    READ_BATCH = 64,                       // datagrams to a system call
    READ_BATCHES_PER_TURN = 8,             // so that a flood cannot keep the loop from its timers
    SEND_BATCH = 32,
    SEGMENTS_MAX = 48, // datagrams in one offloaded send, which must stay under 64 KiB
    // Past this rate the loop stops waking for each datagram, and reads every millisecond.
    BUSY_DATAGRAMS_PER_S = 3000,
    SEND_FAILURES_LOG_INTERVAL_S = 60,

    // --- ENet. ---
    PEER_WAITING_SIZE_MAX = 256 * 1024, // of packets that wait for an earlier one
    PEER_WAITING_COUNT_MAX = 1024,
    PEER_FRAGMENTS_MAX = 32,          // of one packet
    PEERS_UNSETTLED_PER_ADDRESS = 32, // opening or closing; loopback is exempt
    CONNECTS_PER_S = 5000,
    // ENet's datagrams cost several system calls each, whatever they hold. More than this from one
    // peer are ignored, like any other loss. An honest client sends under 100 a second.
    PEER_DATAGRAMS_PER_S = 250,
    PEER_DATAGRAMS_BURST = 6000, // over the burst of records, which a script may send one by one
    // Only the first of a burst are the peer's own. For the rest, all peers share one such burst.
    PEER_DATAGRAMS_OWN_BURST = 500,
    SHARED_DATAGRAMS_PER_S = 1000,
    PEER_OPENING_MS = 5000,
    PEER_CLOSING_MS = 3000,
    PEER_SILENCE_MS = 10000, // without an acknowledgement
    PEER_PING_MS = 2500,     // likewise
    // A peer that sends nothing at all for so long is pinged sooner. It is above the second between
    // lane probes, so a crowd costs no more pings.
    PEER_QUIET_MS = 1250,
    PEER_UNREACHABLE_MS = 500, // for a quiet peer to answer, once its machine says that it has gone
    PEER_RESEND_MIN_MS = 48,
    PEER_SWEEP_MS = 25,
    STALL_MS = 250 // of a longer pause of ours, only this much counts against a peer
};
