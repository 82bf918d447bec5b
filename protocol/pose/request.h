// What a client sends in the pose range: its own poses, and how it wants to receive those of
// others.
#pragma once

#include "gather/pose.h"
#include "protocol/pose/types.h"
#include "protocol/record.h"

// Bodies and losses share one sequence, and hand poses have another.
typedef struct {
    uint32_t player_id;
    uint32_t sequence;
    uint32_t time_ms; // of the capture, on the pose clock
} PoseHeader;

typedef struct {
    uint8_t bone; // a GatherBone
    float rotation[4];
} PlainBone;

// A body as floats, which is easy to write and can say things that the server will refuse. Bones
// that it does not list are at rest.
typedef struct {
    float hips[3];
    float head[3];
    float hands[GATHER_HAND_COUNT][3];
    GatherGrip grips[GATHER_HAND_COUNT];
    uint32_t bone_count;
    PlainBone bones[GATHER_BONE_COUNT];
} PlainBody;

// Sums over both unreliable paths, of Seal's `expected` and `opened`. They wrap.
typedef struct {
    uint32_t expected;
    uint32_t opened;
} PoseReport;

// The whole list; it replaces the last.
typedef struct {
    uint32_t count;
    uint32_t player_ids[POSE_FOLLOWS_MAX];
} PoseFollow;

// A frame as delta.h writes it. When read, `bytes` points into the record.
typedef struct {
    uint16_t baseline_tag; // 0 if it is self-contained
    const uint8_t *bytes;
    size_t size;
} CodedPose;

typedef struct {
    PoseRecordType type;
    PoseHeader header; // of plain bodies, losses and hand poses
    union {
        PlainBody plain;
        CodedPose coded;
        GatherHandPose hands;
        PoseReport report;
        PoseAck ack;
        uint32_t budget_kbit_per_s; // 0 for all that the server allows
        PoseFollow follow;
    };
} PoseRequest;

// Appends the request as one record, whatever its values. The stream fails if it does not fit.
void pose_request_write(Stream *packet, const PoseRequest *request);

// Reads the fields and judges none of the values. Returns false if the record is no request, or is
// cut short; the header is then as much of it as there was.
bool pose_request_read(const Record *record, PoseRequest *request);

// Returns false if the body names an unknown bone, or is not valid.
bool pose_plain_to_body(const PlainBody *plain, GatherBodyPose *body);
