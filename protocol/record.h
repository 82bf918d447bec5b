// The framing inside every sealed packet: records, each a varint type, a varint length and a body.
#pragma once

#include "protocol/stream.h"

#define RECORD_HEADER_SIZE_MAX 4 // for a type and a length below 16,384

// Types are shared out in ranges, so that a record finds its module without being parsed.
enum {
    RECORD_PADDING = 0, // it has no length: the rest of the packet is filler
    RECORD_TICKET = 31, // the next bytes of a login ticket, which may be longer than a packet
    RECORD_POSE_FIRST = 32,
    RECORD_POSE_LAST = 63,
    RECORD_CATALOG_FIRST = 96,
    RECORD_CATALOG_LAST = 111
};

typedef struct {
    uint32_t type;
    const uint8_t *body; // points into the packet
    size_t size;
} Record;

// Reads the next record. Returns false at the end of the packet, or with `packet->failed` set if
// the framing is broken.
bool record_next(Stream *packet, Record *record);

// Appends one. If it does not fit, the stream fails.
void record_write(Stream *packet, const Record *record);

bool record_is_pose(uint32_t type);
bool record_is_catalog(uint32_t type);
