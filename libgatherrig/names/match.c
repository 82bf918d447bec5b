#include "base/humanoid.h"
#include "base/nearest.h"
#include "base/text.h"
#include "libgatherrig/fail.h"
#include "libgatherrig/names/matcher.h"

#include <stdlib.h>

bool match_is_found(GatherRigMatch match) {
    return match.target != NO_BONE && match.pass < GATHERRIG_PASS_FALLBACK;
}

void matcher_settle(Matcher *matcher, int32_t bone, int32_t target, GatherRigPass pass) {
    matcher->matches[bone] = (GatherRigMatch){target, pass};
    if (target != NO_BONE) {
        matcher->taken[target] = true;
    }
}

size_t matcher_distance(Matcher *matcher, int32_t bone, int32_t target) {
    if (matcher->comparisons_left == 0) {
        return SIZE_MAX;
    }
    matcher->comparisons_left--;
    return nearest_distance(matcher->source_names[bone].key, matcher->target_names[target].key);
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
    Nearest nearest = {.typed = name};
    for (int32_t i = 0; i < skeleton->count; i++) {
        nearest_offer(&nearest, skeleton->bones[i].name);
    }
    if (nearest.best) {
        return rig_fail(error, "custom mapping: the %s has no bone \"%s\"; did you mean \"%s\"?",
                        which, name, nearest.best);
    }
    return rig_fail(error, "custom mapping: the %s has no bone \"%s\"", which, name);
}

bool match_check_def(const GatherRigSkeleton *source, const GatherRigSkeleton *target,
                     const GatherRigMatchDef *def, GatherRigError *error) {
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
