#include "libgatherrig/names/match.h"

#include "base/did_you_mean.h"
#include "base/humanoid.h"
#include "base/text.h"
#include "libgatherrig/check.h"
#include "libgatherrig/names/bone_name.h"
#include "libgatherrig/skeleton/skeleton.h"

#include <assert.h>
#include <stdlib.h>

#define FUZZY_LENGTH_MIN 5
#define FUZZY_DISTANCE_MAX 2

typedef struct {
    const GatherRigSkeleton *source;
    const GatherRigSkeleton *target;
    BoneName *source_names; // a bone with no side of its own has its parent's
    BoneName *target_names;
    bool *taken;             // for each bone of the target
    GatherRigMatch *matches; // GATHERRIG_PASS_NONE until a bone is settled
    int32_t comparisons_left;
} Matcher;

bool match_is_found(GatherRigMatch match) {
    return match.target != NO_BONE && match.pass < GATHERRIG_PASS_FALLBACK;
}

static void matcher_settle(Matcher *matcher, int32_t bone, int32_t target, GatherRigPass pass) {
    assert(matcher->matches[bone].pass == GATHERRIG_PASS_NONE && pass != GATHERRIG_PASS_NONE);
    matcher->matches[bone] = (GatherRigMatch){target, pass};
    if (target != NO_BONE) {
        matcher->taken[target] = true;
    }
}

// The edit distance between two bones' names. It is SIZE_MAX once the run has used up its budget.
static size_t matcher_distance(Matcher *matcher, int32_t bone, int32_t target) {
    if (matcher->comparisons_left == 0) {
        return SIZE_MAX;
    }
    matcher->comparisons_left--;
    return edit_distance(matcher->source_names[bone].key, matcher->target_names[target].key);
}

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

// Each pass runs over all bones before the next, so that a weak match never takes a target from a
// strong one.
static void matcher_run_passes(Matcher *matcher) {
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

// The match of the closest ancestor within `generations` that has one, else the fallback bone.
static int32_t ancestor_match(const Matcher *self, int32_t bone, int generations) {
    for (; generations > 0; generations--) {
        bone = self->source->bones[bone].parent;
        if (bone == NO_BONE) {
            break;
        }
        if (match_is_found(self->matches[bone])) {
            return self->matches[bone].target;
        }
    }
    return skeleton_fallback_bone(self->target);
}

// The nearest name on the same side and of the same sort, if at least half of it is alike.
static int32_t likeliest(Matcher *self, int32_t bone) {
    const BoneName *name = &self->source_names[bone];
    size_t best_distance = strlen(name->key) / 2;
    int32_t best = NO_BONE;
    for (int32_t target = 0; target < self->target->count; target++) {
        const BoneName *other = &self->target_names[target];
        if (other->side == name->side && other->part == name->part &&
            other->finger == name->finger && name_is_joint(other) == name_is_joint(name)) {
            size_t distance = matcher_distance(self, bone, target);
            best = distance < best_distance ? target : best;
            best_distance = MIN_OF(distance, best_distance);
        }
    }
    return best;
}

// Settles the bones that no pass matched.
static void matcher_apply_mismatch(Matcher *matcher, GatherRigMismatch mismatch) {
    int generations = mismatch == GATHERRIG_MISMATCH_PARENT ? 1 : RIG_DEPTH_MAX;
    generations = mismatch == GATHERRIG_MISMATCH_IGNORE ? 0 : generations;
    GatherRigPass pass =
        mismatch == GATHERRIG_MISMATCH_FAKE_BONE ? GATHERRIG_PASS_FAKE : GATHERRIG_PASS_FALLBACK;
    for (int32_t bone = 0; bone < matcher->source->count; bone++) {
        if (mismatch == GATHERRIG_MISMATCH_NONE ||
            matcher->matches[bone].pass != GATHERRIG_PASS_NONE) {
            continue;
        }
        int32_t target = mismatch == GATHERRIG_MISMATCH_AUTO ? likeliest(matcher, bone) : NO_BONE;
        matcher_settle(matcher, bone,
                       target != NO_BONE ? target : ancestor_match(matcher, bone, generations),
                       pass);
    }
}

static BoneName *read_sided_names(const GatherRigSkeleton *skeleton, GatherRigError *error) {
    BoneName *names = names_read(skeleton, error);
    for (int32_t i = 0; i < skeleton->count && names; i++) {
        const Bone *bone = &skeleton->bones[skeleton->order[i]];
        BoneName *name = &names[skeleton->order[i]];
        if (name->side == NO_SIDE && bone->parent != NO_BONE) {
            name->side = names[bone->parent].side;
        }
    }
    return names;
}

static bool is_blank(const char *target) {
    static const char *const BLANKS[] = {"", "None", "(None)", "null", "-"};
    bool blank = !target;
    for (size_t i = 0; i < COUNT_OF(BLANKS) && !blank; i++) {
        blank = text_equal_nocase(target, BLANKS[i]);
    }
    return blank;
}

// By its own name, else by the humanoid's.
static int32_t find_target(const GatherRigSkeleton *target, const char *name) {
    int32_t bone = gatherrig_skeleton_find(target, name);
    return bone != NO_BONE ? bone : gatherrig_skeleton_humanoid(target, humanoid_find(name));
}

static bool fail_unknown(const GatherRigSkeleton *skeleton, const char *which, const char *name,
                         GatherRigError *error) {
    DidYouMean typo = {.typed = name};
    for (int32_t i = 0; i < skeleton->count; i++) {
        did_you_mean_offer(&typo, skeleton->bones[i].name);
    }
    if (typo.best) {
        return rig_fail(error, "custom mapping: the %s has no bone \"%s\"; did you mean \"%s\"?",
                        which, name, typo.best);
    }
    return rig_fail(error, "custom mapping: the %s has no bone \"%s\"", which, name);
}

bool match_check_def(const GatherRigSkeleton *source, const GatherRigSkeleton *target,
                     const GatherRigMatchDef *def, GatherRigError *error) {
    if (!RIG_CHECK_SIZE(GatherRigMatchDef, def, error)) {
        return false;
    }
    if ((unsigned)def->mismatch > GATHERRIG_MISMATCH_FAKE_BONE) {
        return rig_fail(error, "%d is no mismatch strategy", (int)def->mismatch);
    }
    if (def->custom_count < 0 || def->custom_count > RIG_BONES_MAX) {
        return rig_fail(error, "a custom map must have from 0 to %d rows", RIG_BONES_MAX);
    }
    for (int32_t i = 0; i < def->custom_count; i++) {
        const GatherRigMapping *row = &def->custom[i];
        if (!row->bone || gatherrig_skeleton_find(source, row->bone) == NO_BONE) {
            return fail_unknown(source, "source", row->bone ? row->bone : "", error);
        }
        if (!is_blank(row->target) && find_target(target, row->target) == NO_BONE) {
            return fail_unknown(target, "target", row->target, error);
        }
    }
    return true;
}

// Where names repeat, each row takes the next bone of that name.
static void apply_custom(Matcher *self, const GatherRigMapping *row) {
    int32_t target = is_blank(row->target) ? NO_BONE : find_target(self->target, row->target);
    if (target == NO_BONE && !is_blank(row->target)) {
        return;
    }
    for (int32_t bone = 0; bone < self->source->count; bone++) {
        if (self->matches[bone].pass == GATHERRIG_PASS_NONE &&
            strcmp(self->source->bones[bone].name, row->bone) == 0) {
            matcher_settle(self, bone, target, GATHERRIG_PASS_CUSTOM);
            return;
        }
    }
}

bool match_skeletons(const GatherRigSkeleton *source, const GatherRigSkeleton *target,
                     const GatherRigMatchDef *def, GatherRigMatch *matches, GatherRigError *error) {
    bool taken[RIG_BONES_MAX] = {false};
    Matcher matcher = {.source = source,
                       .target = target,
                       .source_names = read_sided_names(source, error),
                       .target_names = read_sided_names(target, error),
                       .taken = taken,
                       .matches = matches,
                       .comparisons_left = RIG_FUZZY_COMPARISONS_MAX};
    bool ready = matcher.source_names && matcher.target_names;
    if (ready) {
        for (int32_t bone = 0; bone < source->count; bone++) {
            matches[bone] = (GatherRigMatch){NO_BONE, GATHERRIG_PASS_NONE};
        }
        for (int32_t i = 0; i < def->custom_count; i++) {
            apply_custom(&matcher, &def->custom[i]);
        }
        matcher_run_passes(&matcher);
        matcher_apply_mismatch(&matcher, def->mismatch);
    }
    free(matcher.source_names);
    free(matcher.target_names);
    return ready;
}

bool gatherrig_match(const GatherRigSkeleton *source, const GatherRigSkeleton *target,
                     const GatherRigMatchDef *def, GatherRigMatch *matches, GatherRigError *error) {
    static const GatherRigMatchDef DEFAULTS = {.size = sizeof DEFAULTS};
    def = def ? def : &DEFAULTS;
    return match_check_def(source, target, def, error) &&
           match_skeletons(source, target, def, matches, error);
}

bool gatherrig_match_populate(const GatherRigSkeleton *source, const GatherRigSkeleton *target,
                              GatherRigMapping *mappings, GatherRigError *error) {
    GatherRigMatch *matches = rig_allocate(source->count, sizeof *matches, error);
    bool matched = matches && gatherrig_match(source, target, NULL, matches, error);
    for (int32_t i = 0; i < source->count && matched; i++) {
        mappings[i].bone = source->bones[i].name;
        mappings[i].target =
            matches[i].target == NO_BONE ? "-" : target->bones[matches[i].target].name;
    }
    free(matches);
    return matched;
}

const char *gatherrig_pass_name(GatherRigPass pass) {
    static const char *const NAMES[] = {
        "none",    "custom", "exact",     "humanoid", "caseInsensitive", "normalized",
        "synonym", "fuzzy",  "hierarchy", "fallback", "fakeBone"};
    return NAMES[(size_t)pass < COUNT_OF(NAMES) ? pass : GATHERRIG_PASS_NONE];
}
