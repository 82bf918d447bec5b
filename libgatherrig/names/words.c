#include "libgatherrig/names/words.h"

#include "base/did_you_mean.h"
#include "base/text.h"

#include <string.h>

#define MISSPELT_LENGTH_MIN 4

// English and anatomy first; then Spanish, Portuguese, French, Italian, German and romanised
// Japanese, without their accents. A space follows every word.
static const char *const SPELLINGS[WORD_COUNT] = {
    [WORD_ROOT] = "root cog com center centre reference master ",
    [WORD_HAND] = "hand hnd mano mao main te ",
    [WORD_PALM] = "palm ",
    [WORD_WRIST] = "wrist wrst radiocarpal muneca pulso poignet polso handgelenk tekubi ",
    [WORD_FINGER] = "finger fingers fing digit third phalanx metacarpophalangeal interphalangeal "
                    "dedo dedos doigt dito yubi ",
    [WORD_HEAD] = "head hd skull cranium cabeza cabeca tete testa kopf atama kao ",
    [WORD_EYE] = "eye eyeball ojo olho oeil occhio auge ",
    [WORD_JAW] = "jaw jawbone mandible mandibula machoire mascella kiefer ago ",
    [WORD_ARM] = "arm brazo braco bras braccio ude ",
    [WORD_LEG] = "leg pierna perna jambe gamba bein ashi asi ",
    [WORD_HIPS] =
        "hips hip pelvis cadera caderas quadril bassin hanche hanches bacino becken hufte "
        "huefte koshi kosi ",
    [WORD_SHOULDER] = "shoulder shldr shld hombro ombro epaule spalla schulter kata ",
    [WORD_SCAPULA] = "scapula ",
    [WORD_CLAVICLE] =
        "clavicle clavical clav collar collarbone sternoclavicular clavicula clavicule "
        "clavicola schlusselbein sako ",
    [WORD_UPPER_ARM] = "humerus bicep biceps ",
    [WORD_ELBOW] = "elbow elb codo cotovelo coude gomito ellbogen ellenbogen hiji ",
    [WORD_FOREARM] = "forearm radius antebrazo antebraco avambraccio ",
    [WORD_THIGH] = "thigh femur muslo coxa cuisse coscia oberschenkel momo ",
    [WORD_KNEE] = "knee rodilla joelho genou ginocchio knie hiza ",
    [WORD_SHIN] = "shin calf tibia shank crus pantorrilla espinilla canela mollet polpaccio "
                  "unterschenkel schienbein sune ",
    [WORD_FOOT] = "foot feet pie pe pied piede fuss ",
    [WORD_ANKLE] = "ankle ank talus tobillo tornozelo cheville caviglia knochel ashikubi ",
    [WORD_TOE] = "toe toes ball metatarsophalangeal orteil orteils zeh zehe zehen tsumasaki ",
    [WORD_SPINE] =
        "spine spn chest torso abdomen waist back thorax ribs ribcage belly stomach tummy "
        "trunk lumbar body columna espina pecho coluna peito colonne torse poitrine "
        "schiena petto wirbelsaule rucken brust bauch sebo mune ",
    [WORD_NECK] = "neck nck cervical cuello pescoco cou collo hals nacken kubi ",
    [WORD_THUMB] = "thumb thmb thb first pulgar polegar pouce pollice daumen oya ",
    [WORD_INDEX] = "index idx ind pointer point second indice indicador zeige hito ",
    [WORD_MIDDLE] = "middle mid medio majeur mittel naka ",
    [WORD_RING] = "ring rng fourth anular anelar annulaire anulare kusu kusuri ",
    [WORD_LITTLE] =
        "little pinky pinkie pink pnk small baby fifth menique mindinho auriculaire mignolo "
        "kleiner ko ",
    [WORD_LEFT] =
        "l left le lf lt lft izq izquierdo izquierda esq esquerdo esquerda gauche sx sinistro "
        "sinistra links linke linker hidari ",
    [WORD_RIGHT] =
        "r right ri rt rgt rht der derecho derecha dir direito direita droit droite dx destro "
        "destra rechts rechte rechter migi ",
    [WORD_UPPER] = "upper up upr ober ",
    [WORD_LOWER] = "lower low lo lwr down fore avant unter ",
    [WORD_METACARPAL] = "metacarpal meta carpal carpus carpometacarpal mc in ",
    [WORD_TWIST] = "twist twst roll ",
    [WORD_END] = "end tip nub top site ",
    [WORD_HELPER] =
        "null ik fk pole target ctrl ctl control controller mch tweak vis helper hlp aux assist "
        "share corrective cor fix driver aim look effector dummy cancel offset pivot "
        "socket slot attach attachment holder weapon prop item magic camera ph mh rb sec "
        "jiggle phys physics muscle bulge hair skirt cloth sleeve cape coat armor armour "
        "pad breast tail wing heel brow lid lash blink corner clench shaper below highlight "
        "att anchor adjust support hojo shadow ref half mesh geo handle forehead ",
    [WORD_DEFORM] = "def deform stretch ",
    [WORD_PLAIN] = "proximal intermediate medial med distal prox inter dist pp mp dp base bend "
                   "face ",
    [WORD_NOISE] =
        "bip biped valve mixamorig mixamo character cc npc skel armature rig bone bn jnt "
        "joint bind org cf j m c x b ",
};

static const struct {
    const char *word;
    const char *english;
} TRANSLATIONS[] = {
    {"左", "left"},         {"右", "right"},       {"センター", "center"},
    {"全ての親", "master"}, {"腰", "waist"},       {"下半身", "pelvis"},
    {"上半身", "spine"},    {"胸", "chest"},       {"首", "neck"},
    {"頭", "head"},         {"目", "eye"},         {"あご", "jaw"},
    {"顎", "jaw"},          {"肩", "shoulder"},    {"鎖骨", "clavicle"},
    {"腕", "arm"},          {"上腕", "humerus"},   {"前腕", "forearm"},
    {"ひじ", "elbow"},      {"肘", "elbow"},       {"手首", "wrist"},
    {"手", "hand"},         {"親指", "thumb"},     {"人指", "index"},
    {"人差指", "index"},    {"人差し指", "index"}, {"中指", "middle"},
    {"薬指", "ring"},       {"小指", "little"},    {"足", "leg"},
    {"太もも", "thigh"},    {"すね", "shin"},      {"ひざ", "knee"},
    {"膝", "knee"},         {"足首", "ankle"},     {"つま先", "toe"},
    {"爪先", "toe"},        {"足先", "toe"},       {"捩", "twist"},
    {"先", "tip"},          {"親", "control"},     {"キャンセル", "cancel"},
    {"ダミー", "dummy"},    {"補助", "helper"},    {"調整", "helper"},
    {"髪", "hair"},         {"袖", "sleeve"},      {"光", "highlight"},
    {"骨盆", "pelvis"},     {"臀", "hips"},        {"脊", "spine"},
    {"脊柱", "spine"},      {"脊椎", "spine"},     {"颈", "neck"},
    {"脖子", "neck"},       {"头", "head"},        {"眼", "eye"},
    {"锁骨", "clavicle"},   {"上臂", "humerus"},   {"大臂", "humerus"},
    {"前臂", "forearm"},    {"小臂", "forearm"},   {"手腕", "wrist"},
    {"拇指", "thumb"},      {"食指", "index"},     {"无名指", "ring"},
    {"大腿", "thigh"},      {"小腿", "shin"},      {"脚", "foot"},
    {"脚踝", "ankle"},      {"脚趾", "toe"},       {"왼", "left"},
    {"왼쪽", "left"},       {"오른", "right"},     {"오른쪽", "right"},
    {"골반", "pelvis"},     {"척추", "spine"},     {"가슴", "chest"},
    {"목", "neck"},         {"머리", "head"},      {"어깨", "shoulder"},
    {"팔", "arm"},          {"팔꿈치", "elbow"},   {"손", "hand"},
    {"손목", "wrist"},      {"다리", "leg"},       {"허벅지", "thigh"},
    {"무릎", "knee"},       {"발", "foot"},        {"발목", "ankle"},
    {"발가락", "toe"},
};

BoneWord word_find(const char *text, size_t length) {
    for (BoneWord word = WORD_ROOT; word < WORD_COUNT; word++) {
        for (const char *at = SPELLINGS[word]; *at; at = strchr(at, ' ') + 1) {
            if (at[0] == text[0] && strncmp(at, text, length) == 0 && at[length] == ' ') {
                return word;
            }
        }
    }
    return WORD_UNKNOWN;
}

BoneWord word_find_misspelt(const char *text) {
    if (strlen(text) < MISSPELT_LENGTH_MIN) {
        return WORD_UNKNOWN;
    }
    for (BoneWord word = WORD_ARM; word <= WORD_TWIST; word++) {
        for (const char *at = SPELLINGS[word]; *at; at = strchr(at, ' ') + 1) {
            char spelling[WORD_LENGTH_MAX + 1] = {0};
            size_t length = strcspn(at, " ");
            memcpy(spelling, at, length);
            if (at[0] == text[0] && length > MISSPELT_LENGTH_MIN &&
                edit_distance(text, spelling) == 1) {
                return word;
            }
        }
    }
    return WORD_UNKNOWN;
}

// The English for the longest Japanese, Chinese or Korean word that `text` starts with, or NULL.
static const char *word_translate(const char *text, size_t *length) {
    const char *english = NULL;
    *length = 0;
    for (size_t i = 0; i < COUNT_OF(TRANSLATIONS); i++) {
        size_t own = strlen(TRANSLATIONS[i].word);
        if (own > *length && strncmp(text, TRANSLATIONS[i].word, own) == 0) {
            english = TRANSLATIONS[i].english;
            *length = own;
        }
    }
    return english;
}

typedef enum {
    KIND_BREAK,
    KIND_LOWER,
    KIND_UPPER,
    KIND_DIGIT,
    KIND_FOREIGN
} CharacterKind;

static uint32_t fold(uint32_t character) {
    static const char LATIN_1[] =
        "AAAAAAACEEEEIIIIDNOOOOO OUUUUY saaaaaaaceeeeiiiidnooooo ouuuuy y";
    if (character >= 0xc0 && character <= 0xff) {
        return (uint32_t)LATIN_1[character - 0xc0];
    }
    if (character >= 0xff01 && character <= 0xff5e) {
        return character - 0xff01 + '!';
    }
    return character == 0xa0 || character == 0x3000 ? ' ' : character;
}

static CharacterKind kind_of(uint32_t character) {
    if (character >= 'a' && character <= 'z') {
        return KIND_LOWER;
    }
    if (character >= 'A' && character <= 'Z') {
        return KIND_UPPER;
    }
    if (character >= '0' && character <= '9') {
        return KIND_DIGIT;
    }
    return character < 0x80 ? KIND_BREAK : KIND_FOREIGN;
}

static bool starts_token(CharacterKind previous, CharacterKind kind, CharacterKind next) {
    if (previous == KIND_UPPER && kind == KIND_UPPER) {
        return next == KIND_LOWER; // the H of "LHand"
    }
    return kind != previous && !(previous == KIND_UPPER && kind == KIND_LOWER);
}

static void append(Tokens *tokens, bool starts, const char *bytes, size_t size) {
    if (starts) {
        tokens->items[tokens->count++][0] = '\0';
    }
    char *token = tokens->items[tokens->count - 1];
    size_t length = strlen(token);
    if (length + size <= WORD_LENGTH_MAX) {
        memcpy(token + length, bytes, size);
        token[length + size] = '\0';
    }
}

void tokens_split(const char *name, Tokens *tokens) {
    tokens->count = 0;
    CharacterKind previous = KIND_BREAK;
    const char *end = name + strlen(name);
    while (name < end && tokens->count < TOKENS_MAX) {
        uint32_t character = ' ';
        size_t size = text_next(name, (size_t)(end - name), &character);
        character = size > 0 ? fold(character) : ' ';
        size = MAX_OF(size, 1);
        CharacterKind kind = kind_of(character);
        size_t translated = 0;
        const char *english = kind == KIND_FOREIGN ? word_translate(name, &translated) : NULL;
        bool starts = starts_token(previous, kind, kind_of((uint8_t)name[size]));
        if (english) {
            append(tokens, true, english, strlen(english));
            size = translated;
            kind = KIND_BREAK;
        } else if (kind == KIND_FOREIGN) {
            append(tokens, starts, name, size);
        } else if (kind != KIND_BREAK) {
            char letter = text_lower((char)character);
            append(tokens, starts, &letter, 1);
        }
        previous = kind;
        name += size;
    }
}
