// Faces on the wire. Each stands alone, so a lost one is made good by the next.
#pragma once

#include "gather/face.h"
#include "protocol/record.h"

enum {
    FACE_RECORD_SENT = 56, // from a client
    FACE_RECORD_SEEN = 57, // from the server

    FACE_RECORD_SIZE_MAX = 80,
    FACE_INTERVAL_MS = 33
};

typedef struct {
    uint8_t kind;                        // a GatherFaceKind
    int8_t gaze[2];                      // yaw and pitch, in 127ths of a quarter turn
    uint8_t weights[GATHER_ARKIT_COUNT]; // in 255ths; those that the kind lacks are 0
} PackedFace;

typedef struct {
    uint32_t player_id; // only in a face that is seen
    uint16_t time_ms;   // the low bits of the pose clock
    PackedFace face;
} FaceFrame;

// Returns false if the kind is unknown, or one of its numbers is NaN.
bool face_pack(const GatherFace *face, PackedFace *packed);

// The face that lies `fraction` of the way from one to the other.
GatherFace face_blend(const PackedFace *from, const PackedFace *to, float fraction);

// Returns false if the record is not valid.
bool face_frame_read(const Record *record, FaceFrame *frame);

// Returns the record's size.
size_t face_frame_write(uint32_t type, FaceFrame frame, uint8_t record[FACE_RECORD_SIZE_MAX]);
