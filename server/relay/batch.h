// Lays entries out as datagrams that lie end to end, ready to be sealed and sent in one call.
#pragma once

#include "server/relay/state.h"

#include <string.h>

typedef struct {
    uint8_t *start;
    uint8_t *at;
    uint8_t *room_end; // of the records of the datagram being filled
    size_t datagram_size;
    size_t datagrams_left; // after that one
} EntryBatch;

// The buffer must hold the datagrams and ENTRY_PIECE_SIZE more.
static inline EntryBatch batch_begin(uint8_t *buffer, size_t datagram_size, size_t datagram_count) {
    return (EntryBatch){buffer, buffer + SEAL_HEADER_SIZE, buffer + datagram_size - CIPHER_TAG_SIZE,
                        datagram_size, datagram_count - 1};
}

// Returns false if the batch is full.
static inline bool batch_add(EntryBatch *batch, const Entry *entry, size_t size) {
    if (size > (size_t)(batch->room_end - batch->at)) {
        if (batch->datagrams_left == 0) {
            return false;
        }
        memset(batch->at, RECORD_PADDING, (size_t)(batch->room_end - batch->at));
        batch->at = batch->room_end + SEAL_OVERHEAD;
        batch->room_end += batch->datagram_size;
        batch->datagrams_left--;
    }
    for (size_t done = 0; done < size; done += ENTRY_PIECE_SIZE) {
        memcpy(batch->at + done, entry->bytes + done, ENTRY_PIECE_SIZE);
    }
    batch->at += size;
    return true;
}

// With the last tag; 0 if nothing was added.
static inline size_t batch_size(const EntryBatch *batch) {
    size_t size = (size_t)(batch->at - batch->start);
    return size == SEAL_HEADER_SIZE ? 0 : size + CIPHER_TAG_SIZE;
}
