// Reads a BVH file: its skeleton at once, and then its frames one by one.
#pragma once

#include "libgatherrig/skeleton/skeleton.h"

#include <locale.h>

typedef struct {
    const char *at;
    int line;
#ifdef _WIN32
    _locale_t locale;
#else
    locale_t locale;
#endif
} BvhScanner;

typedef struct {
    int32_t bone;
    uint8_t axis;
    bool rotates;
} BvhChannel;

typedef struct {
    BvhScanner scanner;
    GatherRigSkeleton *skeleton;
    ARRAY(BvhChannel) channels;
    int32_t frame_count;
    int32_t frames_read;
    double frame_s;
    GatherRigLocal *locals; // of the frame last read, one for each bone
} Bvh;

bool bvh_is_one(const char *text);

// Fills in an empty skeleton. The text must last until bvh_close, which is called either way.
bool bvh_open(Bvh *bvh, const char *text, GatherRigSkeleton *skeleton, GatherRigError *error);
void bvh_close(Bvh *bvh);

bool bvh_next_frame(Bvh *bvh, GatherRigError *error);

// Reads the frames that are left, only to find any fault in them.
bool bvh_check_frames(Bvh *bvh, GatherRigError *error);
