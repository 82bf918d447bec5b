#include "libgatherrig/humanoid/detect.h"

#include "base/text.h"
#include "libgatherrig/check.h"
#include "libgatherrig/humanoid/detector.h"
#include "libgatherrig/sides.h"

#include <stdlib.h>

#define SPINE_BONES 3

#define ORIGINAL_PREFIX "ORG-"
#define DEFORM_PREFIX "DEF-"
#define CONTROL_PREFIX "c_"

static int32_t common_ancestor(const Detector *self, int32_t a, int32_t b) {
    while (a != NO_BONE && a != b && !detector_descends(self, b, a)) {
        a = self->candidates[a].parent;
    }
    return a;
}

// Where a left part and its twin meet.
static int32_t fork_of(const Detector *self, GatherBone left) {
    const int32_t *humanoid = self->skeleton->humanoid;
    return common_ancestor(self, humanoid[left], humanoid[sided(left, GATHER_HAND_RIGHT)]);
}

static bool is_free(const Detector *self, int32_t bone) {
    return self->skeleton->bones[bone].humanoid == GATHER_BONE_NONE;
}

// The plainest bone with this name, by preference below `above`. Only there may it be misspelt.
static int32_t find_named(const Detector *self, BoneWord part, GatherHand side, int32_t above) {
    int32_t best = NO_BONE;
    int best_score = INT32_MIN;
    for (int32_t i = 0; i < self->count; i++) {
        int32_t bone = self->order[i];
        const BoneName *name = &self->candidates[bone].name;
        bool below = detector_descends(self, bone, above);
        if (name->part != part || self->candidates[bone].side != side ||
            (name->misspelt && !below) || !name_is_joint(name) || !is_free(self, bone) ||
            (part == WORD_JAW && name->upper)) {
            continue;
        }
        int score = 20 * below + 4 * name->deform - 2 * name->strangeness - 6 * name->misspelt +
                    (self->candidates[bone].size > 1);
        if (score > best_score) {
            best = bone;
            best_score = score;
        }
    }
    return best;
}

// The child that carries the trunk on upwards.
static int32_t next_in_trunk(const Detector *self, int32_t parent, bool named_only) {
    int32_t best = NO_BONE;
    int best_score = 0;
    for (int32_t bone = 0; bone < self->count; bone++) {
        const BoneCandidate *candidate = &self->candidates[bone];
        bool named = candidate->name.part == WORD_SPINE || candidate->name.part == WORD_NECK;
        bool unnamed = candidate->name.part == WORD_UNKNOWN && !named_only;
        int score = candidate->size + (named ? RIG_BONES_MAX : 0);
        if (candidate->parent == parent && candidate->side == NO_SIDE &&
            name_is_joint(&candidate->name) && (named || unnamed) && score > best_score) {
            best = bone;
            best_score = score;
        }
    }
    return best;
}

// Rigify's head is "spine.006": the end of the chain that rises from between the arms.
static int32_t guess_head(const Detector *self, int32_t chest) {
    int32_t head = NO_BONE;
    int32_t next = chest == NO_BONE ? NO_BONE : next_in_trunk(self, chest, false);
    for (int steps = 1; next != NO_BONE; steps++) {
        head = next;
        bool may_be_unnamed = steps == 1 || detector_is_part(self, head, WORD_NECK);
        next = next_in_trunk(self, head, !may_be_unnamed);
    }
    return head;
}

// Biped hangs the thighs from the first spine bone, below its pelvis.
static int32_t hips_at(const Detector *self, int32_t fork) {
    int32_t parent = self->candidates[fork].parent;
    return detector_is_part(self, fork, WORD_SPINE) && detector_is_part(self, parent, WORD_HIPS)
               ? parent
               : fork;
}

typedef struct {
    int32_t bones[RIG_DEPTH_MAX]; // from the top down
    int count;
} BonePath;

// Takes the neck off the top of the path: its lowest bone so named, else the lowest above the arms.
static int assign_neck(Detector *self, const BonePath *path, int32_t chest) {
    int neck = -1;
    for (int i = 0; i < path->count; i++) {
        neck = detector_is_part(self, path->bones[i], WORD_NECK) ? i : neck;
    }
    bool named = neck >= 0;
    for (int i = 0; i < path->count && !named; i++) {
        neck = detector_descends(self, path->bones[i], chest) ? i : neck;
    }
    if (neck >= 0) {
        detector_assign(self, GATHER_BONE_NECK, path->bones[neck], named);
    }
    return neck + 1;
}

// Of more than three spine bones, the lowest, the middle one and the highest bend most evenly.
static void assign_spine(Detector *self, const int32_t *from_top, int count) {
    int chosen[] = {count - 1, count > 2 ? (count - 1) / 2 : count - 2, count > 2 ? 0 : -1};
    for (int i = 0; i < SPINE_BONES && chosen[i] >= 0; i++) {
        int32_t bone = from_top[chosen[i]];
        detector_assign(self, GATHER_BONE_SPINE + i, bone,
                        detector_is_part(self, bone, WORD_SPINE));
    }
}

static BonePath path_between(const Detector *self, int32_t top, int32_t bottom) {
    BonePath path = {.count = 0};
    for (int32_t at = top; at != NO_BONE && at != bottom && path.count < RIG_DEPTH_MAX;
         at = self->candidates[at].parent) {
        const BoneName *name = &self->candidates[at].name;
        // Character Creator's only neck bones are called twist bones.
        bool joint = name_is_joint(name) || (name->part == WORD_NECK && !name->helper);
        bool trunk = name->part == WORD_SPINE || name->part == WORD_NECK;
        if (joint && is_free(self, at) && (trunk || bottom != NO_BONE)) {
            path.bones[path.count++] = at;
        }
    }
    return path;
}

static int32_t top_of_spine(const Detector *self) {
    int32_t top = find_named(self, WORD_SPINE, NO_SIDE, NO_BONE);
    for (int32_t next = top; next != NO_BONE; next = next_in_trunk(self, top, true)) {
        top = next;
    }
    return top;
}

// Where the tree does not join them, the names alone decide, in the file's order.
static void assign_strays(Detector *self) {
    detector_assign(self, GATHER_BONE_NECK, find_named(self, WORD_NECK, NO_SIDE, NO_BONE), true);
    if (self->skeleton->humanoid[GATHER_BONE_SPINE] == NO_BONE) {
        for (GatherBone part = GATHER_BONE_SPINE; part <= GATHER_BONE_UPPER_CHEST; part++) {
            detector_assign(self, part, find_named(self, WORD_SPINE, NO_SIDE, NO_BONE), true);
        }
    }
}

static void assign_face(Detector *self, GatherBone part, BoneWord word, GatherHand side) {
    int32_t bone = find_named(self, word, side, self->skeleton->humanoid[GATHER_BONE_HEAD]);
    // A face has many bones near the eyes and the jaw, and named after them.
    if (bone != NO_BONE && self->candidates[bone].name.strangeness <= STRANGE_WORD) {
        detector_assign(self, part, bone, true);
    }
}

static void graft(Detector *self, GatherBone left, int32_t parent) {
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        int32_t bone = self->skeleton->humanoid[sided(left, side)];
        if (bone != NO_BONE && !detector_descends(self, parent, bone)) {
            self->candidates[bone].parent = parent;
        }
    }
}

// An export of the deforming bones alone leaves the limbs beside the spine, and not on it.
static void graft_loose_limbs(Detector *self) {
    int32_t top = top_of_spine(self);
    BonePath spine = path_between(self, top, NO_BONE);
    if (spine.count < 2) {
        return;
    }
    int32_t base = spine.bones[spine.count - 1];
    int32_t chest = fork_of(self, GATHER_BONE_LEFT_UPPER_ARM);
    if (chest == base || detector_descends(self, chest, base)) {
        return;
    }
    int32_t below = self->candidates[base].parent;
    if (detector_is_part(self, below, WORD_HIPS)) {
        graft(self, GATHER_BONE_LEFT_UPPER_LEG, below);
    } else if (spine.count > SPINE_BONES + 2 && !detector_is_part(self, top, WORD_NECK) &&
               find_named(self, WORD_HEAD, NO_SIDE, NO_BONE) == NO_BONE) {
        // The one chain runs from the hips to the head.
        graft(self, GATHER_BONE_LEFT_UPPER_LEG, base);
        graft(self, GATHER_BONE_LEFT_UPPER_ARM, spine.bones[spine.count - 1 - SPINE_BONES]);
    }
}

static int32_t find_head(const Detector *self, int32_t chest) {
    int32_t head = find_named(self, WORD_HEAD, NO_SIDE, chest);
    int32_t guess = guess_head(self, chest);
    if (head == NO_BONE || guess == NO_BONE) {
        return head == NO_BONE ? guess : head;
    }
    // An odd name may be a mesh, or a bone of the face. The head carries nearly all that the neck
    // does.
    bool odd = self->candidates[head].name.strangeness >= STRANGE_WORD;
    bool astray = !detector_descends(self, head, chest) ||
                  self->candidates[guess].size > self->candidates[head].size + 2;
    return odd && astray ? guess : head;
}

// Whatever it is called, a bone of its own between the chest and an arm is a collarbone.
static void assign_collar(Detector *self, int32_t chest, GatherHand side) {
    int32_t arm = self->skeleton->humanoid[sided(GATHER_BONE_LEFT_UPPER_ARM, side)];
    int32_t above = chest == NO_BONE ? NO_BONE : self->candidates[arm].parent;
    if (detector_descends(self, above, chest) && name_is_joint(&self->candidates[above].name)) {
        detector_assign(self, sided(GATHER_BONE_LEFT_SHOULDER, side), above, false);
    }
}

// Finds the hips, the spine, the head and the face, from where the limbs meet.
static void detect_trunk(Detector *self) {
    graft_loose_limbs(self);
    int32_t chest = fork_of(self, GATHER_BONE_LEFT_UPPER_ARM);
    int32_t head = find_head(self, chest);
    detector_assign(self, GATHER_BONE_HEAD, head, detector_is_part(self, head, WORD_HEAD));

    int32_t top = head != NO_BONE ? self->candidates[head].parent : top_of_spine(self);
    int32_t fork = common_ancestor(self, fork_of(self, GATHER_BONE_LEFT_UPPER_LEG), top);
    int32_t hips = fork != NO_BONE && fork != top ? hips_at(self, fork)
                                                  : find_named(self, WORD_HIPS, NO_SIDE, NO_BONE);
    detector_assign(self, GATHER_BONE_HIPS, hips, detector_is_part(self, hips, WORD_HIPS));

    BonePath path = path_between(self, top, fork != top ? fork : NO_BONE);
    int first = assign_neck(self, &path, chest);
    if (hips == NO_BONE && path.count - first > SPINE_BONES) {
        detector_assign(self, GATHER_BONE_HIPS, path.bones[--path.count], false);
    }
    assign_spine(self, path.bones + first, path.count - first);
    assign_strays(self);
    assign_collar(self, chest, GATHER_HAND_LEFT);
    assign_collar(self, chest, GATHER_HAND_RIGHT);
    assign_face(self, GATHER_BONE_LEFT_EYE, WORD_EYE, GATHER_HAND_LEFT);
    assign_face(self, GATHER_BONE_RIGHT_EYE, WORD_EYE, GATHER_HAND_RIGHT);
    assign_face(self, GATHER_BONE_JAW, WORD_JAW, NO_SIDE);
}

static int32_t deforming_twin(const GatherRigSkeleton *skeleton, int32_t bone) {
    const char *name = skeleton->bones[bone].name;
    if (strncmp(name, ORIGINAL_PREFIX, strlen(ORIGINAL_PREFIX)) != 0) {
        return NO_BONE;
    }
    char twin[RIG_BONE_NAME_MAX + 1];
    text_format(twin, sizeof twin, DEFORM_PREFIX "%s", name + strlen(ORIGINAL_PREFIX));
    return gatherrig_skeleton_find(skeleton, twin);
}

// Rigify hangs the bones that move the skin from a second skeleton. This joins them to each other.
static void join_deforming_bones(Detector *self) {
    const GatherRigSkeleton *skeleton = self->skeleton;
    int32_t twins[RIG_BONES_MAX];
    for (int32_t bone = 0; bone < self->count; bone++) {
        twins[bone] = deforming_twin(skeleton, bone);
        self->candidates[bone].name.helper |= twins[bone] != NO_BONE;
    }
    for (int32_t bone = 0; bone < self->count; bone++) {
        BoneCandidate *candidate = &self->candidates[bone];
        int32_t at = candidate->name.deform ? candidate->parent : NO_BONE;
        for (; at != NO_BONE && !self->candidates[at].name.deform;
             at = skeleton->bones[at].parent) {
            int32_t twin = twins[at];
            if (twin != NO_BONE && twin != bone && !detector_descends(self, twin, bone)) {
                candidate->parent = twin;
                break;
            }
        }
    }
}

static void put_in_order(Detector *self) {
    bool placed[RIG_BONES_MAX] = {false};
    int32_t count = 0;
    while (count < self->count) {
        for (int32_t i = 0; i < self->count; i++) {
            int32_t bone = self->skeleton->order[i];
            int32_t parent = self->candidates[bone].parent;
            if (!placed[bone] && (parent == NO_BONE || placed[parent])) {
                placed[bone] = true;
                self->order[count++] = bone;
            }
        }
    }
}

static void sum_up_subtrees(Detector *self) {
    for (int32_t i = 0; i < self->count; i++) {
        BoneCandidate *candidate = &self->candidates[self->order[i]];
        bool inherits = candidate->name.side == NO_SIDE && candidate->parent != NO_BONE;
        candidate->side =
            inherits ? self->candidates[candidate->parent].side : candidate->name.side;
    }
    for (int32_t i = self->count - 1; i >= 0; i--) {
        BoneCandidate *candidate = &self->candidates[self->order[i]];
        candidate->size++;
        candidate->fingers += candidate->name.part == WORD_FINGER;
        if (candidate->parent != NO_BONE) {
            self->candidates[candidate->parent].size += candidate->size;
            self->candidates[candidate->parent].fingers += candidate->fingers;
        }
    }
}

// Auto-Rig Pro's "c_neck.x" controls "neck.x". With no such twin, it moves the skin itself.
static bool controls_a_twin(const GatherRigSkeleton *skeleton, int32_t bone) {
    const char *name = skeleton->bones[bone].name;
    return strncmp(name, CONTROL_PREFIX, strlen(CONTROL_PREFIX)) == 0 &&
           gatherrig_skeleton_find(skeleton, name + strlen(CONTROL_PREFIX)) != NO_BONE;
}

// Where a whole body's bones are marked as deforming, the rest only control them.
static void set_controls_aside(Detector *self) {
    bool spine = false;
    bool foot = false;
    for (const BoneCandidate *candidate = self->candidates;
         candidate < self->candidates + self->count; candidate++) {
        spine |= candidate->name.deform && candidate->name.part == WORD_SPINE;
        foot |= candidate->name.deform && candidate->name.part == WORD_FOOT;
    }
    for (BoneCandidate *candidate = self->candidates; candidate < self->candidates + self->count;
         candidate++) {
        candidate->name.helper |=
            spine && foot && !candidate->name.deform && candidate->name.part != WORD_EYE;
    }
}

static bool run(Detector *self, GatherRigError *error) {
    BoneName *names = names_read(self->skeleton, error);
    if (!names) {
        return false;
    }
    for (int32_t bone = 0; bone < self->count; bone++) {
        self->candidates[bone] =
            (BoneCandidate){.name = names[bone], .parent = self->skeleton->bones[bone].parent};
        self->candidates[bone].name.helper |= controls_a_twin(self->skeleton, bone);
    }
    free(names);
    set_controls_aside(self);
    join_deforming_bones(self);
    put_in_order(self);
    sum_up_subtrees(self);
    if (!detect_limbs(self, error)) {
        return false;
    }
    detect_trunk(self);
    detect_fingers(self, GATHER_HAND_LEFT);
    detect_fingers(self, GATHER_HAND_RIGHT);
    return true;
}

bool detect_humanoid(GatherRigSkeleton *skeleton, GatherRigError *error) {
    Detector self = {.skeleton = skeleton,
                     .candidates = rig_allocate(skeleton->count, sizeof(BoneCandidate), error),
                     .order = rig_allocate(skeleton->count, sizeof(int32_t), error),
                     .count = skeleton->count};
    bool done = self.candidates && self.order && run(&self, error);
    free(self.candidates);
    free(self.order);
    return done;
}
