#include "libgatherrig/attach/part.h"

#include "libgatherrig/check.h"
#include "libgatherrig/names/match.h"
#include "libgatherrig/pose/control_rig.h"

#include <stdlib.h>

static void hang_whole(const Part *part, const GatherRigSkeleton *body, PartBone *bones) {
    AnchorBone from = {.bone = body->order[0], .offset = glms_mat4_identity()};
    if (body->rig) {
        from = anchor_of_part(body, GATHER_BONE_HEAD);
    }
    mat4s root = glms_mat4_mul(from.offset, mat4_from_local(&part->offset));
    for (int32_t i = 0; i < part->skeleton->count; i++) {
        bones[i] = (PartBone){.follows = from.bone,
                              .offset = glms_mat4_mul(root, part->skeleton->bones[i].rest_model)};
    }
}

// The two skeletons in one pose and one space. Whole humanoids meet in the T-pose. A part with only
// a few bones is taken to be modelled on the body as its file has it.
typedef struct {
    const GatherRigSkeleton *part;
    const GatherRigSkeleton *body;
    bool whole;
} Pairing;

static mat4s body_matrix(const Pairing *pairing, int32_t bone) {
    const Bone *own = &pairing->body->bones[bone];
    return pairing->whole ? own->tpose : own->rest_model;
}

static mat4s part_matrix(const Pairing *pairing, int32_t bone) {
    const Bone *own = &pairing->part->bones[bone];
    if (pairing->whole) {
        return own->tpose;
    }
    mat4s in_file = glms_mat4_mul(glms_mat4_inv(pairing->part->file_to_model), own->rest_model);
    return glms_mat4_mul(pairing->body->file_to_model, in_file);
}

// How much larger the body is than the part, by the bones that they share.
static float size_ratio(const Pairing *pairing, const PartBone *bones) {
    float part_m = 0;
    float body_m = 0;
    for (int32_t i = 0; i < pairing->part->count; i++) {
        int32_t parent = pairing->part->bones[i].parent;
        if (bones[i].matched && parent != NO_BONE && bones[parent].matched) {
            part_m += glms_vec3_distance(mat4_position(part_matrix(pairing, i)),
                                         mat4_position(part_matrix(pairing, parent)));
            body_m +=
                glms_vec3_distance(mat4_position(body_matrix(pairing, bones[i].follows)),
                                   mat4_position(body_matrix(pairing, bones[parent].follows)));
        }
    }
    return part_m > FLT_EPSILON && body_m > FLT_EPSILON ? body_m / part_m : 1;
}

// A matched bone moves onto the body's joint, and brings along the unmatched ones below it.
static void find_offsets(const Pairing *pairing, PartBone *bones) {
    mat4s scale = mat4_from_scale(size_ratio(pairing, bones));
    for (int32_t i = 0; i < pairing->part->count; i++) {
        int32_t lead = i;
        while (lead != NO_BONE && !bones[lead].matched) {
            lead = pairing->part->bones[lead].parent;
        }
        mat4s move = scale;
        if (lead != NO_BONE) {
            move.col[3] = body_matrix(pairing, bones[lead].follows).col[3];
            move =
                glms_translate(move, glms_vec3_negate(mat4_position(part_matrix(pairing, lead))));
        }
        // A scale of zero is how a file hides a bone, and what follows that is hidden with it.
        mat4s followed = body_matrix(pairing, bones[i].follows);
        bones[i].offset = mat4_is_invertible(followed)
                              ? glms_mat4_mul(glms_mat4_inv(followed),
                                              glms_mat4_mul(move, part_matrix(pairing, i)))
                              : glms_mat4_identity();
    }
}

static bool match_to(const Part *part, const GatherRigSkeleton *body, PartBone *bones,
                     GatherRigError *error) {
    const GatherRigSkeleton *own = part->skeleton;
    GatherRigMatchDef def = {sizeof def, part->mismatch, part->custom, part->custom_count};
    GatherRigMatch *matches = rig_allocate(own->count, sizeof *matches, error);
    bool matched = matches && match_skeletons(own, body, &def, matches, error);
    for (int32_t i = 0; i < own->count && matched; i++) {
        int32_t bone = own->order[i];
        int32_t parent = own->bones[bone].parent;
        int32_t inherited =
            parent == NO_BONE ? skeleton_fallback_bone(body) : bones[parent].follows;
        bones[bone].follows = matches[bone].target == NO_BONE ? inherited : matches[bone].target;
        bones[bone].matched = match_is_found(matches[bone]);
    }
    free(matches);
    if (matched) {
        find_offsets(&(Pairing){own, body, own->rig && body->rig}, bones);
    }
    return matched;
}

static bool check_offsets(const Part *part, const PartBone *bones, GatherRigError *error) {
    for (int32_t i = 0; i < part->skeleton->count; i++) {
        if (!floats_within((const float *)&bones[i].offset, 16, RIG_NUMBER_MAX)) {
            return rig_fail(error, "part \"%s\": bone \"%s\" would be too large or too far away",
                            part->id, part->skeleton->bones[i].name);
        }
    }
    return true;
}

PartBone *part_fit(const Part *part, const GatherRigSkeleton *body, GatherRigError *error) {
    PartBone *bones = rig_allocate(part->skeleton->count, sizeof *bones, error);
    if (!bones) {
        return NULL;
    }
    if (part->parent_to_bone) {
        hang_whole(part, body, bones);
    }
    if ((part->parent_to_bone || match_to(part, body, bones, error)) &&
        check_offsets(part, bones, error)) {
        return bones;
    }
    free(bones);
    return NULL;
}

static const char *append_text(char **end, const char *text) {
    size_t size = strlen(text) + 1;
    *end += size;
    return memcpy(*end - size, text, size);
}

static bool keep_match_def(Part *part, const GatherRigMatchDef *def, GatherRigError *error) {
    size_t size = def->custom_count * sizeof *def->custom;
    for (int32_t i = 0; i < def->custom_count; i++) {
        const GatherRigMapping *row = &def->custom[i];
        size += strlen(row->bone) + strlen(row->target ? row->target : "") + 2;
    }
    part->custom = rig_allocate(size, 1, error);
    if (!part->custom) {
        return false;
    }
    char *end = (char *)(part->custom + def->custom_count);
    for (int32_t i = 0; i < def->custom_count; i++) {
        const GatherRigMapping *row = &def->custom[i];
        part->custom[i].bone = append_text(&end, row->bone);
        part->custom[i].target = append_text(&end, row->target ? row->target : "");
    }
    part->custom_count = def->custom_count;
    part->mismatch = def->mismatch;
    return true;
}

bool part_make(Part *part, const GatherRigPartDef *def, const GatherRigSkeleton *body,
               GatherRigError *error) {
    *part = (Part){.skeleton = def->skeleton,
                   .parent_to_bone = def->parent_to_bone,
                   .offset = def->offset ? *def->offset : LOCAL_IDENTITY};
    if (!rig_copy_name(part->id, def->id, "the part's id", error) ||
        !rig_copy_name(part->slot, def->slot, "the part's slot", error)) {
        return false;
    }
    if (strchr(part->id, '/')) {
        return rig_fail(error, "the part's id, \"%s\", has a slash in it", part->id);
    }
    if (!def->skeleton) {
        return rig_fail(error, "part \"%s\" has no skeleton", part->id);
    }
    if (def->match && !(match_check_def(def->skeleton, body, def->match, error) &&
                        keep_match_def(part, def->match, error))) {
        return false;
    }
    part->bones = part_fit(part, body, error);
    return part->bones != NULL;
}

void part_free(Part *part) {
    free(part->custom);
    free(part->bones);
}

bool part_skins(const Part *part, int32_t bone) {
    for (int32_t i = 0; i < part->skeleton->count; i++) {
        if (part->bones[i].matched && part->bones[i].follows == bone &&
            part->skeleton->bones[i].skinned) {
            return true;
        }
    }
    return false;
}
