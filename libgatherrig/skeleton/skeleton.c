#include "libgatherrig/skeleton/skeleton.h"

#include "base/humanoid.h"
#include "base/text.h"
#include "libgatherrig/check.h"

#include <assert.h>
#include <stdlib.h>

GatherRigSkeleton *skeleton_create(GatherRigError *error) {
    GatherRigSkeleton *skeleton = rig_allocate(1, sizeof *skeleton, error);
    if (!skeleton) {
        return NULL;
    }
    skeleton->scale = 1;
    skeleton->file_to_model = glms_mat4_identity();
    for (int part = 0; part < GATHER_BONE_COUNT; part++) {
        skeleton->humanoid[part] = NO_BONE;
    }
    return skeleton;
}

void gatherrig_skeleton_destroy(GatherRigSkeleton *skeleton) {
    if (!skeleton) {
        return;
    }
    for (int32_t i = 0; i < skeleton->count; i++) {
        free(skeleton->bones[i].name);
    }
    free(skeleton->bones);
    free(skeleton->anchors.items);
    free(skeleton->order);
    free(skeleton->rig);
    free(skeleton);
}

static bool check_new_bone(const GatherRigSkeleton *skeleton, const char *name, size_t name_size,
                           GatherRigError *error) {
    if (skeleton->count == RIG_BONES_MAX) {
        return rig_fail(error, "there are more than %d bones", RIG_BONES_MAX);
    }
    if (name_size > RIG_BONE_NAME_MAX) {
        return rig_fail(error, "the name of bone %d is longer than %d bytes", skeleton->count,
                        RIG_BONE_NAME_MAX);
    }
    return text_is_valid(name, name_size) ||
           rig_fail(error, "the name of bone %d is not UTF-8", skeleton->count);
}

Bone *skeleton_add(GatherRigSkeleton *skeleton, const char *name, size_t name_size,
                   GatherRigError *error) {
    assert(!skeleton->order); // linking fixes the set of bones
    if (!check_new_bone(skeleton, name, name_size, error)) {
        return NULL;
    }
    char *copy = calloc(name_size + 1, 1);
    if (!copy || !memory_try_reserve(&skeleton->bones, &skeleton->capacity, skeleton->count + 1,
                                     sizeof(Bone))) {
        free(copy);
        rig_fail_memory(error);
        return NULL;
    }
    Bone *bone = &skeleton->bones[skeleton->count++];
    *bone = (Bone){.name = memcpy(copy, name, name_size),
                   .parent = NO_BONE,
                   .node = -1,
                   .humanoid = GATHER_BONE_NONE,
                   .rest = LOCAL_IDENTITY,
                   .above = glms_mat4_identity()};
    return bone;
}

static bool check_ancestry(const GatherRigSkeleton *skeleton, int32_t bone, GatherRigError *error) {
    int32_t depth = 0;
    for (int32_t at = bone; at != NO_BONE; at = skeleton->bones[at].parent) {
        if (++depth > skeleton->count) {
            return rig_fail(error, "bone \"%s\" is its own ancestor: the parents form a cycle",
                            skeleton->bones[at].name);
        }
    }
    return depth <= RIG_DEPTH_MAX || rig_fail(error, "bone \"%s\" is nested more than %d deep",
                                              skeleton->bones[bone].name, RIG_DEPTH_MAX);
}

bool skeleton_link(GatherRigSkeleton *skeleton, GatherRigError *error) {
    if (skeleton->count == 0) {
        return rig_fail(error, "there are no bones");
    }
    skeleton->order = rig_allocate(skeleton->count, sizeof(int32_t), error);
    if (!skeleton->order) {
        return false;
    }
    bool ordered[RIG_BONES_MAX] = {false};
    int32_t count = 0;
    for (int32_t bone = 0; bone < skeleton->count; bone++) {
        if (!check_ancestry(skeleton, bone, error)) {
            return false;
        }
        int32_t waiting[RIG_DEPTH_MAX];
        int32_t depth = 0;
        for (int32_t at = bone; at != NO_BONE && !ordered[at]; at = skeleton->bones[at].parent) {
            waiting[depth++] = at;
            ordered[at] = true;
        }
        while (depth > 0) {
            skeleton->order[count++] = waiting[--depth];
        }
    }
    assert(count == skeleton->count);
    return true;
}

void skeleton_assign(GatherRigSkeleton *skeleton, GatherBone part, int32_t bone,
                     Evidence evidence) {
    assert(part >= 0 && part < GATHER_BONE_COUNT && bone < skeleton->count);
    if (bone != NO_BONE && skeleton->bones[bone].humanoid == GATHER_BONE_NONE &&
        skeleton->humanoid[part] == NO_BONE) {
        skeleton->humanoid[part] = bone;
        skeleton->bones[bone].humanoid = part;
        skeleton->bones[bone].evidence = evidence;
    }
}

GatherBone skeleton_missing(const GatherRigSkeleton *skeleton) {
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        if (humanoid_bone(part)->required && skeleton->humanoid[part] == NO_BONE) {
            return part;
        }
    }
    return GATHER_BONE_NONE;
}

bool skeleton_fail_unposable(const GatherRigSkeleton *skeleton, GatherRigError *error) {
    if (skeleton->format == GATHERRIG_FORMAT_TSV) {
        return rig_fail(error, "the skeleton is a table of names, and has no rest pose");
    }
    return rig_fail(error, "the skeleton is not a humanoid: it has no %s",
                    gatherrig_humanoid_name(skeleton_missing(skeleton)));
}

GatherBone skeleton_part_above(const GatherRigSkeleton *skeleton, GatherBone part) {
    do {
        part = humanoid_bone(part)->parent;
    } while (part != GATHER_BONE_NONE && skeleton->humanoid[part] == NO_BONE);
    return part;
}

bool skeleton_descends(const GatherRigSkeleton *skeleton, int32_t bone, int32_t ancestor) {
    while (bone != NO_BONE && ancestor != NO_BONE) {
        bone = skeleton->bones[bone].parent;
        if (bone == ancestor) {
            return true;
        }
    }
    return false;
}

int32_t skeleton_fallback_bone(const GatherRigSkeleton *skeleton) {
    int32_t hips = skeleton->humanoid[GATHER_BONE_HIPS];
    return hips != NO_BONE ? hips : skeleton->order[0];
}

void skeleton_evaluate(const GatherRigSkeleton *skeleton, const GatherRigLocal *locals, mat4s scene,
                       mat4s *matrices) {
    for (int32_t i = 0; i < skeleton->count; i++) {
        int32_t index = skeleton->order[i];
        const Bone *bone = &skeleton->bones[index];
        mat4s parent =
            bone->parent == NO_BONE ? glms_mat4_mul(scene, bone->above) : matrices[bone->parent];
        matrices[index] = glms_mat4_mul(parent, mat4_from_local(&locals[index]));
    }
}

void gatherrig_skeleton_info(const GatherRigSkeleton *skeleton, GatherRigSkeletonInfo *info) {
    if (!RIG_CHECK_SIZE(GatherRigSkeletonInfo, info, NULL)) {
        return;
    }
    *info = (GatherRigSkeletonInfo){.size = sizeof *info,
                                    .format = skeleton->format,
                                    .bone_count = skeleton->count,
                                    .missing = skeleton_missing(skeleton),
                                    .file_height = skeleton->file_height,
                                    .scale = skeleton->scale};
    mat4_store(skeleton->file_to_model, info->file_to_model);
}

bool gatherrig_skeleton_measured(const GatherRigSkeleton *skeleton, GatherRigError *error) {
    return !skeleton->unmeasured.message[0] || rig_fail(error, "%s", skeleton->unmeasured.message);
}

bool gatherrig_skeleton_bone(const GatherRigSkeleton *skeleton, int32_t index,
                             GatherRigBone *bone) {
    if (!RIG_CHECK_SIZE(GatherRigBone, bone, NULL) || index < 0 || index >= skeleton->count) {
        return false;
    }
    const Bone *own = &skeleton->bones[index];
    *bone = (GatherRigBone){.size = sizeof *bone,
                            .name = own->name,
                            .parent = own->parent,
                            .node = own->node,
                            .humanoid = own->humanoid,
                            .skinned = own->skinned,
                            .rest = own->rest};
    vec3_store(mat4_position(own->rest_model), bone->position);
    return true;
}

int32_t gatherrig_skeleton_find(const GatherRigSkeleton *skeleton, const char *name) {
    for (int32_t i = 0; i < skeleton->count; i++) {
        if (strcmp(skeleton->bones[i].name, name) == 0) {
            return i;
        }
    }
    return NO_BONE;
}

static bool is_part(GatherBone bone) {
    return bone >= 0 && bone < GATHER_BONE_COUNT;
}

int32_t gatherrig_skeleton_humanoid(const GatherRigSkeleton *skeleton, GatherBone bone) {
    return is_part(bone) ? skeleton->humanoid[bone] : NO_BONE;
}

const char *gatherrig_humanoid_name(GatherBone bone) {
    return is_part(bone) ? humanoid_bone(bone)->name : NULL;
}
