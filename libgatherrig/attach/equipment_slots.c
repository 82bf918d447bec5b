#include "libgatherrig/attach/equipment_slots.h"

#include "base/text.h"
#include "gatherrig/fitting.h"
#include "libgatherrig/names/words.h"

#include <string.h>

// A keyword this long is also found at the end of a longer word, as in "kiteshield".
#define SUFFIX_LENGTH_MIN 3

static const struct {
    const char *slot;
    GatherBone bone;
} SLOT_BONES[] = {
    {"weapon", GATHER_BONE_RIGHT_HAND},
    {"shield", GATHER_BONE_LEFT_HAND},
    {"helmet", GATHER_BONE_HEAD},
    {"body", GATHER_BONE_SPINE},
    {"legs", GATHER_BONE_HIPS},
    {"boots", GATHER_BONE_LEFT_FOOT},
    {"gloves", GATHER_BONE_LEFT_HAND},
    {"2h", GATHER_BONE_RIGHT_HAND},
    {"ring", GATHER_BONE_RIGHT_HAND},
    {"gatheringTool", GATHER_BONE_RIGHT_HAND},
    {"cape", GATHER_BONE_UPPER_CHEST},
    {"amulet", GATHER_BONE_UPPER_CHEST},
    {"arrows", GATHER_BONE_UPPER_CHEST},
    {"head", GATHER_BONE_HEAD},
    {"hair", GATHER_BONE_HEAD},
    {"face", GATHER_BONE_HEAD},
    {"chest", GATHER_BONE_SPINE},
    {"arms", GATHER_BONE_LEFT_LOWER_ARM},
    {"hands", GATHER_BONE_LEFT_HAND},
    {"feet", GATHER_BONE_LEFT_FOOT},
    {"accessories", GATHER_BONE_UPPER_CHEST},
};

// In the singular. A space follows every keyword.
static const struct {
    const char *equipment;
    const char *cosmetic;
    const char *keywords;
} KINDS[] = {
    {"weapon", NULL,
     "weapon sword blade dagger knife scimitar sabre saber rapier katana axe hatchet pick mace "
     "club "
     "hammer maul flail spear lance halberd scythe staff wand bow gun pistol rifle rod net harpoon "
     "whip shovel spade "},
    {"shield", NULL, "shield buckler "},
    {"arrows", NULL, "arrow bolt quiver "},
    {"helmet", "Head",
     "helmet helm hat cap hood coif cowl crown tiara circlet headband head beret "},
    {"body", "Chest",
     "body chest torso armor armour chestplate breastplate cuirass mail shirt tunic jacket coat "
     "vest "
     "robe dress top hoodie sweater blouse "},
    {"legs", "Legs", "leg legging pants trouser jeans shorts skirt kilt chaps greave bottom "},
    {"boots", "Feet", "boot shoe sandal sneaker slipper sock heel sabaton foot feet "},
    {"gloves", "Hands", "glove gauntlet mitten hand "},
    {"gloves", "Arms", "vambrace bracer "},
    {NULL, "Arms", "arm sleeve pauldron shoulder armband armguard "},
    {"cape", "Accessories", "cape cloak "},
    {"amulet", "Accessories", "amulet necklace pendant "},
    {"ring", "Accessories", "ring "},
    {NULL, "Accessories", "accessory accessories belt bag backpack scarf earring bracelet watch "},
    {NULL, "Hair", "hair hairstyle wig ponytail braid bun mohawk afro "},
    {NULL, "Face", "face mask glasses goggles monocle beard moustache mustache eyebrow eyepatch "},
};

static GatherBone find_bone(const char *slot) {
    for (size_t i = 0; i < COUNT_OF(SLOT_BONES) && slot; i++) {
        if (text_equal_nocase(slot, SLOT_BONES[i].slot)) {
            return SLOT_BONES[i].bone;
        }
    }
    return GATHER_BONE_NONE;
}

bool equipment_slot_is_known(const char *slot) {
    return find_bone(slot) != GATHER_BONE_NONE;
}

GatherBone gatherrig_slot_bone(const char *slot) {
    return equipment_slot_is_known(slot) ? find_bone(slot) : GATHER_BONE_RIGHT_HAND;
}

// Nothing for a word that ends like a keyword by chance, and less for one that names a whole set.
static int weight_of(const char *word) {
    static const char *const CHANCE[] = {"elbow",   "rainbow", "string", "bowstring", "spring",
                                         "herring", "charm",   "warm",   "farm",      "what",
                                         "that",    "magnet",  "garnet", "planet",    "desktop",
                                         "stop",    "wheel",   "surface"};
    for (size_t i = 0; i < COUNT_OF(CHANCE); i++) {
        if (strcmp(word, CHANCE[i]) == 0) {
            return 0;
        }
    }
    return strcmp(word, "armor") == 0 || strcmp(word, "armour") == 0 ? 1 : 2;
}

// The length of the longest keyword that the word ends in, singular or plural, or 0.
static int score_word(const char *word, const char *keywords) {
    size_t length = strlen(word);
    int best = 0;
    for (const char *at = keywords; *at; at = strchr(at, ' ') + 1) {
        size_t own = strcspn(at, " ");
        for (size_t end = length - (word[length - 1] == 's'); end <= length; end++) {
            if (own <= end && (own == end || own >= SUFFIX_LENGTH_MIN) &&
                strncmp(word + end - own, at, own) == 0) {
                best = MAX_OF(best, (int)own);
            }
        }
    }
    return best;
}

// The last word that names a kind counts, as in "dragon head shield", up to an "of".
static int recognise(const char *name) {
    Tokens tokens;
    tokens_split(name ? name : "", &tokens);
    int best = -1;
    int best_score = 0;
    for (int i = 0; i < tokens.count && !(best >= 0 && strcmp(tokens.items[i], "of") == 0); i++) {
        int weight = weight_of(tokens.items[i]);
        for (int kind = 0; kind < (int)COUNT_OF(KINDS); kind++) {
            int length = score_word(tokens.items[i], KINDS[kind].keywords);
            int score = (weight * TOKENS_MAX + i) * WORD_LENGTH_MAX + length;
            if (weight > 0 && length > 0 && score > best_score) {
                best = kind;
                best_score = score;
            }
        }
    }
    return best;
}

const char *gatherrig_slot_from_name(const char *name) {
    int kind = recognise(name);
    return kind < 0 ? NULL : KINDS[kind].equipment;
}

const char *gatherrig_cosmetic_slot_from_name(const char *name) {
    int kind = recognise(name);
    return kind < 0 ? NULL : KINDS[kind].cosmetic;
}
