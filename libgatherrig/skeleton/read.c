// Tells the formats apart, and hands a file to its reader.
#include "base/encoding.h"
#include "base/humanoid.h"
#include "libgatherrig/fail.h"
#include "libgatherrig/gltf/document.h"
#include "libgatherrig/skeleton/bvh.h"
#include "libgatherrig/skeleton/measure.h"
#include "libgatherrig/skeleton/readers.h"

bool reader_decode_text(const void *bytes, size_t size, Buffer *text, GatherRigError *error) {
    if (size > RIG_FILE_SIZE_MAX) {
        return rig_fail(error, "the file is larger than %u MiB", RIG_FILE_SIZE_MAX >> 20);
    }
    Error cause;
    if (size > 0 && !encoding_to_utf8(bytes, size, text, &cause)) {
        return rig_fail(error, "the file has no GLB header, and is not readable as text: %s",
                        cause.message);
    }
    return text->size > 0 || rig_fail(error, "the file is empty");
}

static bool read_any(const void *bytes, size_t size, GatherRigResolver *resolver, void *user,
                     GatherRigSkeleton *skeleton, GatherRigError *error) {
    if (gltf_is_binary(bytes, size)) {
        return gltf_read_skeleton(bytes, size, resolver, user, skeleton, error);
    }
    Buffer buffer = {0};
    bool read = reader_decode_text(bytes, size, &buffer, error);
    if (read && buffer.data) {
        char *text = (char *)buffer.data;
        if (text[strspn(text, " \t\n")] == '{') {
            read = gltf_read_skeleton(text, buffer.size, resolver, user, skeleton, error);
        } else if (bvh_is_one(text)) {
            Bvh bvh;
            read = bvh_open(&bvh, text, skeleton, error) && bvh_check_frames(&bvh, error);
            bvh_close(&bvh);
        } else {
            read = tsv_read(text, skeleton, error);
        }
    }
    buffer_free(&buffer);
    return read;
}

GatherRigSkeleton *gatherrig_skeleton_read_with(const void *bytes, size_t size,
                                                GatherRigResolver *resolver, void *user,
                                                GatherRigError *error) {
    GatherRigSkeleton *skeleton = skeleton_create(error);
    if (skeleton && !read_any(bytes, size, resolver, user, skeleton, error)) {
        gatherrig_skeleton_destroy(skeleton);
        return NULL;
    }
    return skeleton;
}

GatherRigSkeleton *gatherrig_skeleton_read(const void *bytes, size_t size, GatherRigError *error) {
    return gatherrig_skeleton_read_with(bytes, size, NULL, NULL, error);
}

static bool build_standard(GatherRigSkeleton *skeleton, GatherRigError *error) {
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        const HumanoidBone *standard = humanoid_bone(part);
        Bone *bone = skeleton_add(skeleton, standard->name, strlen(standard->name), error);
        if (!bone) {
            return false;
        }
        bone->parent = standard->parent;
        memcpy(bone->rest.position, standard->offset_m, sizeof bone->rest.position);
        skeleton_assign(skeleton, part, part, EVIDENCE_NAME);
    }
    Bounds bounds = {.known = true, .max = {{0, HUMANOID_HEIGHT_M, 0}}};
    return skeleton_link(skeleton, error) && measure_skeleton(skeleton, bounds, error);
}

GatherRigSkeleton *gatherrig_skeleton_standard(GatherRigError *error) {
    GatherRigSkeleton *skeleton = skeleton_create(error);
    if (skeleton && !build_standard(skeleton, error)) {
        gatherrig_skeleton_destroy(skeleton);
        return NULL;
    }
    return skeleton;
}
