// libgatherrig's files: each is read as a skeleton, and then used as a game would use it.
#include "base/humanoid.h"
#include "gatherrig/gatherrig.h"
#include "gltf/mesh.h"
#include "tests/fuzz/rig_seeds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void require_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        FUZZ_REQUIRE(isfinite(values[i]));
    }
}

static void match(const GatherRigSkeleton *source, const GatherRigSkeleton *target) {
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(source, &info);
    GatherRigMatch *matches = memory_alloc((size_t)info.bone_count, sizeof *matches);
    GatherRigMatchDef def = {.size = sizeof def, .mismatch = GATHERRIG_MISMATCH_AUTO};
    FUZZ_REQUIRE(gatherrig_match(source, target, &def, matches, NULL));
    for (int32_t i = 0; i < info.bone_count; i++) {
        GatherRigBone bone = {.size = sizeof bone};
        FUZZ_REQUIRE(matches[i].target == -1 ||
                     gatherrig_skeleton_bone(target, matches[i].target, &bone));
    }
    free(matches);
}

// Hangs a weapon, held and then sheathed.
static void hang(GatherRigAvatar *avatar, const GatherRigFitting *fitting) {
    static const GatherRigHanging HANGINGS[] = {
        {"sword", "weapon", "leftGrip", GATHERRIG_CARRY_HELD, .offset.rotation[3] = 1},
        {"sword", "weapon", "leftHip", GATHERRIG_CARRY_SHEATHED, .offset.rotation[3] = 1}};
    for (size_t i = 0; i < COUNT_OF(HANGINGS); i++) {
        float matrix[16];
        if (gatherrig_hanging_matrix(avatar, &HANGINGS[i], fitting, NULL, matrix)) {
            require_finite(matrix, 16);
        }
    }
}

// Poses an avatar of one skeleton that wears the other.
static void wear(const GatherRigSkeleton *body, const GatherRigSkeleton *part) {
    GatherRigAvatarDef def = {sizeof def, .player_height_m = 1.8F, .allow_partial_skin = true};
    GatherRigAvatar *avatar = gatherrig_avatar_create(body, &def, NULL);
    if (!avatar) {
        return;
    }
    GatherRigPartDef worn = {.size = sizeof worn, .id = "coat", .slot = "Chest", .skeleton = part};
    gatherrig_part_wear(avatar, &worn, NULL);
    GatherBodyPose pose;
    humanoid_rest_pose(&pose);
    pose.hands[GATHER_HAND_LEFT][2] += 0.3F;
    gatherrig_avatar_pose(avatar, &pose, NULL);
    float matrix[16];
    if (gatherrig_anchor_matrix(avatar, "leftGrip", NULL, matrix)) {
        require_finite(matrix, 16);
    }
    for (int32_t bone = 0; gatherrig_avatar_bone_matrix(avatar, bone, NULL, matrix); bone++) {
        require_finite(matrix, 16);
    }
    for (int32_t bone = 0; gatherrig_part_bone_matrix(avatar, "coat", bone, NULL, matrix); bone++) {
        require_finite(matrix, 16);
    }
    hang(avatar, NULL);
    gatherrig_avatar_destroy(avatar);
}

static void use_skeleton(const GatherRigSkeleton *skeleton) {
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(skeleton, &info);
    require_finite(info.file_to_model, 16);
    for (int32_t i = 0; i < info.bone_count; i++) {
        GatherRigBone bone = {.size = sizeof bone};
        FUZZ_REQUIRE(gatherrig_skeleton_bone(skeleton, i, &bone));
        FUZZ_REQUIRE(bone.parent >= -1 && bone.parent < info.bone_count && bone.parent != i);
        FUZZ_REQUIRE(gatherrig_skeleton_find(skeleton, bone.name) <= i);
        require_finite(bone.position, 3);
    }
    GatherRigSkeleton *standard = gatherrig_skeleton_standard(NULL);
    match(skeleton, standard);
    match(standard, skeleton);
    wear(skeleton, standard);
    wear(standard, skeleton);
    gatherrig_skeleton_destroy(standard);
}

static const void *resolve(void *user, const char *uri, size_t *size) {
    (void)uri;
    const FuzzBytes *attachment = user;
    *size = attachment->size;
    return attachment->size > 0 ? attachment->data : NULL;
}

static void read_skeleton(FuzzBytes file, FuzzBytes attachment) {
    GatherRigError error = {0};
    GatherRigSkeleton *skeleton =
        gatherrig_skeleton_read_with(file.data, file.size, resolve, &attachment, &error);
    FUZZ_REQUIRE(skeleton || error.message[0]);
    if (skeleton) {
        use_skeleton(skeleton);
    }
    gatherrig_skeleton_destroy(skeleton);
}

static int run_tsv(const uint8_t *data, size_t size) {
    read_skeleton((FuzzBytes){data, size}, (FuzzBytes){0});
    return 0;
}

static int run_bvh(const uint8_t *data, size_t size) {
    GatherRigError error = {0};
    GatherRigClip *clip = gatherrig_clip_read(data, size, 0, &error);
    if (!clip) {
        FUZZ_REQUIRE(error.message[0]);
        read_skeleton((FuzzBytes){data, size}, (FuzzBytes){0});
        return 0;
    }
    use_skeleton(gatherrig_clip_skeleton(clip));
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    for (int third = 0; third <= 4; third++) {
        GatherBodyPose pose = {.size = sizeof pose};
        GatherRigClipRoot root;
        float joints[GATHER_BONE_COUNT][3];
        gatherrig_clip_sample(clip, info.duration_s * third / 3, &pose, &root);
        gatherrig_clip_joints(clip, info.duration_s * third / 3, joints);
        require_finite(root.position, 3);
        require_finite(pose.head, 3);
        for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
            require_finite(pose.rotations[bone], 4);
            require_finite(joints[bone], 3);
        }
    }
    gatherrig_clip_destroy(clip);
    return 0;
}

static void append_chunk(Buffer *glb, const char *type, FuzzBytes bytes, char padding) {
    uint32_t size = (uint32_t)(bytes.size + 3) / 4 * 4;
    buffer_append(glb, &size, sizeof size);
    buffer_append(glb, type, 4);
    buffer_append(glb, bytes.data, bytes.size);
    buffer_append(glb, (char[]){padding, padding, padding}, size - bytes.size);
}

static void append_glb(Buffer *glb, FuzzBytes json, FuzzBytes binary) {
    buffer_append(glb, "glTF\2\0\0\0size", 12);
    append_chunk(glb, "JSON", json, ' ');
    append_chunk(glb, "BIN", binary, '\0');
    memcpy(glb->data + 8, &(uint32_t){(uint32_t)glb->size}, 4);
}

// An item that can be fitted reads back with that fitting.
static void fit(FuzzBytes item) {
    GatherRigFitting fitting = {.size = sizeof fitting};
    GatherRigSkeleton *avatar = gatherrig_skeleton_standard(NULL);
    if (gatherrig_fitting_read(item.data, item.size, &fitting, NULL)) {
        require_finite(fitting.scene_matrix, 16);
        require_finite(fitting.anchor_matrix, 16);
        GatherRigAvatar *bearer = gatherrig_avatar_create(avatar, NULL, NULL);
        hang(bearer, &fitting);
        gatherrig_avatar_destroy(bearer);
    }
    GatherRigFitDef def = {.size = sizeof def, .slot = "weapon"};
    size_t size;
    void *fitted = gatherrig_fitting_write(item.data, item.size, avatar, &def, &size, NULL);
    if (fitted) {
        FUZZ_REQUIRE(gatherrig_fitting_read(fitted, size, &fitting, NULL) && fitting.version == 2);
    }
    gatherrig_fitting_free(fitted);
    gatherrig_skeleton_destroy(avatar);
}

static void read_triangles(FuzzBytes file, FuzzBytes attachment) {
    Gltf gltf;
    GltfTriangles triangles = {0};
    Error error = {""};
    bool read = gltf_open(&gltf, file.data, file.size, resolve, &attachment, &error) &&
                gltf_read_triangles(&gltf, &triangles, &error);
    FUZZ_REQUIRE(read || error.message[0]);
    for (size_t i = 0; i < 3 * triangles.count && read; i++) {
        require_finite(triangles.items[i / 3].corners[i % 3], 3);
    }
    free(triangles.items);
    gltf_close(&gltf);
}

static void read_copies(FuzzBytes file, FuzzBytes attachment) {
    uint8_t *file_copy = fuzz_copy(file);
    uint8_t *attachment_copy = fuzz_copy(attachment);
    read_skeleton((FuzzBytes){file_copy, file.size}, (FuzzBytes){attachment_copy, attachment.size});
    read_triangles((FuzzBytes){file_copy, file.size},
                   (FuzzBytes){attachment_copy, attachment.size});
    fit((FuzzBytes){file_copy, file.size});
    free(file_copy);
    free(attachment_copy);
}

// The first piece is a file, and the rest is its buffer. They are read apart, and then as one GLB,
// whose lengths no mutation would keep right.
static int run_gltf(const uint8_t *data, size_t size) {
    FuzzBytes attachment = {data, size};
    FuzzBytes file = {0};
    fuzz_next_piece(&attachment, &file);
    read_copies(file, attachment);
    if (attachment.size > 0) {
        Buffer glb = {0};
        append_glb(&glb, file, attachment);
        read_copies((FuzzBytes){glb.data, glb.size}, (FuzzBytes){0});
        buffer_free(&glb);
    }
    return 0;
}

const FuzzTarget FUZZ_BVH = {"bvh", run_bvh, rig_seeds_bvh};
const FuzzTarget FUZZ_GLTF = {"gltf", run_gltf, rig_seeds_gltf};
const FuzzTarget FUZZ_TSV = {"tsv", run_tsv, rig_seeds_tsv};
