// The limits of the web port.
#pragma once

enum {
    // --- Connections that are not playing: silent, downloading or closing. ---
    UNSETTLED_MAX = 512,
    UNSETTLED_PER_ADDRESS = 128, // a proxy that the operator has named is exempt
    REQUEST_WAIT_S = 5,          // for the TLS handshake and all the headers together
    REQUEST_HEADERS_SIZE_MAX = 8192,
    DESCRIPTORS_WANTED = 8192,
    DESCRIPTORS_KEPT = 384, // for the database, the consoles and the other ports

    // What the kernel may hold unsent. The rest waits with us, where a pose can still be replaced.
    SOCKET_UNSENT_SIZE_MAX = 8192,
    WRITE_SIZE_MAX = 64 * 1024, // to one socket, before the others have had their turn

    // After so many rounds in which nothing happened, the thread rests between them.
    IDLE_ROUNDS_MAX = 4,
    IDLE_REST_MS = 1,
    // A round that takes less than this is followed by a rest.
    ROUND_US_PER_SOCKET = 4,
    ROUND_US_MAX = 4000,

    // --- Downloads. ---
    DOWNLOAD_STALL_S = 10,
    DOWNLOAD_SLOWEST_BYTES_PER_S = 16 * 1024,

    // --- The list of assets. ---
    LISTING_ENTRIES_MAX = 8192, // files and folders that are looked at
    // It is kept for so many times as long as it took to make, which bounds its share of the
    // thread.
    LISTING_REST_FACTOR = 50,
    ASSET_READ_SIZE_MAX = 32 << 20, // hashed for one list, or taken from a maker in one file
    UPLOAD_NAME_LENGTH_MAX = 200,

    // --- WebSockets. ---
    WEBSOCKET_INBOX_SIZE_MAX = 32 * 1024, // with so much waiting for the loop, reading pauses
    WEBSOCKET_DATAGRAMS_SIZE_MAX = 128 * 1024,
    WEBSOCKET_DATAGRAM_WAIT_MS = 100, // after which newer ones take its place
    WEBSOCKET_PING_S = 2,
    WEBSOCKET_PINGS_MISSED_MAX = 5,
    WEBSOCKET_CLOSING_S = 3
};
