// Reads all of a skeleton's names together, to undo what misleads in a name taken alone.
#include "avatar/lib/fail.h"
#include "avatar/lib/names/name.h"
#include "avatar/lib/sides.h"
#include "avatar/lib/skeleton/skeleton.h"

static bool is_small_letter(char letter) {
    return letter >= 'a' && letter <= 'z';
}

static bool is_letter(char letter) {
    return is_small_letter(letter) || (letter >= 'A' && letter <= 'Z') || (uint8_t)letter >= 0x80;
}

// If even the head seems to be a helper or an end, the word that says so is in the rig's own name.
static bool is_all_marked(const BoneName *names, int32_t count) {
    bool marked = true;
    bool trunk = false;
    for (int32_t i = 0; i < count; i++) {
        marked &= !name_is_joint(&names[i]);
        trunk |= names[i].part == WORD_HEAD || names[i].part == WORD_NECK;
    }
    return marked && trunk;
}

// The whole words that start the name of every arm and leg, on both sides. `*length` may be 0.
static const char *shared_prefix(const GatherRigSkeleton *skeleton, const BoneName *names,
                                 size_t *length) {
    const char *prefix = NULL;
    bool all_marked = is_all_marked(names, skeleton->count);
    bool seen[2][GATHER_HAND_COUNT] = {{false}};
    for (int32_t i = 0; i < skeleton->count; i++) {
        const char *text = skeleton->bones[i].name;
        if (names[i].side == NO_SIDE || !(all_marked || name_is_joint(&names[i])) ||
            names[i].in_arm == names[i].in_leg) {
            continue;
        }
        size_t same = 0;
        while (text[same] && (!prefix || (same < *length && text[same] == prefix[same]))) {
            same++;
        }
        while (same > 0 && is_letter(text[same - 1]) &&
               !(is_small_letter(text[same - 1]) && !is_small_letter(text[same]))) {
            same--;
        }
        prefix = text;
        *length = same;
        seen[names[i].in_leg][names[i].side] = true;
    }
    *length = seen[0][0] && seen[0][1] && seen[1][0] && seen[1][1] ? *length : 0;
    return prefix;
}

// An unknown word that every bone of the body has, at any place in its name, is not strange.
static void discount_shared_words(BoneName *names, int32_t count) {
    int shared = INT32_MAX;
    for (int32_t i = 0; i < count; i++) {
        shared = names[i].part > WORD_ROOT ? MIN_OF(shared, names[i].strangeness) : shared;
    }
    for (int32_t i = 0; i < count; i++) {
        names[i].strangeness = MAX_OF(names[i].strangeness - shared, 0);
    }
}

// A bone that carries a limb of the other side has no side itself: "L5" is a vertebra.
static void drop_false_sides(const GatherRigSkeleton *skeleton, BoneName *names) {
    int32_t carried[RIG_BONES_MAX][GATHER_HAND_COUNT] = {{0}};
    for (int32_t i = skeleton->count - 1; i >= 0; i--) {
        int32_t bone = skeleton->order[i];
        int32_t parent = skeleton->bones[bone].parent;
        BoneName *name = &names[bone];
        if (name->side != NO_SIDE && carried[bone][other_side(name->side)] >= LIMB_BONES_MIN &&
            carried[bone][name->side] >= LIMB_BONES_MIN) {
            name->side = NO_SIDE;
        }
        for (GatherHand side = 0; side < GATHER_HAND_COUNT && parent != NO_BONE; side++) {
            carried[parent][side] += carried[bone][side] + (name->side == side);
        }
    }
}

BoneName *names_read(const GatherRigSkeleton *skeleton, GatherRigError *error) {
    BoneName *names = rig_allocate(skeleton->count, sizeof *names, error);
    if (!names) {
        return NULL;
    }
    for (int32_t i = 0; i < skeleton->count; i++) {
        name_read(skeleton->bones[i].name, &names[i]);
    }
    size_t length = 0;
    const char *prefix = shared_prefix(skeleton, names, &length);
    for (int32_t i = 0; i < skeleton->count && length > 0; i++) {
        const char *text = skeleton->bones[i].name;
        if (strncmp(text, prefix, length) == 0) {
            name_read(text + length, &names[i]);
        }
    }
    discount_shared_words(names, skeleton->count);
    drop_false_sides(skeleton, names);
    return names;
}
