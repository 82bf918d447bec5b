#include "libgatherrig/names/name.h"

#include "base/text.h"
#include "libgatherrig/limits.h"
#include "libgatherrig/names/tokens.h"

#include <stdlib.h>
#include <string.h>

#define NUMBER_MAX 999999

typedef struct {
    BoneName *name;
    bool lower;
    bool after_noise;
    char rest[NAME_KEY_SIZE]; // what the flags and the part do not cover
} Reader;

static void add_text(char key[NAME_KEY_SIZE], const char *text, size_t length) {
    size_t used = strlen(key);
    text_format(key + used, NAME_KEY_SIZE - used, "%.*s", (int)length, text);
}

static void read_number(Reader *reader, const char *digits) {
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

static void read_body_word(BoneName *name, Word word) {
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

static void read_word(Reader *reader, Word word, const char *text, size_t length) {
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
static bool is_credible(Word word, size_t length, bool first, bool last) {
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
static bool read_compound(Reader *reader, const char *token) {
    size_t length = strlen(token);
    // From each offset, the length of a word after which the rest can be read too.
    size_t steps[WORD_LENGTH_MAX + 1] = {0};
    for (size_t at = length; at-- > 0;) {
        for (size_t step = length - at; step > 0 && steps[at] == 0; step--) {
            bool last = at + step == length;
            Word word = last || steps[at + step] ? word_find(token + at, step) : WORD_UNKNOWN;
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

static void read_token(Reader *reader, const char *token) {
    if (token[0] >= '0' && token[0] <= '9') {
        read_number(reader, token);
        return;
    }
    Word word = word_find(token, strlen(token));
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
    Reader reader = {.name = name};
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
