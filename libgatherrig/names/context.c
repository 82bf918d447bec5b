// Reads all of a skeleton's names together, to undo what misleads in a name taken alone.
#include "libgatherrig/fail.h"
#include "libgatherrig/names/name.h"
#include "libgatherrig/sides.h"
#include "libgatherrig/skeleton/skeleton.h"

static bool is_small_letter(char letter) {
    return letter >= 'a' && letter <= 'z';
}

static bool is_letter(char letter) {
    return is_small_letter(letter) || (letter >= 'A' && letter <= 'Z') || (uint8_t)letter >= 0x80;
}

static bool is_of_limb(const BoneName *name) {
    return name->side != NO_SIDE && name->in_arm != name->in_leg;
}

// Only a whole body shows which words belong to the model, and not to a bone.
static bool has_four_limbs(const BoneName *names, int32_t count) {
    bool seen[2][GATHER_HAND_COUNT] = {{false}};
    for (const BoneName *name = names; name < names + count; name++) {
        if (is_of_limb(name)) {
            seen[name->in_leg][name->side] = true;
        }
    }
    return seen[0][0] && seen[0][1] && seen[1][0] && seen[1][1];
}

// The length of the whole words that start both names, up to `limit`.
static size_t common_words(const char *a, const char *b, size_t limit) {
    size_t same = 0;
    while (same < limit && a[same] && a[same] == b[same]) {
        same++;
    }
    while (same > 0 && is_letter(a[same - 1]) &&
           !(is_small_letter(a[same - 1]) && !is_small_letter(a[same]))) {
        same--;
    }
    return same;
}

// Reads the names again without the words that start the name of every arm and leg.
static void drop_shared_prefix(const GatherRigSkeleton *skeleton, BoneName *names) {
    const char *prefix = NULL;
    size_t length = SIZE_MAX;
    for (int32_t i = 0; i < skeleton->count; i++) {
        const char *text = skeleton->bones[i].name;
        if (is_of_limb(&names[i]) && name_is_joint(&names[i])) {
            prefix = prefix ? prefix : text;
            length = common_words(text, prefix, length);
        }
    }
    for (int32_t i = 0; i < skeleton->count && prefix && length > 0; i++) {
        const char *text = skeleton->bones[i].name;
        name_read(text + common_words(text, prefix, length), &names[i]);
    }
}

// An unknown word that every arm and leg has, at any place in its name, is not strange.
static void discount_shared_words(BoneName *names, int32_t count) {
    int shared = INT32_MAX;
    for (const BoneName *name = names; name < names + count; name++) {
        shared = is_of_limb(name) ? MIN_OF(shared, name->strangeness) : shared;
    }
    for (BoneName *name = names; name < names + count; name++) {
        name->strangeness = MAX_OF(name->strangeness - shared, 0);
    }
}

// If even the head seems to be a helper or an end, the word that says so is in the rig's own name.
static void discount_shared_marks(BoneName *names, int32_t count) {
    int shared = INT32_MAX;
    bool any_head = false;
    for (const BoneName *name = names; name < names + count; name++) {
        bool head = name->part == WORD_HEAD || name->part == WORD_NECK;
        shared = head || is_of_limb(name) ? MIN_OF(shared, name->marks) : shared;
        any_head |= head;
    }
    for (BoneName *name = names; name < names + count && any_head; name++) {
        if (name->marks <= shared) {
            name->twist = name->end = name->helper = false;
        }
    }
}

// "Lankle_r" is on the side of the shin above it.
static void settle_two_sides(const GatherRigSkeleton *skeleton, BoneName *names) {
    for (int32_t i = 0; i < skeleton->count; i++) {
        BoneName *name = &names[skeleton->order[i]];
        int32_t parent = skeleton->bones[skeleton->order[i]].parent;
        if (name->two_sided && parent != NO_BONE && is_of_limb(&names[parent])) {
            name->side = names[parent].side;
        }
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

// "ChestTop" is no end if the body goes on from it.
static void drop_false_ends(const GatherRigSkeleton *skeleton, BoneName *names) {
    for (int32_t i = 0; i < skeleton->count; i++) {
        int32_t parent = skeleton->bones[i].parent;
        if (parent != NO_BONE && names[i].part != WORD_UNKNOWN && name_is_joint(&names[i])) {
            names[parent].end = false;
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
    if (has_four_limbs(names, skeleton->count)) {
        drop_shared_prefix(skeleton, names);
        discount_shared_words(names, skeleton->count);
        discount_shared_marks(names, skeleton->count);
    }
    settle_two_sides(skeleton, names);
    drop_false_sides(skeleton, names);
    drop_false_ends(skeleton, names);
    return names;
}
