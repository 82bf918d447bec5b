// What a bone's name says about it.
#pragma once

#include "gatherrig/skeleton.h"
#include "libgatherrig/names/words.h"

#define NAME_KEY_SIZE 64
#define NO_SIDE GATHER_HAND_COUNT
#define NO_FINGER (-1)
#define NO_NUMBER (-1)

// What an unknown word adds to a name's strangeness. A stray letter adds 1.
#define STRANGE_WORD 3

typedef struct {
    GatherHand side;              // or NO_SIDE
    BoneWord part;                // or WORD_UNKNOWN; "upper" and "lower" are worked in
    int finger;                   // from the thumb, or NO_FINGER
    int number;                   // the first after the part, or NO_NUMBER
    int strangeness;              // grows with each word that is not understood
    int marks;                    // words that say twist, end or helper
    bool halfway;                 // "IndexMid"
    bool two_sided;               // it has a word for each side
    bool in_arm, in_hand, in_leg; // some word says so, whichever counts as the part
    bool upper, metacarpal, twist, end, helper, deform, misspelt;
    char key[NAME_KEY_SIZE];   // its words and numbers, without side, prefix or punctuation
    char sense[NAME_KEY_SIZE]; // the same for all synonyms
} BoneName;

void name_read(const char *text, BoneName *name);

// One for each bone, or NULL; the caller frees them. What all the limbs' names start with, such as
// the character's own name, is left out. A bone with no side of its own is not given one.
BoneName *names_read(const GatherRigSkeleton *skeleton, GatherRigError *error);

// Whether it could be a joint of the body: no twist, end or helper bone.
bool name_is_joint(const BoneName *name);
