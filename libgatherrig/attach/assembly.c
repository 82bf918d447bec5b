// The list of parts that an avatar wears.
#include "base/text.h"
#include "libgatherrig/avatar.h"
#include "libgatherrig/fail.h"

static Part *find_part(const GatherRigAvatar *avatar, const char *id) {
    for (size_t i = 0; i < avatar->parts.count && id; i++) {
        if (strcmp(avatar->parts.items[i].id, id) == 0) {
            return &avatar->parts.items[i];
        }
    }
    return NULL;
}

static bool is_in_slot(const Part *part, const char *slot) {
    return !slot || text_equal_nocase(part->slot, slot);
}

static void take_off(GatherRigAvatar *avatar, Part *part) {
    part_free(part);
    const Part *last = &avatar->parts.items[--avatar->parts.count];
    memmove(part, part + 1, (size_t)(last - part) * sizeof *part);
}

bool gatherrig_part_wear(GatherRigAvatar *avatar, const GatherRigPartDef *def,
                         GatherRigError *error) {
    if (avatar->parts.count == RIG_PARTS_MAX && !find_part(avatar, def->id)) {
        return rig_fail(error, "an avatar can wear at most %d parts", RIG_PARTS_MAX);
    }
    Part part;
    if (!part_make(&part, def, avatar->body.skeleton, error) ||
        !(ARRAY_TRY_RESERVE(&avatar->parts, avatar->parts.count + 1) || rig_fail_memory(error))) {
        part_free(&part);
        return false;
    }
    gatherrig_part_remove(avatar, part.id);
    avatar->parts.items[avatar->parts.count++] = part;
    avatar_check_skins(avatar);
    return true;
}

bool gatherrig_part_toggle(GatherRigAvatar *avatar, const GatherRigPartDef *def,
                           GatherRigError *error) {
    return gatherrig_part_remove(avatar, def->id) || gatherrig_part_wear(avatar, def, error);
}

bool gatherrig_part_remove(GatherRigAvatar *avatar, const char *id) {
    Part *part = find_part(avatar, id);
    if (part) {
        take_off(avatar, part);
        avatar_check_skins(avatar);
    }
    return part != NULL;
}

void gatherrig_part_remove_all(GatherRigAvatar *avatar, const char *slot) {
    for (size_t i = avatar->parts.count; i-- > 0;) {
        if (is_in_slot(&avatar->parts.items[i], slot)) {
            take_off(avatar, &avatar->parts.items[i]);
        }
    }
    avatar_check_skins(avatar);
}

const char *gatherrig_part_id(const GatherRigAvatar *avatar, const char *slot, int32_t index) {
    for (size_t i = 0; i < avatar->parts.count && index >= 0; i++) {
        if (is_in_slot(&avatar->parts.items[i], slot) && index-- == 0) {
            return avatar->parts.items[i].id;
        }
    }
    return NULL;
}

bool gatherrig_part_bone_matrix(GatherRigAvatar *avatar, const char *id, int32_t bone,
                                const double origin[3], float matrix[16]) {
    const Part *part = find_part(avatar, id);
    if (!part || bone < 0 || bone >= part->skeleton->count) {
        return false;
    }
    mat4s in_model =
        glms_mat4_mul(avatar_bone(avatar, part->bones[bone].follows), part->bones[bone].offset);
    mat4_store(avatar_to_world(avatar, origin, in_model), matrix);
    return true;
}
