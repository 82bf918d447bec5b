// The vocabulary of the names of bones and items, and how a name is split into its words.
#pragma once

#include "base/common.h"

#define WORD_LENGTH_MAX 31

typedef enum {
    WORD_UNKNOWN,

    // Parts of the body. Where a name has several, as "LeftFootAnkle" does, the last here counts.
    WORD_ROOT,
    WORD_ARM,
    WORD_LEG,
    WORD_HAND,
    WORD_PALM,
    WORD_WRIST,
    WORD_FINGER,
    WORD_HEAD,
    WORD_EYE,
    WORD_JAW,
    WORD_HIPS,
    WORD_SHOULDER,
    WORD_SCAPULA,
    WORD_CLAVICLE,
    WORD_UPPER_ARM,
    WORD_ELBOW,
    WORD_FOREARM,
    WORD_THIGH,
    WORD_KNEE,
    WORD_SHIN,
    WORD_FOOT,
    WORD_ANKLE,
    WORD_TOE,
    WORD_SPINE,
    WORD_NECK,

    WORD_THUMB,
    WORD_INDEX,
    WORD_MIDDLE,
    WORD_RING,
    WORD_LITTLE,

    WORD_LEFT,
    WORD_RIGHT,
    WORD_UPPER,
    WORD_LOWER,
    WORD_METACARPAL,
    WORD_TWIST,
    WORD_END,
    WORD_HELPER,
    WORD_DEFORM, // marks the bones that move the skin, in a rig that has others
    WORD_PLAIN,  // says nothing of the part, but tells bones apart: "distal"
    WORD_NOISE,  // says nothing at all: "bip"
    WORD_COUNT
} BoneWord;

// The meaning of `length` lower-case bytes.
BoneWord word_find(const char *text, size_t length);

// The part of the body that a long word is one slip away from, or WORD_UNKNOWN.
BoneWord word_find_misspelt(const char *text);

#define TOKENS_MAX 24

typedef struct {
    char items[TOKENS_MAX][WORD_LENGTH_MAX + 1];
    int count;
} Tokens;

// Breaks at punctuation, capitals and digits, folds accents and full-width letters, and translates.
// What does not fit is left out.
void tokens_split(const char *name, Tokens *tokens);
