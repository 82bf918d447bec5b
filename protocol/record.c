#include "protocol/record.h"

#include <string.h>

bool record_next(Stream *packet, Record *record) {
    if (packet->failed || packet->at == packet->size) {
        return false;
    }
    uint32_t type = 0;
    stream_varint(packet, &type);
    if (type == RECORD_PADDING) {
        packet->at = packet->size;
        return false;
    }
    uint32_t size = 0;
    stream_varint(packet, &size);
    stream_require(packet, size <= packet->size - packet->at);
    if (packet->failed) {
        return false;
    }
    *record = (Record){type, packet->input + packet->at, size};
    packet->at += size;
    return true;
}

void record_write(Stream *packet, const Record *record) {
    uint32_t type = record->type;
    uint32_t size = (uint32_t)record->size;
    stream_varint(packet, &type);
    stream_varint(packet, &size);
    stream_require(packet, size <= packet->size - packet->at);
    if (!packet->failed && size > 0) {
        memcpy(packet->output + packet->at, record->body, size);
        packet->at += size;
    }
}

bool record_is_pose(uint32_t type) {
    return type >= RECORD_POSE_FIRST && type <= RECORD_POSE_LAST;
}

bool record_is_catalog(uint32_t type) {
    return type >= RECORD_CATALOG_FIRST && type <= RECORD_CATALOG_LAST;
}
