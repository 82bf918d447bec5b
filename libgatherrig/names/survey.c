#include "libgatherrig/names/survey.h"

#include "base/text.h"
#include "libgatherrig/fail.h"

#include <stdlib.h>

#define ORIGINAL_PREFIX "ORG-"
#define DEFORM_PREFIX "DEF-"
#define CONTROL_PREFIX "c_"

void survey_assign(Survey *survey, GatherBone part, int32_t bone, bool named) {
    if (bone == NO_BONE) {
        return;
    }
    Evidence by_name = survey->leads[bone].name.misspelt ? EVIDENCE_MISSPELT_NAME : EVIDENCE_NAME;
    skeleton_assign(survey->skeleton, part, bone, named ? by_name : EVIDENCE_PLACE);
}

bool survey_is_part(const Survey *survey, int32_t bone, Word part) {
    return bone != NO_BONE && survey->leads[bone].name.part == part;
}

bool survey_descends(const Survey *survey, int32_t bone, int32_t ancestor) {
    while (bone != NO_BONE && ancestor != NO_BONE) {
        bone = survey->leads[bone].parent;
        if (bone == ancestor) {
            return true;
        }
    }
    return false;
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
static void join_deforming_bones(Survey *survey) {
    const GatherRigSkeleton *skeleton = survey->skeleton;
    int32_t twins[RIG_BONES_MAX];
    for (int32_t bone = 0; bone < survey->count; bone++) {
        twins[bone] = deforming_twin(skeleton, bone);
        survey->leads[bone].name.helper |= twins[bone] != NO_BONE;
    }
    for (int32_t bone = 0; bone < survey->count; bone++) {
        Lead *lead = &survey->leads[bone];
        int32_t at = lead->name.deform ? lead->parent : NO_BONE;
        for (; at != NO_BONE && !survey->leads[at].name.deform; at = skeleton->bones[at].parent) {
            int32_t twin = twins[at];
            if (twin != NO_BONE && twin != bone && !survey_descends(survey, twin, bone)) {
                lead->parent = twin;
                break;
            }
        }
    }
}

static void put_in_order(Survey *survey) {
    bool placed[RIG_BONES_MAX] = {false};
    int32_t count = 0;
    while (count < survey->count) {
        for (int32_t i = 0; i < survey->count; i++) {
            int32_t bone = survey->skeleton->order[i];
            int32_t parent = survey->leads[bone].parent;
            if (!placed[bone] && (parent == NO_BONE || placed[parent])) {
                placed[bone] = true;
                survey->order[count++] = bone;
            }
        }
    }
}

static void sum_up_subtrees(Survey *survey) {
    for (int32_t i = 0; i < survey->count; i++) {
        Lead *lead = &survey->leads[survey->order[i]];
        bool inherits = lead->name.side == NO_SIDE && lead->parent != NO_BONE;
        lead->side = inherits ? survey->leads[lead->parent].side : lead->name.side;
    }
    for (int32_t i = survey->count - 1; i >= 0; i--) {
        Lead *lead = &survey->leads[survey->order[i]];
        lead->size++;
        lead->fingers += lead->name.part == WORD_FINGER;
        if (lead->parent != NO_BONE) {
            survey->leads[lead->parent].size += lead->size;
            survey->leads[lead->parent].fingers += lead->fingers;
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
static void set_controls_aside(Survey *survey) {
    bool spine = false;
    bool foot = false;
    for (const Lead *lead = survey->leads; lead < survey->leads + survey->count; lead++) {
        spine |= lead->name.deform && lead->name.part == WORD_SPINE;
        foot |= lead->name.deform && lead->name.part == WORD_FOOT;
    }
    for (Lead *lead = survey->leads; lead < survey->leads + survey->count; lead++) {
        lead->name.helper |= spine && foot && !lead->name.deform && lead->name.part != WORD_EYE;
    }
}

static bool run(Survey *survey, GatherRigError *error) {
    BoneName *names = names_read(survey->skeleton, error);
    if (!names) {
        return false;
    }
    for (int32_t bone = 0; bone < survey->count; bone++) {
        survey->leads[bone] =
            (Lead){.name = names[bone], .parent = survey->skeleton->bones[bone].parent};
        survey->leads[bone].name.helper |= controls_a_twin(survey->skeleton, bone);
    }
    free(names);
    set_controls_aside(survey);
    join_deforming_bones(survey);
    put_in_order(survey);
    sum_up_subtrees(survey);
    if (!survey_limbs(survey, error)) {
        return false;
    }
    survey_shape(survey);
    survey_trunk(survey);
    survey_fingers(survey, GATHER_HAND_LEFT);
    survey_fingers(survey, GATHER_HAND_RIGHT);
    return true;
}

bool survey_humanoid(GatherRigSkeleton *skeleton, GatherRigError *error) {
    Survey survey = {.skeleton = skeleton,
                     .leads = rig_allocate(skeleton->count, sizeof(Lead), error),
                     .order = rig_allocate(skeleton->count, sizeof(int32_t), error),
                     .count = skeleton->count};
    bool done = survey.leads && survey.order && run(&survey, error);
    free(survey.leads);
    free(survey.order);
    return done;
}
