// Finds the fingers as the chains that hang from a hand.
#include "libgatherrig/humanoid/detector.h"
#include "libgatherrig/sides.h"

#define CHAINS_MAX 16
#define CHAIN_LENGTH_MAX 6
#define THUMB 0

typedef struct {
    int32_t bones[CHAIN_LENGTH_MAX];
    int length;
    int finger; // or NO_FINGER, until it is known
} Digit;

typedef struct {
    Digit items[CHAINS_MAX];
    int count;
} Digits;

static bool is_phalanx(const Detector *self, int32_t bone, GatherHand side) {
    const BoneCandidate *candidate = &self->candidates[bone];
    const BoneName *name = &candidate->name;
    // After "IndexMid", "IndexTip" is the last joint.
    bool last = name->end && candidate->parent != NO_BONE &&
                self->candidates[candidate->parent].name.halfway;
    return (name->part == WORD_FINGER || name->part == WORD_UNKNOWN) &&
           (name_is_joint(name) || last) && candidate->side == side &&
           (!name->metacarpal || name->part == WORD_FINGER);
}

// Corrective bones hang beside the joints, with the joint's name and a word more.
static bool is_likelier(const BoneCandidate *candidate, const BoneCandidate *other) {
    return candidate->name.strangeness != other->name.strangeness
               ? candidate->name.strangeness < other->name.strangeness
               : candidate->size > other->size;
}

// The child that goes on with the same finger.
static int32_t next_phalanx(const Detector *self, int32_t parent, GatherHand side) {
    const BoneName *own = &self->candidates[parent].name;
    int32_t best = NO_BONE;
    for (int32_t bone = 0; bone < self->count; bone++) {
        const BoneCandidate *candidate = &self->candidates[bone];
        if (candidate->parent == parent && is_phalanx(self, bone, side) &&
            candidate->name.finger == own->finger && candidate->name.part == own->part &&
            (best == NO_BONE || is_likelier(candidate, &self->candidates[best]))) {
            best = bone;
        }
    }
    return best;
}

static bool is_on_hand(const Detector *self, int32_t bone, int32_t hand) {
    const BoneCandidate *candidate = &self->candidates[bone];
    bool named = candidate->name.finger != NO_FINGER && candidate->name.side != NO_SIDE;
    return detector_descends(self, bone, hand) || (named && candidate->fingers == candidate->size);
}

// Some rigs hang the little finger from the ring finger's metacarpal.
static bool starts_another_finger(const Detector *self, const BoneCandidate *candidate) {
    int above = self->candidates[candidate->parent].name.finger;
    return candidate->name.finger != NO_FINGER && above != NO_FINGER &&
           candidate->name.finger != above;
}

static Digits collect(const Detector *self, GatherHand side, int32_t hand) {
    Digits digits = {.count = 0};
    bool taken[RIG_BONES_MAX] = {false};
    for (int32_t i = 0; i < self->count && digits.count < CHAINS_MAX; i++) {
        int32_t first = self->order[i];
        const BoneCandidate *candidate = &self->candidates[first];
        taken[first] |= candidate->parent != NO_BONE && taken[candidate->parent] &&
                        !starts_another_finger(self, candidate);
        if (taken[first] || !is_phalanx(self, first, side) || !is_on_hand(self, first, hand)) {
            continue;
        }
        Digit digit = {.finger = candidate->name.finger};
        for (int32_t at = first; at != NO_BONE && digit.length < CHAIN_LENGTH_MAX;
             at = next_phalanx(self, at, side)) {
            digit.bones[digit.length++] = at;
        }
        // A lone bone that is no finger by name is a socket, or the base of the fingers below it.
        bool lone = digit.length == 1 && digit.finger == NO_FINGER;
        bool unnamed = candidate->name.part == WORD_UNKNOWN;
        if (!(lone && (unnamed || candidate->fingers > 1)) &&
            !(unnamed && candidate->fingers > 0)) {
            taken[first] = true;
            digits.items[digits.count++] = digit;
        }
    }
    return digits;
}

static const BoneName *first_name(const Detector *self, const Digit *digit) {
    return &self->candidates[digit->bones[0]].name;
}

// Those that are called fingers come first, by their numbers or else their letters.
static bool comes_before(const Detector *self, const Digit *a, const Digit *b) {
    const BoneName *own = first_name(self, a);
    const BoneName *other = first_name(self, b);
    if (own->part != WORD_FINGER || other->part != WORD_FINGER) {
        return own->part == WORD_FINGER;
    }
    if (own->number != other->number) {
        return own->number < other->number;
    }
    const Bone *bones = self->skeleton->bones;
    return strcmp(bones[a->bones[0]].name, bones[b->bones[0]].name) < 0;
}

static Digit *first_unplaced(const Detector *self, Digits *digits) {
    Digit *first = NULL;
    for (Digit *digit = digits->items; digit < digits->items + digits->count; digit++) {
        if (digit->finger == NO_FINGER && (!first || comes_before(self, digit, first))) {
            first = digit;
        }
    }
    return first;
}

// Of three or more numbered chains, one that is shorter than all the rest is the thumb, wherever it
// comes.
static Digit *shortest_by_far(Digits *digits) {
    Digit *shortest = digits->items;
    int as_short = 0;
    for (Digit *digit = digits->items; digit < digits->items + digits->count; digit++) {
        as_short =
            digit->length < shortest->length ? 1 : as_short + (digit->length == shortest->length);
        shortest = digit->length < shortest->length ? digit : shortest;
    }
    return digits->count > 2 && as_short == 1 && shortest->finger == NO_FINGER ? shortest : NULL;
}

static Digit *unnamed_thumb(const Detector *self, Digits *digits) {
    Digit *first = first_unplaced(self, digits);
    if (!first || first_name(self, first)->number == 0) {
        return first;
    }
    Digit *shortest = shortest_by_far(digits);
    // A hand that lacks fingers still has its thumb.
    return shortest || digits->count < 2 ? shortest : first;
}

// Gives each finger the longest chain of its name, and the free ones to the numbered chains.
static void place(const Detector *self, Digits *digits, const Digit *fingers[FINGER_COUNT]) {
    for (const Digit *digit = digits->items; digit < digits->items + digits->count; digit++) {
        if (digit->finger != NO_FINGER &&
            (!fingers[digit->finger] || digit->length > fingers[digit->finger]->length)) {
            fingers[digit->finger] = digit;
        }
    }
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        Digit *digit = finger == THUMB ? unnamed_thumb(self, digits) : first_unplaced(self, digits);
        if (digit && !fingers[finger]) {
            digit->finger = finger;
            fingers[finger] = digit;
        }
    }
}

// What the first two of four bones say: "Index0", "index1_base", or "IndexStart" before "Index1".
static bool is_named_as_base(const BoneName *first, const BoneName *second) {
    bool unnumbered = first->number == NO_NUMBER && second->number == 1 &&
                      (first->strangeness > 0 || first->in_hand);
    bool before_one = first->finger != NO_FINGER && (first->number == 0 || unnumbered);
    return before_one || second->metacarpal || strstr(first->key, "base");
}

// A fourth bone is a tip, or else a metacarpal. It is the latter if its name says so, or if every
// finger has one and the thumb does not. But "HandIndex4" with nothing below it is a tip.
static bool starts_in_palm(const Detector *self, const Digit *const fingers[FINGER_COUNT],
                           int finger) {
    const Digit *digit = fingers[finger];
    const BoneName *first = first_name(self, digit);
    if (first->metacarpal || digit->length <= FINGER_JOINTS) {
        return first->metacarpal && finger != THUMB;
    }
    if (is_named_as_base(first, &self->candidates[digit->bones[1]].name)) {
        return true;
    }
    if (finger == THUMB ||
        (first->in_hand && self->candidates[digit->bones[FINGER_JOINTS]].size == 1)) {
        return false;
    }
    bool longer_than_thumb = fingers[THUMB] != NULL && fingers[THUMB]->length >= FINGER_JOINTS;
    for (int other = THUMB + 1; other < FINGER_COUNT && longer_than_thumb; other++) {
        longer_than_thumb = fingers[other] && fingers[other]->length > fingers[THUMB]->length;
    }
    return longer_than_thumb;
}

// Rigify splits the first joint in two: "index.01.L.01", "index.01.L.02", "index.02.L".
static bool has_split_joint(const Detector *self, const Digit *digit) {
    if (digit->length <= FINGER_JOINTS) {
        return false;
    }
    int first = first_name(self, digit)->number;
    return first != NO_NUMBER && self->candidates[digit->bones[1]].name.number == first &&
           self->candidates[digit->bones[2]].name.number == first + 1;
}

void detect_fingers(Detector *self, GatherHand side) {
    int32_t hand = self->skeleton->humanoid[sided(GATHER_BONE_LEFT_HAND, side)];
    Digits digits = collect(self, side, hand);
    const Digit *fingers[FINGER_COUNT] = {NULL};
    place(self, &digits, fingers);
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        const Digit *digit = fingers[finger];
        // Motion capture marks the direction of a hand with a stub or two, which are no fingers.
        if (!digit || (digit->length == 1 && digits.count < 3)) {
            continue;
        }
        int from = starts_in_palm(self, fingers, finger);
        bool split = from == 0 && has_split_joint(self, digit);
        bool short_thumb = finger == THUMB && digit->length < FINGER_JOINTS &&
                           !first_name(self, digit)->metacarpal;
        for (int joint = short_thumb; joint < FINGER_JOINTS && from < digit->length; joint++) {
            detector_assign(self, finger_bone(side, finger, joint), digit->bones[from++],
                            first_name(self, digit)->part == WORD_FINGER);
            from += split && joint == 0;
        }
    }
}
