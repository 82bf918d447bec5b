// The ordered passes. Each runs over all bones before the next, so that a weak match never takes a
// target from a strong one.
#include "base/text.h"
#include "libgatherrig/names/matcher.h"

#define FUZZY_LENGTH_MIN 5
#define FUZZY_DISTANCE_MAX 2

// Names that differ in a number are different bones, however alike they look.
static bool have_same_numbers(const char *a, const char *b) {
    static const char DIGITS[] = "0123456789";
    while (*a || *b) {
        a += strcspn(a, DIGITS);
        b += strcspn(b, DIGITS);
        size_t length = strspn(a, DIGITS);
        if (length != strspn(b, DIGITS) || strncmp(a, b, length) != 0) {
            return false;
        }
        a += length;
        b += length;
    }
    return true;
}

static bool is_misspelling(Matcher *self, int32_t bone, int32_t target) {
    const BoneName *a = &self->source_names[bone];
    const BoneName *b = &self->target_names[target];
    size_t allowed = MIN_OF(strlen(a->key) / FUZZY_LENGTH_MIN, FUZZY_DISTANCE_MAX);
    return a->key[0] == b->key[0] && a->part == b->part && a->finger == b->finger &&
           a->twist == b->twist && a->end == b->end && have_same_numbers(a->key, b->key) &&
           matcher_distance(self, bone, target) <= allowed;
}

static bool agree(Matcher *self, GatherRigPass pass, int32_t bone, int32_t target) {
    const char *text = self->source->bones[bone].name;
    const BoneName *a = &self->source_names[bone];
    const BoneName *b = &self->target_names[target];
    if (!text[0] || (a->side != b->side &&
                     (pass > GATHERRIG_PASS_CASE || (a->side != NO_SIDE && b->side != NO_SIDE)))) {
        return false;
    }
    switch (pass) {
    case GATHERRIG_PASS_EXACT:
        return strcmp(text, self->target->bones[target].name) == 0;
    case GATHERRIG_PASS_HUMANOID: {
        const char *standard = gatherrig_humanoid_name(self->target->bones[target].humanoid);
        return standard && strcmp(text, standard) == 0;
    }
    case GATHERRIG_PASS_CASE:
        return text_equal_nocase(text, self->target->bones[target].name);
    case GATHERRIG_PASS_NORMALIZED:
        return a->key[0] && strcmp(a->key, b->key) == 0;
    case GATHERRIG_PASS_SYNONYM:
        return a->key[0] && strcmp(a->sense, b->sense) == 0;
    default:
        return a->key[0] && is_misspelling(self, bone, target);
    }
}

static bool is_open(const Matcher *self, int32_t bone) {
    return self->matches[bone].pass == GATHERRIG_PASS_NONE;
}

// A bone that has no part in its own humanoid must not get one through a loose likeness.
static bool may_take(const Matcher *self, GatherRigPass pass, int32_t bone, int32_t target) {
    if (self->source->bones[bone].humanoid != GATHER_BONE_NONE ||
        self->target->bones[target].humanoid == GATHER_BONE_NONE) {
        return true;
    }
    bool whole = skeleton_missing(self->source) == GATHER_BONE_NONE;
    return pass <= (whole ? GATHERRIG_PASS_EXACT : GATHERRIG_PASS_NORMALIZED);
}

static void try_pass(Matcher *self, GatherRigPass pass, int32_t bone) {
    for (int32_t target = 0; target < self->target->count && is_open(self, bone); target++) {
        if (!self->taken[target] && agree(self, pass, bone, target) &&
            may_take(self, pass, bone, target)) {
            matcher_settle(self, bone, target, pass);
        }
    }
}

// The first pass that bears out a match between two bones with the same part in the humanoid.
static GatherRigPass explain(Matcher *self, int32_t bone, int32_t target) {
    const Bone *a = &self->source->bones[bone];
    const Bone *b = &self->target->bones[target];
    for (GatherRigPass pass = GATHERRIG_PASS_EXACT; pass <= GATHERRIG_PASS_NORMALIZED; pass++) {
        bool declared =
            pass == GATHERRIG_PASS_HUMANOID &&
            (a->evidence == EVIDENCE_DECLARED || self->source->format == GATHERRIG_FORMAT_STANDARD);
        if (declared || agree(self, pass, bone, target)) {
            return pass;
        }
    }
    for (int32_t other = 0; other < self->target->count; other++) {
        if (agree(self, GATHERRIG_PASS_NORMALIZED, bone, other)) {
            return GATHERRIG_PASS_HIERARCHY; // the name belongs to another bone there
        }
    }
    Evidence weaker = MAX_OF(a->evidence, b->evidence);
    if (weaker == EVIDENCE_MISSPELT_NAME) {
        return GATHERRIG_PASS_FUZZY;
    }
    return weaker == EVIDENCE_PLACE ? GATHERRIG_PASS_HIERARCHY : GATHERRIG_PASS_SYNONYM;
}

static void match_parts(Matcher *self) {
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        int32_t bone = self->source->humanoid[part];
        int32_t target = self->target->humanoid[part];
        if (bone != NO_BONE && target != NO_BONE && is_open(self, bone) && !self->taken[target]) {
            matcher_settle(self, bone, target, explain(self, bone, target));
        }
    }
}

static bool is_spine(GatherBone part) {
    return part >= GATHER_BONE_SPINE && part <= GATHER_BONE_UPPER_CHEST;
}

// Which three bones of a spine the humanoid has is a choice. Where the target has all of them by
// name, the names are the better one.
static void match_spine_by_name(Matcher *self) {
    const GatherRigSkeleton *target = self->target;
    int32_t targets[GATHER_BONE_NECK] = {0};
    int32_t below = target->humanoid[GATHER_BONE_HIPS];
    for (GatherBone part = GATHER_BONE_SPINE; is_spine(part); part++) {
        int32_t bone = self->source->humanoid[part];
        if (bone == NO_BONE) {
            continue;
        }
        int32_t same = gatherrig_skeleton_find(target, self->source->bones[bone].name);
        if (!skeleton_descends(target, same, below) ||
            !(is_spine(target->bones[same].humanoid) ||
              target->bones[same].humanoid == GATHER_BONE_NONE)) {
            return;
        }
        below = targets[part] = same;
    }
    for (GatherBone part = GATHER_BONE_SPINE; is_spine(part); part++) {
        int32_t bone = self->source->humanoid[part];
        if (bone != NO_BONE && is_open(self, bone)) {
            matcher_settle(self, bone, targets[part], GATHERRIG_PASS_EXACT);
        }
    }
}

// A garment has too few bones for its hierarchy to overrule an exact name, or to say which piece of
// a spine each is.
static void match_fragment_by_name(Matcher *self) {
    for (GatherRigPass pass = GATHERRIG_PASS_EXACT; pass <= GATHERRIG_PASS_NORMALIZED; pass++) {
        for (int32_t bone = 0; bone < self->source->count; bone++) {
            if (pass == GATHERRIG_PASS_EXACT || is_spine(self->source->bones[bone].humanoid)) {
                try_pass(self, pass, bone);
            }
        }
    }
}

void matcher_run_passes(Matcher *matcher) {
    if (skeleton_missing(matcher->source) == GATHER_BONE_NONE) {
        match_spine_by_name(matcher);
    } else {
        match_fragment_by_name(matcher);
    }
    match_parts(matcher);
    for (GatherRigPass pass = GATHERRIG_PASS_EXACT; pass <= GATHERRIG_PASS_FUZZY; pass++) {
        for (int32_t bone = 0; bone < matcher->source->count; bone++) {
            try_pass(matcher, pass, bone);
        }
    }
}
