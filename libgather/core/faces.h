// Sending the player's face, and playing back those of others.
#pragma once

#include "base/rate.h"
#include "libgather/core/timeline.h"
#include "protocol/face.h"

// One remote player's last few faces. A zeroed one is empty.
typedef struct {
    Timeline times;
    PackedFace faces[TIMELINE_SAMPLES];
} FaceTrack;

// What was last sent.
typedef struct {
    Rate rate;
    uint64_t sent_us;
    uint64_t changed_us;
    PackedFace face;
} SentFace;

void faces_receive(GatherClient *client, const Record *record);
