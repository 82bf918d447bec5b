// The bounds on everything that libgatherrig reads or keeps. Those of glTF are in gltf/document.h.
#pragma once

#define RIG_FILE_SIZE_MAX (512u << 20)
#define RIG_BONES_MAX 4096
#define RIG_DEPTH_MAX 256
#define RIG_BONE_NAME_MAX 255

// No coordinate or scale in a file may be larger, so that products of them stay finite.
#define RIG_NUMBER_MAX 1e9

#define RIG_CLIP_FRAMES_MAX 108000

// Edit distances worked out in one match. Bones past that are left to the mismatch strategy.
#define RIG_FUZZY_COMPARISONS_MAX 200000

#define RIG_ANCHORS_MAX 1024
#define RIG_BINDINGS_MAX 1024
#define RIG_PARTS_MAX 128

// Twist bones driven on each forearm.
#define RIG_TWISTS_MAX 4

// How far from its root a pose may put a joint.
#define RIG_REACH_MAX_M 100.0f

#define RIG_HEIGHT_MIN_M 0.1f
#define RIG_HEIGHT_MAX_M 20.0f

#define RIG_FIT_SCALE_MIN 1e-4
#define RIG_FIT_SCALE_MAX 1e4
