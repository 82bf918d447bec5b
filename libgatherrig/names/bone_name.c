#include "libgatherrig/names/bone_name.h"

#include "base/text.h"
#include "libgatherrig/check.h"
#include "libgatherrig/names/words.h"
#include "libgatherrig/rig_limits.h"
#include "libgatherrig/sides.h"
#include "libgatherrig/skeleton/skeleton.h"

#include <stdlib.h>
#include <string.h>

#define NUMBER_MAX 999999

typedef struct {
    BoneName *name;
    bool lower;
    bool after_noise;
    char rest[NAME_KEY_SIZE]; // what the flags and the part do not cover
} NameReader;

static void add_text(char key[NAME_KEY_SIZE], const char *text, size_t length) {
    size_t used = strlen(key);
    text_format(key + used, NAME_KEY_SIZE - used, "%.*s", (int)length, text);
}

static void read_number(NameReader *reader, const char *digits) {
    BoneName *name = reader->name;
    if (reader->after_noise && !name->key[0]) {
        return; // "Bip01"
    }
    int number = (int)MIN_OF(strtoull(digits, NULL, 10), NUMBER_MAX);
    if (name->number == NO_NUMBER) {
        name->number = number;
    }
    char text[16];
    text_format(text, sizeof text, "#%d", number);
    add_text(name->key, text, strlen(text));
    add_text(reader->rest, text, strlen(text));
}

static void read_body_word(BoneName *name, BoneWord word) {
    if (name->part == WORD_UNKNOWN && name->finger == NO_FINGER) {
        name->number = NO_NUMBER;
    }
    name->in_hand |= word == WORD_HAND || word == WORD_WRIST;
    name->in_arm |=
        name->in_hand || word == WORD_ARM || (word >= WORD_UPPER_ARM && word <= WORD_FOREARM);
    name->in_leg |= word == WORD_LEG || (word >= WORD_THIGH && word <= WORD_ANKLE);
    if (word < WORD_THUMB) {
        name->part = MAX_OF(name->part, word);
    } else if (name->finger == NO_FINGER) {
        name->finger = (int)(word - WORD_THUMB);
    } else {
        name->halfway |= word == WORD_MIDDLE;
    }
}

static void read_word(NameReader *reader, BoneWord word, const char *text, size_t length) {
    BoneName *name = reader->name;
    reader->after_noise = word == WORD_NOISE;
    if (word == WORD_LEFT || word == WORD_RIGHT) {
        // The last counts, since a model's own name comes first.
        GatherHand side = word == WORD_LEFT ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT;
        name->two_sided |= name->side != NO_SIDE && name->side != side;
        name->side = side;
        return;
    }
    name->deform |= word == WORD_DEFORM;
    if (word == WORD_NOISE || word == WORD_DEFORM) {
        return;
    }
    add_text(name->key, text, length);
    name->upper |= word == WORD_UPPER;
    reader->lower |= word == WORD_LOWER;
    name->metacarpal |= word == WORD_METACARPAL || word == WORD_PALM;
    name->twist |= word == WORD_TWIST;
    name->end |= word == WORD_END;
    name->helper |= word == WORD_HELPER;
    name->marks += word == WORD_TWIST || word == WORD_END || word == WORD_HELPER;
    if (word == WORD_UNKNOWN) {
        name->strangeness += length > 2 ? STRANGE_WORD : 1;
    }
    if (word == WORD_UNKNOWN || word == WORD_HELPER || word == WORD_PLAIN) {
        add_text(reader->rest, text, length);
    } else if (word <= WORD_LITTLE) {
        read_body_word(name, word);
    }
}

// A short word turns up inside longer ones by chance: "handl" is a left hand, but "handle" is not.
static bool is_credible(BoneWord word, size_t length, bool first, bool last) {
    if (word == WORD_UNKNOWN || length > 2) {
        return word != WORD_UNKNOWN;
    }
    if (word == WORD_LEFT || word == WORD_RIGHT) {
        return first || (last && length == 1);
    }
    if (word == WORD_NOISE) {
        return first;
    }
    return length == 2 && (word == WORD_UPPER || word == WORD_LOWER || word == WORD_HELPER);
}

// Reads words that are run together, as in "lhipjoint", if all of them are known.
static bool read_compound(NameReader *reader, const char *token) {
    size_t length = strlen(token);
    // From each offset, the length of a word after which the rest can be read too.
    size_t steps[WORD_LENGTH_MAX + 1] = {0};
    for (size_t at = length; at-- > 0;) {
        for (size_t step = length - at; step > 0 && steps[at] == 0; step--) {
            bool last = at + step == length;
            BoneWord word = last || steps[at + step] ? word_find(token + at, step) : WORD_UNKNOWN;
            if (is_credible(word, step, at == 0, last)) {
                steps[at] = step;
            }
        }
    }
    for (size_t at = 0; steps[at] > 0; at += steps[at]) {
        read_word(reader, word_find(token + at, steps[at]), token + at, steps[at]);
    }
    return steps[0] > 0;
}

static void read_token(NameReader *reader, const char *token) {
    if (token[0] >= '0' && token[0] <= '9') {
        read_number(reader, token);
        return;
    }
    BoneWord word = word_find(token, strlen(token));
    if (word == WORD_UNKNOWN) {
        if (read_compound(reader, token)) {
            return;
        }
        word = word_find_misspelt(token);
        reader->name->misspelt |= word != WORD_UNKNOWN;
    }
    read_word(reader, word, token, strlen(token));
}

// Leaves out a namespace before the name, and an abbreviation in brackets after it.
static void trim(const char *text, char out[RIG_BONE_NAME_MAX + 1]) {
    for (const char *at = text; at[0] && at[1]; at++) {
        if (strchr(":|/", *at)) {
            text = at + 1;
        }
    }
    text_copy(out, RIG_BONE_NAME_MAX + 1, text);
    char *bracket = strstr(out, " [");
    if (bracket) {
        *bracket = '\0';
    }
}

static void settle_part(BoneName *name, bool lower) {
    if (name->part == WORD_ARM && name->upper != lower) {
        name->part = lower ? WORD_FOREARM : WORD_UPPER_ARM;
    } else if (name->part == WORD_LEG && name->upper != lower) {
        name->part = lower ? WORD_SHIN : WORD_THIGH;
    }
    if (name->part == WORD_FINGER && name->in_leg) {
        name->part = WORD_TOE;
    } else if (lower && (name->part == WORD_UNKNOWN || name->part == WORD_FINGER) &&
               strncmp(name->key, "fore", strlen("fore")) == 0) {
        name->finger = WORD_INDEX - WORD_THUMB;
    }
    bool of_hand = name->part <= WORD_FINGER && name->part != WORD_LEG && name->part != WORD_ARM;
    if (!of_hand) {
        name->finger = NO_FINGER; // "SpineMid", "IndexToe"
    } else if (name->finger != NO_FINGER) {
        name->part = WORD_FINGER;
    }
}

void name_read(const char *text, BoneName *name) {
    *name = (BoneName){.side = NO_SIDE, .finger = NO_FINGER, .number = NO_NUMBER};
    char trimmed[RIG_BONE_NAME_MAX + 1];
    trim(text, trimmed);
    Tokens tokens;
    tokens_split(trimmed, &tokens);
    NameReader reader = {.name = name};
    for (int i = 0; i < tokens.count; i++) {
        read_token(&reader, tokens.items[i]);
    }
    settle_part(name, reader.lower);
    bool limb = name->part >= WORD_UPPER_ARM && name->part <= WORD_SHIN;
    int level = limb ? 0 : name->upper - reader.lower;
    text_format(name->sense, sizeof name->sense, "%d %d %d %d%d%d %s", (int)name->part,
                name->finger, level, name->metacarpal, name->twist, name->end, reader.rest);
}

bool name_is_joint(const BoneName *name) {
    return !name->twist && !name->end && !name->helper;
}

// The rest reads all of a skeleton's names together, to undo what misleads in a name taken alone.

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
