// Finds the hips, the spine, the head and the face, from where the limbs meet.
#include "libgatherrig/names/survey.h"
#include "libgatherrig/sides.h"

#define SPINE_BONES 3

static int32_t common_ancestor(const Survey *survey, int32_t a, int32_t b) {
    while (a != NO_BONE && a != b && !survey_descends(survey, b, a)) {
        a = survey->leads[a].parent;
    }
    return a;
}

// Where a left part and its twin meet.
static int32_t fork_of(const Survey *survey, GatherBone left) {
    const int32_t *humanoid = survey->skeleton->humanoid;
    return common_ancestor(survey, humanoid[left], humanoid[sided(left, GATHER_HAND_RIGHT)]);
}

static bool is_free(const Survey *survey, int32_t bone) {
    return survey->skeleton->bones[bone].humanoid == GATHER_BONE_NONE;
}

// The plainest bone with this name, by preference below `above`. Only there may it be misspelt.
static int32_t find_named(const Survey *survey, Word part, GatherHand side, int32_t above) {
    int32_t best = NO_BONE;
    int best_score = INT32_MIN;
    for (int32_t i = 0; i < survey->count; i++) {
        int32_t bone = survey->order[i];
        const BoneName *name = &survey->leads[bone].name;
        bool below = survey_descends(survey, bone, above);
        if (name->part != part || survey->leads[bone].side != side || (name->misspelt && !below) ||
            !name_is_joint(name) || !is_free(survey, bone) || (part == WORD_JAW && name->upper)) {
            continue;
        }
        int score = 20 * below + 4 * name->deform - 2 * name->strangeness - 6 * name->misspelt +
                    (survey->leads[bone].size > 1);
        if (score > best_score) {
            best = bone;
            best_score = score;
        }
    }
    return best;
}

// The child that carries the trunk on upwards.
static int32_t next_in_trunk(const Survey *survey, int32_t parent, bool named_only) {
    int32_t best = NO_BONE;
    int best_score = 0;
    for (int32_t bone = 0; bone < survey->count; bone++) {
        const Lead *lead = &survey->leads[bone];
        bool named = lead->name.part == WORD_SPINE || lead->name.part == WORD_NECK;
        bool unnamed = lead->name.part == WORD_UNKNOWN && !named_only;
        int score = lead->size + (named ? RIG_BONES_MAX : 0);
        if (lead->parent == parent && lead->side == NO_SIDE && name_is_joint(&lead->name) &&
            (named || unnamed) && score > best_score) {
            best = bone;
            best_score = score;
        }
    }
    return best;
}

// Rigify's head is "spine.006": the end of the chain that rises from between the arms.
static int32_t guess_head(const Survey *survey, int32_t chest) {
    int32_t head = NO_BONE;
    int32_t next = chest == NO_BONE ? NO_BONE : next_in_trunk(survey, chest, false);
    for (int steps = 1; next != NO_BONE; steps++) {
        head = next;
        bool may_be_unnamed = steps == 1 || survey_is_part(survey, head, WORD_NECK);
        next = next_in_trunk(survey, head, !may_be_unnamed);
    }
    return head;
}

// Biped hangs the thighs from the first spine bone, below its pelvis.
static int32_t hips_at(const Survey *survey, int32_t fork) {
    int32_t parent = survey->leads[fork].parent;
    return survey_is_part(survey, fork, WORD_SPINE) && survey_is_part(survey, parent, WORD_HIPS)
               ? parent
               : fork;
}

typedef struct {
    int32_t bones[RIG_DEPTH_MAX]; // from the top down
    int count;
} Path;

// Takes the neck off the top of the path: its lowest bone so named, else the lowest above the arms.
static int take_neck(Survey *survey, const Path *path, int32_t chest) {
    int neck = -1;
    for (int i = 0; i < path->count; i++) {
        neck = survey_is_part(survey, path->bones[i], WORD_NECK) ? i : neck;
    }
    bool named = neck >= 0;
    for (int i = 0; i < path->count && !named; i++) {
        neck = survey_descends(survey, path->bones[i], chest) ? i : neck;
    }
    if (neck >= 0) {
        survey_assign(survey, GATHER_BONE_NECK, path->bones[neck], named);
    }
    return neck + 1;
}

// Of more than three spine bones, the lowest, the middle one and the highest bend most evenly.
static void assign_spine(Survey *survey, const int32_t *from_top, int count) {
    int chosen[] = {count - 1, count > 2 ? (count - 1) / 2 : count - 2, count > 2 ? 0 : -1};
    for (int i = 0; i < SPINE_BONES && chosen[i] >= 0; i++) {
        int32_t bone = from_top[chosen[i]];
        survey_assign(survey, GATHER_BONE_SPINE + i, bone,
                      survey_is_part(survey, bone, WORD_SPINE));
    }
}

static Path path_between(const Survey *survey, int32_t top, int32_t bottom) {
    Path path = {.count = 0};
    for (int32_t at = top; at != NO_BONE && at != bottom && path.count < RIG_DEPTH_MAX;
         at = survey->leads[at].parent) {
        const BoneName *name = &survey->leads[at].name;
        // Character Creator's only neck bones are called twist bones.
        bool joint = name_is_joint(name) || (name->part == WORD_NECK && !name->helper);
        bool trunk = name->part == WORD_SPINE || name->part == WORD_NECK;
        if (joint && is_free(survey, at) && (trunk || bottom != NO_BONE)) {
            path.bones[path.count++] = at;
        }
    }
    return path;
}

static int32_t top_of_spine(const Survey *survey) {
    int32_t top = find_named(survey, WORD_SPINE, NO_SIDE, NO_BONE);
    for (int32_t next = top; next != NO_BONE; next = next_in_trunk(survey, top, true)) {
        top = next;
    }
    return top;
}

// Where the tree does not join them, the names alone decide, in the file's order.
static void assign_strays(Survey *survey) {
    survey_assign(survey, GATHER_BONE_NECK, find_named(survey, WORD_NECK, NO_SIDE, NO_BONE), true);
    if (survey->skeleton->humanoid[GATHER_BONE_SPINE] == NO_BONE) {
        for (GatherBone part = GATHER_BONE_SPINE; part <= GATHER_BONE_UPPER_CHEST; part++) {
            survey_assign(survey, part, find_named(survey, WORD_SPINE, NO_SIDE, NO_BONE), true);
        }
    }
}

static void assign_face(Survey *survey, GatherBone part, Word word, GatherHand side) {
    int32_t bone = find_named(survey, word, side, survey->skeleton->humanoid[GATHER_BONE_HEAD]);
    // A face has many bones near the eyes and the jaw, and named after them.
    if (bone != NO_BONE && survey->leads[bone].name.strangeness <= STRANGE_WORD) {
        survey_assign(survey, part, bone, true);
    }
}

static void graft(Survey *survey, GatherBone left, int32_t parent) {
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        int32_t bone = survey->skeleton->humanoid[sided(left, side)];
        if (bone != NO_BONE && !survey_descends(survey, parent, bone)) {
            survey->leads[bone].parent = parent;
        }
    }
}

// An export of the deforming bones alone leaves the limbs beside the spine, and not on it.
static void graft_loose_limbs(Survey *survey) {
    int32_t top = top_of_spine(survey);
    Path spine = path_between(survey, top, NO_BONE);
    if (spine.count < 2) {
        return;
    }
    int32_t base = spine.bones[spine.count - 1];
    int32_t chest = fork_of(survey, GATHER_BONE_LEFT_UPPER_ARM);
    if (chest == base || survey_descends(survey, chest, base)) {
        return;
    }
    int32_t below = survey->leads[base].parent;
    if (survey_is_part(survey, below, WORD_HIPS)) {
        graft(survey, GATHER_BONE_LEFT_UPPER_LEG, below);
    } else if (spine.count > SPINE_BONES + 2 && !survey_is_part(survey, top, WORD_NECK) &&
               find_named(survey, WORD_HEAD, NO_SIDE, NO_BONE) == NO_BONE) {
        // The one chain runs from the hips to the head.
        graft(survey, GATHER_BONE_LEFT_UPPER_LEG, base);
        graft(survey, GATHER_BONE_LEFT_UPPER_ARM, spine.bones[spine.count - 1 - SPINE_BONES]);
    }
}

static int32_t find_head(const Survey *survey, int32_t chest) {
    int32_t head = find_named(survey, WORD_HEAD, NO_SIDE, chest);
    int32_t guess = guess_head(survey, chest);
    if (head == NO_BONE || guess == NO_BONE) {
        return head == NO_BONE ? guess : head;
    }
    // An odd name may be a mesh, or a bone of the face. The head carries nearly all that the neck
    // does.
    bool odd = survey->leads[head].name.strangeness >= STRANGE_WORD;
    bool astray = !survey_descends(survey, head, chest) ||
                  survey->leads[guess].size > survey->leads[head].size + 2;
    return odd && astray ? guess : head;
}

// Whatever it is called, a bone of its own between the chest and an arm is a collarbone.
static void assign_collar(Survey *survey, int32_t chest, GatherHand side) {
    int32_t arm = survey->skeleton->humanoid[sided(GATHER_BONE_LEFT_UPPER_ARM, side)];
    int32_t above = chest == NO_BONE ? NO_BONE : survey->leads[arm].parent;
    if (survey_descends(survey, above, chest) && name_is_joint(&survey->leads[above].name)) {
        survey_assign(survey, sided(GATHER_BONE_LEFT_SHOULDER, side), above, false);
    }
}

void survey_trunk(Survey *survey) {
    graft_loose_limbs(survey);
    int32_t chest = fork_of(survey, GATHER_BONE_LEFT_UPPER_ARM);
    int32_t head = find_head(survey, chest);
    survey_assign(survey, GATHER_BONE_HEAD, head, survey_is_part(survey, head, WORD_HEAD));

    int32_t top = head != NO_BONE ? survey->leads[head].parent : top_of_spine(survey);
    int32_t fork = common_ancestor(survey, fork_of(survey, GATHER_BONE_LEFT_UPPER_LEG), top);
    int32_t hips = fork != NO_BONE && fork != top ? hips_at(survey, fork)
                                                  : find_named(survey, WORD_HIPS, NO_SIDE, NO_BONE);
    survey_assign(survey, GATHER_BONE_HIPS, hips, survey_is_part(survey, hips, WORD_HIPS));

    Path path = path_between(survey, top, fork != top ? fork : NO_BONE);
    int first = take_neck(survey, &path, chest);
    if (hips == NO_BONE && path.count - first > SPINE_BONES) {
        survey_assign(survey, GATHER_BONE_HIPS, path.bones[--path.count], false);
    }
    assign_spine(survey, path.bones + first, path.count - first);
    assign_strays(survey);
    assign_collar(survey, chest, GATHER_HAND_LEFT);
    assign_collar(survey, chest, GATHER_HAND_RIGHT);
    assign_face(survey, GATHER_BONE_LEFT_EYE, WORD_EYE, GATHER_HAND_LEFT);
    assign_face(survey, GATHER_BONE_RIGHT_EYE, WORD_EYE, GATHER_HAND_RIGHT);
    assign_face(survey, GATHER_BONE_JAW, WORD_JAW, NO_SIDE);
}
